from datetime import datetime, timedelta

import pytest

from tests.support.api import refused
from tests.upkeep.story import CLAIMS, PAYABLES, ids
from worklore.core.errors import Unavailable
from worklore.gate.upkeep.usage import UseCounter


@pytest.fixture
def flush(server):
    return server.services.uses.flush


def test_memories_are_due_monthly_and_the_rest_quarterly(story, clock):
    memory = story.remember("Invoices come by post.")
    skill = story.remember("Post by cost centre.", by="rev", kind="SKILL")
    for item, days in ((memory, 30), (skill, 90)):
        dates = story.item("rea", item, "updatedAt reviewDueAt").values()
        updated, due = map(datetime.fromisoformat, dates)
        assert due - updated == timedelta(days)

    def due():
        return list(story.queue(reasons=["DUE"]))

    clock.skip(days=29)
    assert due() == []
    clock.skip(days=2)
    assert due() == [memory]
    story.confirm(memory)
    assert due() == []
    assert story.audited("knowledge.confirm") == [[memory]]
    clock.skip(days=60)
    assert due() == [memory, skill]
    story.api("ana").call("revise", id=memory, text="Invoices come by email.")
    assert due() == [skill]
    story.policy(reviewIntervalDays={"skill": 365})
    assert due() == []


def test_confirming_needs_a_reviewer_or_the_owner_and_is_all_or_nothing(story):
    shared, retired = story.remember("Shared."), story.remember("Retired.")
    mine = story.remember("Ana likes tables.", actor="ana")
    story.api("ana").call("retire", id=retired)
    with refused("FORBIDDEN", "REVIEWER"):
        story.confirm(shared, by="ana")
    with refused("FORBIDDEN"):
        story.confirm(shared, by="aud")
    with refused("NOT_FOUND"):
        story.confirm(shared, mine)
    with refused("CONFLICT", "Restore"):
        story.confirm(shared, retired)
    assert story.item("rev", shared, "confirmedAt") == {"confirmedAt": None}
    story.confirm(mine, by="ana")
    assert story.item("ana", mine, "confirmedAt")["confirmedAt"]


def test_weak_sources_are_dismissed_until_the_item_changes(story):
    bare = story.remember("Initech pays late.", by="sharer")
    story.remember("Hooli pays early.", by="sharer", source="ledger")
    doubted = story.remember("The portal may close.", confidence=0.3)
    assert story.queue() == {bare: ["WEAKLY_SOURCED"], doubted: ["WEAKLY_SOURCED"]}
    story.confirm(bare, doubted)
    assert story.queue() == {}
    story.api("sharer").call("revise", id=bare, text="Initech never pays.")
    assert story.queue() == {bare: ["WEAKLY_SOURCED"]}


def test_reviews_against_an_item_queue_it_again_only_when_there_are_more(story):
    item = story.remember("Dates are month first.")
    story.review(story.run(using=[item]))
    assert story.queue() == {item: ["CONTRADICTED"]}
    story.confirm(item)
    assert story.queue() == {}
    story.review(story.run(using=[item]), "REJECTED")
    assert story.queue() == {item: ["CONTRADICTED"]}


def test_a_learning_from_one_run_is_a_one_off_until_it_is_borne_out(story, clock):
    single = story.learn()
    story.learn("Totals exclude tax.", reviews=[story.review(story.run("ana")) for _ in "ab"])
    assert story.queue() == {}
    clock.skip(days=15)
    assert list(story.queue(reasons=["ONE_OFF"])) == [single]
    story.review(story.run(using=[single]), "CONFIRMED")
    assert story.queue(reasons=["ONE_OFF"]) == {}


def test_confirming_clears_a_flag(story):
    source = story.remember("Invoices come by post.")
    copy = story.decide(story.promote(source))
    story.api("ana").call("retire", id=source)
    assert story.queue() == {copy: ["SOURCE_CHANGED"]}
    story.confirm(copy)
    assert story.queue() == {}
    assert story.item("rev", copy, "reassessment { flag }") == {"reassessment": None}


