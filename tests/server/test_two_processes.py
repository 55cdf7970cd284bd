"""Two servers on one Neo4j: the shared one, and another in a process of its own."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.api import refused
from tests.support.processes import serving


@pytest.fixture(scope="module")
def other(server, neo4j, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("other"), neo4j) as started:
        yield started


def test_every_acknowledged_write_is_seen_by_the_next_request_to_either(load_world, other):
    world = load_world("{scopes: [acme/ops], users: {ana: {acme: WRITER}}}")
    servers = [world.api("ana"), world.api("ana").at(other.url)]
    scopes = [world.path("acme"), world.path("acme/ops")]

    def served(api):
        view = api.call(
            "recall", "items { knowledge { id } }", scope=scopes[1], limit=1000, budget=10**6
        )
        return {item["knowledge"]["id"] for item in view["items"]}

    def work(writer):
        mine = set()
        for turn in range(12):
            here, there = servers[(writer + turn) % 2], servers[(writer + turn + 1) % 2]
            size = 12 if turn % 3 == 0 else 1
            items = [{"scope": scopes[n % 2], "text": f"{writer} {turn} {n}"} for n in range(size)]
            stored = [
                item["id"] for item in here.call("remember", "items { id }", items=items)["items"]
            ]
            mine |= set(stored)
            assert mine <= served(there)
            if turn % 4 == 0:
                there.call("retire", id=stored[0])
                mine.remove(stored[0])
                assert stored[0] not in served(here)
        return mine

    with ThreadPoolExecutor(4) as pool:
        everything = set().union(*pool.map(work, range(4)))

    assert served(servers[0]) == served(servers[1]) == everything


def test_a_revocation_through_one_holds_at_once_in_the_other(load_world, other):
    world = load_world("invoice_checks")
    ana, admin = world.api("ana").at(other.url), world.api("acme")
    where = {"scope": world.path("acme/payables")}
    key = ana.call("viewer", "key { id }")["key"]["id"]
    assert "three" in ana.call("recall", "prompt", **where)["prompt"]

    admin.call("roleRevoke", actor="ana", role="WRITER", **where)
    with refused("NOT_FOUND"):
        ana.call("recall", "prompt", **where)

    admin.call("keyRevoke", id=key)
    with refused("UNAUTHENTICATED"):
        ana.call("recall", "prompt", **where)


def test_a_new_epoch_empties_every_cache(load_world, other, graph):
    world = load_world("invoice_checks")
    ana, where = world.api("ana").at(other.url), {"scope": world.path("acme/payables")}
    ana.call("recall", "prompt", **where)

    # What a restore does: other content, under revisions that a process has seen before.
    graph.script("MATCH (n:Knowledge {id: $id}) SET n.text = 'Restored.'", id=world.ids["three"])
    graph.script("MATCH (store:Store) SET store.epoch = randomUUID()")

    assert "Restored." in ana.call("recall", "prompt", **where)["prompt"]
