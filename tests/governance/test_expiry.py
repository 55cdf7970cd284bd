"""The retention jobs, held back and interrupted."""

from functools import partial

import pytest

from tests.runs.stories import listed, record, review
from worklore import runs
from worklore.knowledge import retention


class Killed(BaseException):
    """No handler catches it, so the job keeps its lease as if its server had died."""


@pytest.fixture
def upkeep(server):
    with server.upkeep.paused():
        yield server.upkeep


def test_a_legal_hold_keeps_runs_until_it_is_lifted(load_world, clock, upkeep, graph):
    def stored_after_expiry():
        upkeep.run_schedule(runs.EXPIRY.kind)
        query = "MATCH (n:Run|Review) WHERE n.id IN $ids RETURN n.id AS id"
        return {row["id"] for row in graph.script(query, ids=[held, verdict, free])}

    world = load_world("company")
    held, free = record(world, "bot"), record(world, "lee", at="acme/legal")
    verdict = review(world, "rev", held)
    world.set_policy("acme", runRetentionDays=30)
    clock.skip(days=31)
    assert listed(world, "acme") == []

    world.set_policy("acme/finance", legalHold=True)
    assert stored_after_expiry() == {held, verdict}
    assert listed(world, "acme") == [held]

    world.set_policy("acme/finance", legalHold=False)
    assert stored_after_expiry() == set()


def test_a_list_leaves_out_what_is_past_its_retention_before_the_job_runs(
    load_world, clock, upkeep
):
    world = load_world("scopes: [acme/legal]")
    world.remember("old", scope="acme/legal")
    world.remember("skill", scope="acme/legal", kind="SKILL")
    clock.skip(days=2)
    world.remember("new", scope="acme/legal")

    world.set_policy("acme", retentionDays={"memory": 1})
    seen = world.survey("acme")
    assert (seen["lists"]["acme/legal"], seen["counts"]["acme/legal"]) == (["new", "skill"], 2)

    world.set_policy("acme/legal", legalHold=True)
    assert world.survey("acme")["lists"]["acme/legal"] == ["new", "old", "skill"]


def test_the_retention_job_killed_half_way_finishes_later(load_world, clock, upkeep, monkeypatch):
    world = load_world("scopes: [acme]")
    for name in "abcde":
        world.remember(name, scope="acme")
    clock.skip(days=2)
    upkeep.run_schedule(retention.EXPIRY.kind)  # what other tests left would share our batches
    world.set_policy("acme", retentionDays={"memory": 1})
    assert world.survey("acme")["items"] == set("abcde")
    two_at_a_time, fates = partial(retention.expire, most=2), iter([False, True])

    def dying(tx):
        gone = two_at_a_time(tx)
        if next(fates):
            raise Killed
        return gone

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(retention, "expire", dying)
        upkeep.run_schedule(retention.EXPIRY.kind)
    assert len(world.survey("acme")["items"]) == 3

    clock.skip(minutes=3)
    upkeep.run_schedule(retention.EXPIRY.kind)
    assert world.survey("acme")["items"] == set()
    log = world.api("acme").call("auditLog", "nodes { id }", filter={"action": "knowledge.expire"})
    assert len(log["nodes"]) == 2


def test_session_only_mode_leaves_older_items_alone(load_world, clock, upkeep):
    world = load_world("scopes: [acme]")
    world.remember("older", scope="acme")
    world.set_policy("acme", sessionOnly=True)
    clock.skip(days=10)
    upkeep.run_schedule(retention.EXPIRY.kind)
    assert world.recall("acme", "acme") == ["older"]