def test_use_is_counted_without_a_write_or_a_revision(story, clock, flush, statements):
    used, idle = story.remember("Invoices come by post."), story.remember("X.", "rev", CLAIMS)
    story.recall("ana")
    statements.clear()
    story.recall("ana")
    flush()
    story.recall("ana")
    assert statements == ["access/identify", "upkeep/count_uses", "access/identify"]
    story.world.view("rev", "prompt", PAYABLES, agent="bot")
    story.world.view("rev", "prompt", CLAIMS, asOf=clock.after(seconds=1))
    flush()
    usage = {"recalls": 3, "lastUsedOn": clock().date().isoformat()}
    assert story.item("rev", used, "usage { recalls lastUsedOn }") == {"usage": usage}
    assert story.item("ana", used, "usage { recalls }") == {"usage": None}
    clock.skip(days=15)
    assert story.queue() == {idle: ["NEVER_USED"]}


def test_each_process_adds_its_counts_when_it_stops_and_keeps_them_through_an_outage(
    story, server, graph, monkeypatch
):
    def unavailable(_uses):
        raise Unavailable("The database is not answering.")

    item, other = story.remember("Invoices come by post."), UseCounter(graph)
    story.api("bot").call("agentContext", "prompt")
    server.services.uses.flush()
    with monkeypatch.context() as elsewhere:
        elsewhere.setitem(vars(server.services), "uses", other)
        elsewhere.setattr(other, "_store", unavailable)
        story.recall("ana")
        other.flush()
    with other.started():
        assert story.item("rev", item, "usage { recalls }") == {"usage": {"recalls": 1}}
    assert story.item("rev", item, "usage { recalls }") == {"usage": {"recalls": 2}}


def test_no_tenant_sees_the_use_of_platform_guidance(story, flush):
    story.world.remember("advice", scope="platform")
    story.recall("gus", "globex/payables")
    flush()
    advice = story.world.ids["advice"]
    assert story.item("acme", advice, "usage { recalls }") == {"usage": None}
    assert story.item("operator", advice, "usage { recalls }") == {"usage": {"recalls": 1}}


def test_a_count_leaves_nothing_on_a_forgotten_item(story, graph, flush):
    item = story.remember("Invoices come by post.")
    story.recall("ana")
    story.api("ana").call("forget", ids=[item])
    flush()
    (left,) = graph.script("MATCH (n:Tombstone {id: $id}) RETURN keys(n) AS keys", id=item)
    assert "uses" not in left["keys"]


def test_every_caller_gets_only_what_it_curates(story):
    def weak(by, scope, **item):
        return story.remember("Unsure.", by, scope, confidence=0.1, **item)

    payables, legal, top = weak("ana", PAYABLES), weak("lee", "acme/legal"), weak("acme", "acme")
    anas, bots = weak("ana", PAYABLES, actor="ana"), weak("bot", PAYABLES, actor="bot")
    trial, theirs = weak("ana@TEST", PAYABLES), weak("gus", "globex/payables")
    weak("bot for ana", PAYABLES, session="today")
    curated = {
        "ana": {anas},
        "bot for ana": {anas},
        "rev": {payables, bots},
        "dee": {payables, bots},
        "aud": {payables, legal, top, bots},
        "acme": {payables, legal, top, bots},
        "globex": {theirs},
    }
    for caller in story.world.facts.callers():
        if "@" not in caller:
            assert set(story.queue(caller)) == curated.get(caller, set()), caller
    assert set(story.queue("rev@TEST")) == {trial}
    assert set(story.queue("acme", "acme/legal")) == {legal}
    with refused("NOT_FOUND"):
        story.queue("rev", "acme/legal")


@pytest.mark.parametrize("few_desks", [1, 50])
def test_pages_merge_scopes_oldest_first_at_a_fixed_cost(story, statements, monkeypatch, few_desks):
    monkeypatch.setattr("worklore.gate.upkeep.queue._FEW_DESKS", few_desks)
    sites = [PAYABLES, CLAIMS, "acme/finance"] * 3
    items = [story.remember(f"Note {n}.", "rev", at, confidence=0) for n, at in enumerate(sites)]
    selection = """nodes { knowledge { id reviewDueAt } } counts { reason count }
      pageInfo { hasNextPage endCursor }"""
    seen, after, costs = [], None, set()
    for first in (1, 5, 3):
        statements.clear()
        page = story.api("rev").call("reviewQueue", selection, first=first, after=after)
        costs.add(len(statements))
        seen += ids(entry["knowledge"] for entry in page["nodes"])
        after = page["pageInfo"]["endCursor"]
        assert page["pageInfo"]["hasNextPage"] == (first != 3)
        assert {"reason": "WEAKLY_SOURCED", "count": 9} in page["counts"]
    assert seen == items
    assert len(costs) == 1
