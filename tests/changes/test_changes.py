import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, takewhile

import pytest

from tests.changes.streams import over_sse, over_websocket
from tests.support import oracle
from tests.support.api import refused
from worklore.api import watching
from worklore.server import Settings, running

PAYABLES = "acme/finance/ap/payables"
either_transport = pytest.mark.parametrize("subscribe", [over_sse, over_websocket])


@either_transport
def test_an_item_is_followed_through_its_life(load_world, subscribe):
    world = load_world("invoice_checks")
    ana = world.api("ana")
    with subscribe(
        ana, scope=world.path("acme/payables"), after=ana.call("changeCursor")
    ) as events:
        world.remember("above", scope="acme")
        id = world.remember("note", by="ana", scope="acme/payables", text="Pay on Fridays.")
        event = next(events)
        assert event == {
            "cursor": event["cursor"],
            "topic": "KNOWLEDGE",
            "action": "knowledge.create",
            "nodeId": id,
            "node": {"text": "Pay on Fridays."},
            "actor": {"handle": "ana"},
        }
        world.retire("ana", "note")
        assert next(events)["action"] == "knowledge.retire"
        world.forget("ana", "note")
        event = next(events)
        assert (event["action"], event["nodeId"], event["node"]) == ("knowledge.forget", id, None)


def test_every_caller_hears_of_exactly_what_it_may_read_even_once_forgotten(load_world):
    world = load_world("company")
    start = world.api("acme").call("changeCursor")
    writers = {
        "wide": ("acme", {"scope": "acme"}),
        "local": ("ana", {"scope": PAYABLES}),
        "legal": ("lee", {"scope": "acme/legal"}),
        "trial": ("ana@TEST", {"scope": PAYABLES}),
        "agents": ("acme", {"scope": PAYABLES, "about": "AGENT"}),
        "users": ("acme", {"scope": "acme/finance", "about": "USER"}),
        "anas": ("bot for ana", {}),
        "bots": ("bot", {"about": "AGENT", "actor": "bot"}),
        "session": ("rea", {"scope": PAYABLES, "session": "s1"}),
        "foreign": ("gus", {"scope": "globex/payables"}),
    }
    for name, (by, item) in writers.items():
        world.remember(name, by=by, **item)
    callers = [
        "acme",
        "rea",
        "ana",
        "ana@TEST",
        "rev",
        "aud",
        "lee",
        "bot",
        "bot for ana",
        "roamer",
    ]
    readable = {caller: oracle.survey(world.facts, caller)["items"] for caller in callers}
    assert readable["lee"] == {"wide", "legal"}

    def check(times):
        ends = {
            world.remember(f"end{by}{times}", by=by, scope="acme") for by in ("acme", "acme@TEST")
        }
        for caller in callers:
            with over_sse(world.api(caller), after=start) as events:
                heard = takewhile(lambda event: event["nodeId"] not in ends, events)
                names = world.names({"id": event["nodeId"]} for event in heard)
            assert sorted(n for n in names if n in writers) == sorted([*readable[caller]] * times)

    check(1)
    for name, (by, _) in writers.items():
        world.forget(by, name)
    check(2)


def test_resuming_inside_batches_from_racing_writers_misses_and_repeats_nothing(load_world):
    world = load_world("invoice_checks")
    ana, scope = world.api("ana"), world.path("acme/payables")
    cursor, heard = ana.call("changeCursor"), []

    def write(number):
        where = {"scope": scope, "session": f"s{number % 4}"} if number % 2 else {"scope": scope}
        items = [{"text": f"Note {number}.{n}", **where} for n in range(3)]
        return [item["id"] for item in ana.call("remember", "items { id }", items=items)["items"]]

    with ThreadPoolExecutor(4) as pool:
        batches = pool.map(write, range(70))
        for count in (1, 7, 2, 200):
            with over_sse(ana, after=cursor) as events:
                heard += islice(events, count)
            cursor = heard[-1]["cursor"]
        written = [id for batch in batches for id in batch]

    assert sorted(event["nodeId"] for event in heard) == sorted(written)


