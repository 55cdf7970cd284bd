"""Recalls that wait for the model. Events hold them here, so no test depends on speed."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.limits.test_rates import STORY
from tests.server.test_workers import until
from tests.support.api import refused
from worklore.access import Credentials
from worklore.recall import Request


@pytest.fixture
def world(load_world):
    world = load_world(STORY)
    world.api("ana").remember(scope=world.path("acme/ops"), text="Lunch is at noon.")
    return world


@pytest.fixture
def recall(world):
    def ask(api):
        return api.call("recall", "prompt", scope=world.path("acme/ops"), query="lunch")["prompt"]

    ask(world.api("ana"))
    return ask


@pytest.fixture
def spare(world):
    """Ana with a second key that the server has met, and a way to revoke it."""
    admin = world.api("acme")
    key = admin.call("keyCreate", "secret key { id }", actor="ana")
    api = replace(world.api("ana"), secret=key["secret"])
    api.call("viewer")
    return SimpleNamespace(api=api, revoke=lambda: admin.call("keyRevoke", id=key["key"]["id"]))


@pytest.fixture
def queueing(world, recall, server, monkeypatch, statements):
    """Within the block, Bob has all of the tenant's turns at the model, and others queue."""
    monkeypatch.setattr("worklore.recall.scheduling._UNCHECKED_SECONDS", 100)
    gate, embedder = threading.Event(), server.services.embedder
    pool, embed, held = server.services.composer._pool, embedder.embed_query, []

    def hanging(query):
        held.append(query)
        gate.wait()
        return embed(query)

    @contextmanager
    def queue():
        turns = pool._max_workers // 2
        monkeypatch.setattr(embedder, "embed_query", hanging)
        with ThreadPoolExecutor(turns + 8) as senders:

            def send(api):
                before = sum(map(len, list(pool._waiting.values())))
                answer = senders.submit(recall, api)
                until(lambda: sum(map(len, list(pool._waiting.values()))) > before)
                return answer

            try:
                for turn in range(turns):
                    senders.submit(recall, world.api("bob"))
                    until(lambda: len(held) > turn)  # noqa: B023
                until(lambda: not server.services.readers._held)
                statements.clear()
                yield send
            finally:
                gate.set()

    return queue


def test_a_callers_queued_recalls_share_one_read(world, queueing, statements, monkeypatch):
    monkeypatch.setattr("worklore.recall.convoys._PATIENCE_SECONDS", 100)
    with queueing() as send:
        answers = [send(world.api("ana")) for _ in range(6)]
    assert all("noon" in answer.result() for answer in answers)
    assert statements == ["access/identify"]


def test_a_queued_recall_sees_all_that_was_done_before_it_arrived(world, spare, queueing):
    ana = world.api("ana")
    with queueing() as send:
        send(ana), send(spare.api)
        ana.remember(scope=world.path("acme/ops"), text="Lunch is soup.")
        spare.revoke()
        written, revoked = send(ana), send(spare.api)
    assert "soup" in written.result()
    with refused("UNAUTHENTICATED"):
        revoked.result()


def test_a_revoked_key_is_refused_before_its_turn_comes(
    spare, recall, queueing, server, monkeypatch
):
    spare.revoke()
    with queueing():
        monkeypatch.setattr("worklore.recall.scheduling._UNCHECKED_SECONDS", 0.01)
        with refused("UNAUTHENTICATED"):
            recall(spare.api)
        ((left,),) = server.services.composer._pool._waiting.values()
        assert left.future.cancelled()


def test_a_recall_that_has_read_waits_on_without_a_thread(
    world, queueing, server, statements, monkeypatch
):
    monkeypatch.setattr("worklore.recall.scheduling._ITEMS", 0)  # so that each counts as heavy
    with queueing() as send:
        monkeypatch.setattr("worklore.recall.scheduling._UNCHECKED_SECONDS", 0.01)
        answer = send(world.api("ana"))
        until(lambda: statements and not server.services.readers._held)
    assert "noon" in answer.result()


def test_a_shared_read_never_serves_what_was_written_after_a_revocation(
    world, spare, recall, server
):
    request = Request(scope=world.path("acme/ops"), query="lunch")
    graph, composer = server.services.graph, server.services.composer
    first, last = (composer.recall(Credentials.of(spare.api.secret), request) for _ in range(2))
    graph.read(first.read)
    spare.revoke()
    world.api("bob").remember(scope=world.path("acme/ops"), text="Lunch is soup.")
    assert "soup" in recall(world.api("bob"))
    assert [one.item.text for one in graph.read(last.read).finish().items] == ["Lunch is at noon."]
