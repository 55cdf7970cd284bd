import asyncio
import inspect
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from worklore import AsyncWorklore, Worklore
from worklore.client import (
    Conflict,
    Forbidden,
    InvalidInput,
    LimitExceeded,
    NotFound,
    Unauthenticated,
    operations,
)

STORY = """
scopes: [acme/payables]
users: {ana: {acme/payables: READER}}
agents: {bot: {home: acme/payables, actsForUsers: true}}
"""


class Awaited:
    """The async client behind the blocking one's face, so that each story runs on both."""

    def __init__(self, client, runner):
        self._client, self._runner = client, runner

    def acting_for(self, user):
        return Awaited(self._client.acting_for(user), self._runner)

    def __getattr__(self, name):
        async def finish(made):
            return await made if inspect.isawaitable(made) else [found async for found in made]

        return lambda *a, **k: self._runner.run(finish(getattr(self._client, name)(*a, **k)))


@pytest.fixture
def world(load_world):
    return load_world(STORY)


@pytest.fixture(params=["blocking", "awaiting"])
def connect(request, world):
    opened = []
    with asyncio.Runner() as runner:

        def connect(caller):
            api = world.api(caller)
            blocking = request.param == "blocking"
            client = (Worklore if blocking else AsyncWorklore)(api.url, api.secret)
            opened.append(client if blocking else Awaited(client, runner))
            return opened[-1]

        yield connect
        for client in opened:
            client.close()


def test_an_item_from_first_write_to_forgetting(world, connect):
    lore, top, here = connect("acme"), world.path("acme"), world.path("acme/payables")
    seen = datetime(2024, 5, 1, tzinfo=UTC)
    two = lore.remember("Two checks.", scope=top, key="checks")
    three = lore.remember(
        "Three checks.", scope=here, key="checks", observed_at=seen, metadata={"cost_centre": 7}
    )
    assert (three.observed_at, three.metadata) == (seen, {"cost_centre": 7})

    view = lore.recall("checks", scope=here)
    assert [item.knowledge.id for item in view.items] == [three.id]
    assert view.prompt == str(view) == lore.prompt("checks", scope=here)
    (victory,) = lore.explain("checks", scope=here).items[0].victories
    assert (victory.loser.id, victory.rule) == (two.id, "DISTANCE")

    revised = lore.revise(three.id, observed_at=None, tags=["audit"])
    assert (revised.text, revised.observed_at, revised.metadata) == (
        three.text,
        None,
        three.metadata,
    )
    assert [version.number for version in lore.history(three.id)] == [2, 1]
    assert lore.retire(three.id, "Old.").status == "RETIRED"
    assert "Two checks." in lore.prompt(scope=here)
    assert lore.restore(three.id) == lore.get(three.id)
    assert lore.forget(two.id, three.id) == 2
    assert list(lore.knowledge(here)) == []


def test_a_list_goes_on_over_pages(world, connect, monkeypatch):
    monkeypatch.setattr(operations, "PAGE_SIZE", 3)
    lore, here = connect("acme"), world.path("acme/payables")
    stored = lore.remember_all({"text": f"Note {n}.", "scope": here} for n in range(7))
    assert sorted(item.id for item in lore.knowledge(here)) == sorted(item.id for item in stored)


def test_acting_for_a_user_leaves_the_first_client_as_it_was(connect):
    bot = connect("bot")
    item = bot.acting_for("Zoë 李").remember("Likes tables.")
    assert (item.actor.handle, item.private) == ("Zoë 李", True)
    assert "tables" in bot.acting_for("Zoë 李").prompt()
    assert "tables" not in bot.prompt() + bot.acting_for("ana").prompt()


@pytest.mark.parametrize("user", ["", None, " ana", "ana\r\nX-Other: 1", 7])
def test_a_bad_user_is_refused_and_never_dropped(user):
    with pytest.raises(InvalidInput, match="Name the user"):
        Worklore(key="key").acting_for(user)


def test_errors_are_typed(world, connect):
    lore, here = connect("acme"), world.path("acme/payables")
    item = lore.remember("A note.", scope=here)
    with pytest.raises(InvalidInput) as caught:
        lore.remember_all([{"text": "Fine.", "scope": here}, {"text": " ", "scope": here}])
    assert caught.value.field == "items[1].text"
    with pytest.raises(InvalidInput, match="colour"):
        list(lore.knowledge(here, colour="red"))
    with pytest.raises(InvalidInput, match="valid Unicode"):
        lore.remember("\ud800", scope=here)
    with pytest.raises(Conflict):
        lore.revise(item.id, "Later.", expected_version=7)
    with pytest.raises(LimitExceeded):
        lore.recall(scope=here, limit=1001)
    with pytest.raises(Forbidden):
        connect("ana").retire(item.id)
    with pytest.raises(NotFound, match="No such item"):
        lore.get(lore.scope(here).id)
    with pytest.raises(NotFound, match="No such scope"):
        list(lore.knowledge("nowhere"))


def test_a_failed_field_keeps_the_results_of_the_others(connect):
    with pytest.raises(Conflict) as caught:
        connect("acme").graphql("""mutation {
          a: userCreate(input: {handle: "new"}) { user { handle } }
          b: userCreate(input: {handle: "ana"}) { user { handle } } }""")
    assert caught.value.data == {"a": {"user": {"handle": "new"}}, "b": None}


def test_the_environment_configures_it_and_no_repr_shows_a_key(world, monkeypatch):
    admin = world.api("acme")
    issued = Worklore(admin.url, admin.secret).create_key("ana")
    monkeypatch.setenv("WORKLORE_URL", f"{admin.url}/graphql")
    monkeypatch.setenv("WORKLORE_KEY", f"{issued.secret}\n")
    lore = Worklore()
    assert lore.whoami().actor.handle == "ana"
    assert issued.secret not in repr(lore) + repr(issued)
    with pytest.raises(Unauthenticated, match="No key"):
        Worklore(key="")  # a user's missing key must not become the process's own
    lore.revoke_key(issued.key.id)
    with pytest.raises(Unauthenticated):
        lore.whoami()


def test_one_async_client_serves_concurrent_calls_and_successive_loops(world):
    lore = AsyncWorklore(world.api("bot").url, world.api("bot").secret)
    asyncio.run(lore.whoami())

    async def crowd():
        async with lore:
            return await asyncio.gather(
                *(lore.acting_for(f"u{n}").remember("Hi.") for n in range(5))
            )

    assert [item.actor.handle for item in asyncio.run(crowd())] == [f"u{n}" for n in range(5)]


def test_importing_it_loads_no_server_code():
    script = "from worklore import Worklore; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    ours = {name.split(".")[1] for name in loaded if name.startswith("worklore.")}
    assert ours == {"client"}
    assert not {"numpy", "pydantic", "pydantic_settings", "neo4j", "aiohttp"} & set(loaded)