def test_topics_narrow_the_stream_to_workflows(load_world):
    world = load_world("company")
    ana, lee = world.api("ana"), world.api("lee")

    def create(api, scope):
        return api.call("workflowCreate", "workflow { id }", scope=world.path(scope), name="Pay")

    with over_sse(ana, topics=["WORKFLOW"]) as events:
        world.remember("note", scope=PAYABLES)
        create(lee, "acme/legal")
        id = create(ana, PAYABLES)["workflow"]["id"]
        ana.call("workflowArchive", workflow=id)
        heard = [(e["topic"], e["action"], e["nodeId"]) for e in islice(events, 2)]
    assert heard == [("WORKFLOW", "workflow.create", id), ("WORKFLOW", "workflow.archive", id)]


def test_rights_are_those_of_the_moment(load_world):
    world = load_world("invoice_checks")
    with over_sse(world.api("ana")) as events:
        world.api("acme").call(
            "roleRevoke", actor="ana", scope=world.path("acme/payables"), role="WRITER"
        )
        world.remember("lost", scope="acme/payables")
        world.grant("ana", "acme/legal", "READER")
        gained = world.remember("gained", scope="acme/legal")
        assert next(events)["nodeId"] == gained


@either_transport
@pytest.mark.parametrize("ending", ["revoked", "expired"])
def test_it_ends_with_its_key(load_world, clock, subscribe, ending):
    world = load_world("invoice_checks")
    admin = world.api("acme")
    key = admin.call("keyCreate", "secret key { id }", actor="ana", expiresAt=clock.after(hours=1))
    ana = type(admin)(admin.url, key["secret"])
    with subscribe(ana, after=ana.call("changeCursor")) as events:
        world.remember("first", scope="acme")
        next(events)
        if ending == "revoked":
            admin.call("keyRevoke", id=key["key"]["id"])
        else:
            clock.skip(hours=2)
        with refused("UNAUTHENTICATED"):
            next(events)


def test_another_server_streams_our_writes_and_says_when_it_stops(load_world, neo4j, tmp_path):
    world = load_world("invoice_checks")
    settings = Settings(
        data_dir=tmp_path,
        port=0,
        neo4j_uri=neo4j.uri,
        neo4j_user=neo4j.user,
        neo4j_password=neo4j.password,
    )
    serving = running(settings)
    with over_sse(world.api("ana").at(serving.__enter__().url)) as events:
        try:
            id = world.remember("first", scope="acme")
            event = next(events)
        finally:
            serving.__exit__(None, None, None)
        assert event["nodeId"] == id
        with refused("UNAVAILABLE", "stopping"):
            next(events)

    missed = world.remember("second", scope="acme")
    with over_sse(world.api("ana"), after=event["cursor"]) as events:
        assert next(events)["nodeId"] == missed


@either_transport
def test_bad_subscriptions_are_refused(load_world, subscribe):
    world = load_world("invoice_checks")
    ana = world.api("ana")
    own = ana.call("changeCursor")
    assert own != ana.call("changeCursor")
    for code, variables in [
        ("NOT_FOUND", {"scope": world.path("acme/legal")}),
        ("NOT_FOUND", {"scope": world.path("acme/nowhere")}),
        ("INVALID_INPUT", {"after": world.api("gus").call("changeCursor")}),
        ("INVALID_INPUT", {"after": own[:-1] + ("B" if own[-1] == "A" else "A")}),
        ("INVALID_INPUT", {"after": "é"}),
        ("INVALID_INPUT", {"topics": []}),
        ("INVALID_INPUT", {"topics": ["GOSSIP"]}),
        ("INVALID_INPUT", {"query": "subscription { gossip }"}),
        ("LIMIT_EXCEEDED", {"query": f"subscription {{ changes {{ {'at ' * 600} }} }}"}),
    ]:
        with subscribe(ana, **variables) as events, refused(code):
            next(events)


def test_open_subscriptions_are_capped_and_cost_nothing_each_while_idle(
    load_world, server, statements, monkeypatch
):
    monkeypatch.setattr(watching, "MOST_PER_KEY", 2)
    ana = load_world("invoice_checks").api("ana")
    with over_sse(ana), over_sse(ana):
        with over_sse(ana) as third, refused("LIMIT_EXCEEDED", "2 open subscriptions"):
            next(third)
        # Each first reads the feed by itself. After that, only the shared poll is left.
        wait_until(lambda: set(statements[-6:]) == {"audit/moved", "access/keys"})
    wait_until(lambda: not server.services.watcher._watches)


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
