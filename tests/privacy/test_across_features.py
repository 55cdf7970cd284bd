"""Erasure, holds, consent and DLP, where they meet the features that store text."""

import secrets

import pytest

from tests.gate.story import PAYABLES
from tests.invocations.office import Job, decide, permit, rule
from tests.privacy.traces import holding
from tests.support.api import refused
from worklore import access, policy
from worklore.core.errors import Conflict
from worklore.core.values import parse

FINANCE = "acme/finance"
CARD = "4012 8888 8888 1881"


@pytest.fixture
def mark():
    return f"numbat{secrets.token_hex(2)}x"


def erase(story, server):
    story.api("acme").call("userDelete", "id", user="ana")
    server.upkeep.run_due()


def history(story, item):
    nodes = story.item("rev", item, "versions { nodes { number text } }")["versions"]["nodes"]
    return [(node["number"], node["text"]) for node in nodes]


def test_an_older_item_loses_only_what_was_promoted_into_it(story, server, graph, mark):
    shared = story.remember("Pay in 30 days.", by="rev", key="terms", tags=["old"])
    early = story.decide(story.promote(shared, by="dee"))
    private = story.remember(f"Pay {mark}.", actor="ana", key="terms")
    assert story.decide(story.promote(private, PAYABLES, about="ALL")) == shared
    story.api("rev").call("revise", id=shared, pinned=True)
    assert story.decide(story.promote(shared, by="dee", reason=mark), note=mark) == early
    assert story.recall("rea") == [f"Pay {mark}."]

    erase(story, server)

    assert holding(graph, mark) == set()
    assert history(story, shared) == [(4, "Pay in 30 days."), (1, "Pay in 30 days.")]
    assert history(story, early) == [(3, "Pay in 30 days."), (1, "Pay in 30 days.")]
    assert story.item("rev", shared, "tags pinned") == {"tags": ["old"], "pinned": False}
    assert story.recall("rea") == ["Pay in 30 days."]
    assert private not in story.lineage("rev", shared)[1]
    assert story.remember("Pay in 60 days.", by="rev", key="terms") == shared


def test_a_later_rewording_stays_and_is_flagged(story, server, graph, mark):
    shared = story.remember("Pay in 30 days.", by="rev", key="terms")
    story.decide(
        story.promote(story.remember(mark, actor="ana", key="terms"), PAYABLES, about="ALL")
    )
    story.api("rev").call("revise", id=shared, text="Pay in 60 days.")

    erase(story, server)

    assert holding(graph, mark) == set()
    assert history(story, shared) == [(3, "Pay in 60 days."), (1, "Pay in 30 days.")]
    flag = story.item("rev", shared, "reassessment { flag }")["reassessment"]
    assert flag == {"flag": "SOURCE_FORGOTTEN"}


def leave_unfinished_business(story, mark):
    story.world.grant("ana", FINANCE, "WRITER")
    story.api("acme").call("agentUpdate", agent="bot", writeScopes=["USER", "DEPARTMENT"])
    for said in ("Waits", "Refused"):
        item = story.remember(f"{said} {mark}.", "bot for ana", FINANCE, about="ALL", tags=[mark])
    story.decide(
        story.item("rev", item, "proposal { id }")["proposal"]["id"], "rev", False, note=mark
    )
    live = story.remember("Live.", "rev", FINANCE)
    story.api("bot for ana").call("revise", id=live, text=f"Changed {mark}.")

    def compact(items):
        return story.open("ana", "compactionPropose", items=items)

    notes = [story.remember(f"Note {n} is {mark}.", actor="ana") for n in range(6)]
    story.decide(compact(notes[:3]), "ana", note=mark)
    compact(notes[3:])
    story.recall("ana")


def test_erasure_reaches_what_waits_was_refused_or_was_folded(story, server, graph, mark):
    leave_unfinished_business(story, mark)
    erase(story, server)
    assert holding(graph, mark) == set()
    assert story.recall("rea") == ["Live."]


def test_so_does_deleting_the_organization(story, server, graph, mark):
    leave_unfinished_business(story, mark)
    acme = story.path("acme")
    story.api("acme").call("organizationDelete", "jobId", organization=acme, confirm=acme)
    server.upkeep.run_due()
    assert holding(graph, mark) == set()


