"""Holding every process's writes, as a backup does."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest

from worklore.access import PLATFORM
from worklore.access.statements import LOCK_SCOPE
from worklore.graph import ById, Graph


@pytest.fixture
def other(neo4j, graph):
    with closing(Graph(neo4j.uri, neo4j.user, neo4j.password)) as opened:
        yield opened


def await_blocked(graph, words):
    waiting = "SHOW TRANSACTIONS WHERE status STARTS WITH 'Blocked' AND currentQuery CONTAINS $it"
    for _ in range(6_000):
        if graph.script(waiting, it=words):
            return
        threading.Event().wait(0.01)
    pytest.fail(f"Nothing came to wait at {words}.")


def test_writes_wait_and_then_land_while_reads_go_on(load_world, graph, other):
    world = load_world({"scopes": ["acme/ops"], "knowledge": {"old": {"scope": "acme/ops"}}})
    with ThreadPoolExecutor() as pool:
        with other.holding_writes(120):
            writing = pool.submit(world.remember, "new", scope="acme/ops")
            await_blocked(graph, "MATCH (gate:WriteGate")
            assert world.recall("acme", at="acme/ops") == ["old"]
            assert not writing.done()
        writing.result()
    assert sorted(world.recall("acme", at="acme/ops")) == ["new", "old"]


def test_the_hold_begins_after_the_writes_under_way_which_do_not_wait_for_each_other(graph, other):
    together, go_on, order = threading.Barrier(3, timeout=60), threading.Event(), []

    def write(id, tx):
        tx.run(LOCK_SCOPE, ById(id=id))
        together.wait()
        go_on.wait(60)
        order.append("write")

    def hold():
        with other.holding_writes(120):
            order.append("hold")

    with ThreadPoolExecutor(3) as pool:
        running = [pool.submit(graph.write, partial(write, id)) for id in ("one", "two")]
        together.wait()
        running.append(pool.submit(hold))
        await_blocked(graph, "write_gate_shut")
        go_on.set()
    assert [one.result() for one in running] == [None] * 3
    assert order == ["write", "write", "hold"]


def test_a_listener_hears_only_of_what_has_committed(other):
    heard = []
    other.after_commit(LOCK_SCOPE, heard.append)

    def abandon(tx):
        tx.run(LOCK_SCOPE, ById(id="none"))
        raise LookupError

    with pytest.raises(LookupError):
        other.write(abandon)
    other.write(lambda tx: tx.run(LOCK_SCOPE, ById(id=PLATFORM)))
    assert heard == [ById(id=PLATFORM)]
