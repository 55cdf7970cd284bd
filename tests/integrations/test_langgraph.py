"""The same operations go to LangGraph's own in-memory store and to ours."""

import asyncio
import random

import pytest
from langgraph.store.base import GetOp, InvalidNamespaceError, PutOp, SearchOp
from langgraph.store.memory import InMemoryStore

from worklore import Worklore
from worklore.integrations.langgraph import WorkloreStore

STORY = """
scopes: [acme/payables, acme/legal]
agents:
  bot: {home: acme/payables, actsForUsers: true, writeScopes: [USER, AGENT, WORKSPACE]}
"""
NAMESPACES = [("a",), ("a", "b"), ("a", "b", "c"), ("ab",), ("x", "b"), ("users", "ana", "b")]
KEYS = ["k", "b.k", "..k", "", " ", "long" * 200, "ключ\n"]
FILTERS = [
    None,
    {"kind": "red"},
    {"n": 2},
    {"n": {"$gte": 1, "$lt": 3}},
    {"kind": {"$ne": "red"}, "n": {"$gt": 0}},
    {"nested": {"on": True}},
    {"list": [1, "two"]},
    {"missing": None},
]


@pytest.fixture
def world(load_world):
    return load_world(STORY)


@pytest.fixture
def bot(world):
    return Worklore(world.api("bot").url, world.api("bot").secret)


@pytest.fixture
def store(world, bot):
    scopes = {(): world.path("acme/payables"), ("users", "{user}"): world.path("acme")}
    return WorkloreStore(scopes, client=bot)


def facts(items):
    return sorted((item.namespace, item.key, sorted(item.value.items())) for item in items if item)


@pytest.mark.parametrize("seed", range(2))
def test_it_agrees_with_the_in_memory_store(store, seed):
    draw, theirs = random.Random(seed), InMemoryStore()
    for _ in range(45):
        namespace, key = draw.choice(NAMESPACES), draw.choice(KEYS)
        value = {
            "kind": draw.choice(["red", "blue"]),
            "n": draw.randrange(4),
            "nested": {"on": draw.random() < 0.5, "other": None},
            "list": draw.choice([[1, "two"], []]),
        }
        put = PutOp(namespace, key, value if draw.random() < 0.7 else None)
        prefix = namespace[: draw.randint(2 if namespace[0] == "users" else 1, 3)]
        reads = [GetOp(namespace, key), SearchOp(prefix, draw.choice(FILTERS), limit=100)]
        (_, got, found), (_, expected, wanted) = (s.batch([put, *reads]) for s in (store, theirs))
        assert facts([got]) == facts([expected])
        assert facts(found) == facts(wanted)

    for filter in FILTERS:
        ranked = store.search(("a",), query="red", filter=filter, limit=100)
        assert facts(ranked) == facts(theirs.search(("a",), filter=filter, limit=100))


def test_namespaces_are_listed_as_the_in_memory_store_lists_them(store):
    theirs = InMemoryStore()
    for each in (store, theirs):
        each.batch([PutOp(namespace, "k", {"n": 1}) for namespace in NAMESPACES[:-1]])
    for asked in [
        {},
        {"prefix": ("a",)},
        {"prefix": ("*", "b")},
        {"suffix": ("b",)},
        {"prefix": ("a",), "suffix": ("b", "*")},
        {"max_depth": 1},
        {"limit": 2, "offset": 1},
    ]:
        assert store.list_namespaces(**asked) == theirs.list_namespaces(**asked), asked


@pytest.mark.parametrize(
    "value",
    [{}, {"text": ""}, {"text": "a\0b"}, {"f": 0.1, "e": "🙂"}, {"file": "line\n" * 14_000}],
)
def test_a_value_comes_back_unchanged(store, value):
    store.put(("a",), "k", value)
    assert store.get(("a",), "k").value == value


def test_search_ranks_by_meaning_and_pages(store):
    texts = {"food": "I love pizza.", "car": "My car is blue.", "pet": "Our dog is old."}
    for n, (key, text) in enumerate(texts.items()):
        store.put(("a",), key, {"text": text, "n": n}, index=["text"])
    store.put(("a",), "hidden", {"text": "I am hungry for dinner."}, index=False)

    ranked = store.search(("a",), query="What shall we eat for dinner?")
    assert (ranked[0].key, ranked[-1].key, ranked[-1].score) == ("food", "hidden", None)
    assert (
        store.search(("a",), query="What shall we eat for dinner?", limit=1, offset=1)
        == ranked[1:2]
    )
    (last,) = store.search(("a",), query="pizza", filter={"n": {"$gt": 1}}, limit=1)
    assert last.key == "pet"
    assert [item.key for item in store.search(("a",), limit=2, offset=1)] == ["pet", "car"]


def test_a_user_s_namespace_is_private_and_reaches_their_prompt(store, bot):
    store.put(("users", "ana", "notes"), "layout", {"text": "Ana likes tables."})
    store.put(("a",), "open", {"text": "Anybody's."})

    assert "Ana likes tables." in bot.acting_for("ana").prompt()
    assert "tables" not in bot.acting_for("bob").prompt() + bot.prompt()
    assert store.search(("users",)) == store.search(("users", "bob"), query="tables") == []
    assert store.list_namespaces() == [("a",)]
    assert store.list_namespaces(prefix=("users", "ana")) == [("users", "ana", "notes")]


def test_an_item_shared_under_a_user_s_namespace_is_not_theirs(world, store):
    admin = Worklore(world.api("acme").url, world.api("acme").secret)
    WorkloreStore(world.path("acme"), client=admin).put(("users", "ana"), "k", {"text": "Planted."})
    admin.remember("Only the tag.", scope=world.path("acme/payables"), tags=["langgraph"])

    assert store.get(("users", "ana"), "k") is None
    assert store.search(()) == store.search((), query="planted") == []


def test_an_item_expires_unless_it_is_put_again(store, clock):
    store.put(("a",), "brief", {"n": 1}, ttl=5)
    store.put(("a",), "kept", {"n": 1}, ttl=5)
    store.put(("a",), "kept", {"n": 1})
    clock.skip(minutes=6)
    assert [item.key for item in store.search(("a",))] == ["kept"]


def test_an_unmapped_namespace_fails_the_whole_batch(world, bot):
    store = WorkloreStore({("a",): world.path("acme/payables")}, client=bot)
    with pytest.raises(InvalidNamespaceError, match="No pattern"):
        store.batch([PutOp(("a",), "k", {"n": 1}), PutOp(("b",), "k", {"n": 1})])
    assert store.get(("a",), "k") is None


def test_the_async_methods(store):
    async def story():
        await store.aput(("a",), "k", {"n": 1})
        kept = await store.aget(("a",), "k")
        await store.adelete(("a",), "k")
        return kept.value, await store.asearch(("a",))

    assert asyncio.run(story()) == ({"n": 1}, [])