@pytest.mark.parametrize("why", ["sessionOnly", "recordUserKnowledge", "optOut"])
def test_a_conversation_that_may_not_be_recorded_is_not_saved(story, graph, mark, why):
    if why == "optOut":
        story.api("ana").call("optOutSet", "__typename", optedOut=True)
    else:
        story.policy(**{why: why == "sessionOnly"})
    job = Job(story.world, "bot for ana", input=mark)
    job.do("Pause", state={"said": mark})
    assert holding(graph, mark) == set()
    job.do("Resume")
    assert job.do("Finish", input=mark, output=mark)["run"]["input"] is None
    assert holding(graph, mark) == set()


def test_a_context_leaves_out_a_user_who_opted_out(story):
    story.remember("Likes tea.", by="bot for ana", scope=None)

    def memory():
        return story.api("bot for ana").call("agentContext", "memory", input="tea")["memory"]

    assert "Likes tea." in memory()
    story.api("ana").call("optOutSet", "__typename", optedOut=True)
    assert "Likes tea." not in memory()


def test_an_invocation_keeps_its_run_and_not_the_card(story, graph):
    permit(story.world, rule("pay", "ASK"))
    job = Job(story.world, input=CARD)
    job.ask("pay", card=CARD)
    job.do("Pause", state={"said": CARD})
    assert holding(graph, CARD) == set()
    with refused("POLICY_VIOLATION"):
        decide(story.world, "rev", job.approval, note=CARD)
    job.do("Resume")
    tools = [{"name": "pay", "status": "FAILED", "arguments": {"card": CARD}, "result": CARD}]
    run = job.do("Finish", input=CARD, output=CARD, failure=CARD, tools=tools)["run"]
    assert run["input"] == "[REDACTED:PAYMENT_CARDS]"
    assert holding(graph, CARD) == set()


def test_a_legal_hold_keeps_an_ended_invocation(story, server, graph, clock, mark):
    permit(story.world, rule("pay", "ASK"))
    job = Job(story.world)
    job.ask("pay")
    decide(story.world, "rev", job.approval, note=mark)
    job.do("Finish")
    for held, left in ((True, {"Approval"}), (False, set())):
        story.policy(legalHold=held)
        clock.skip(days=2)
        server.upkeep.run_schedule("invocations.sweep")
        assert holding(graph, mark) == left


def test_a_hold_that_loses_the_race_with_a_deletion_is_refused(story, server, graph):
    admin, acme = story.api("acme"), story.path("acme")
    late = graph.read(lambda tx: access.identify(tx, access.Credentials.of(admin.secret)))
    hold = parse(policy.PolicyChange, {"scope": acme, "settings": {"legalHold": True}})
    with server.upkeep.paused():
        admin.call("organizationDelete", "jobId", organization=acme, confirm=acme)
        with pytest.raises(Conflict, match="being deleted"):
            graph.write(lambda tx: policy.set_policy(tx, late, hold))
    server.upkeep.run_due()


def test_a_citation_passes_dlp(story, graph):
    load = {"scope": story.path(PAYABLES), "source": CARD, "load": "1", "last": True}
    pieces = [{"text": "Hello.", "position": CARD}]
    with refused("POLICY_VIOLATION", "position"):
        story.api("ana").call("ingestPart", "created", **load | {"source": "a"}, pieces=pieces)
    story.policy(dlp={"paymentCards": "REDACT"})
    story.api("ana").call("ingestPart", "created", **load, pieces=pieces)
    assert story.recall("ana") == ["Hello."]
    assert holding(graph, CARD) == set()


def test_an_export_holds_the_shared_versions_that_the_user_wrote(story):
    item = story.remember("Theirs.", by="rev")
    story.api("ana").call("revise", id=item, text="Hers.")
    story.remember("Hers, on trial.", by="ana@TEST")
    records = story.api("ana").call("userExport", "records", user="ana")["records"]
    assert [one["text"] for one in records if "text" in one] == ["Hers.", "Hers, on trial."]
