"""Policy at the gate, and the traces that it leaves."""

import json

import pytest

from tests.changes.streams import over_websocket
from tests.gate.story import PAYABLES, Story
from tests.support.api import refused

CARD = "Pay with 4111 1111 1111 1111."
MAIL, MARKED = "Ask jo@example.com.", "Ask [REDACTED:EMAILS]."


@pytest.fixture
def story(load_world):
    return Story(load_world("company"))


def test_dlp_reads_a_proposals_text_and_reason(story):
    story.policy(dlp={"emails": "REDACT"})
    reviews = [story.review(story.run("ana"))]
    for field in ("text", "reason"):
        with refused("POLICY_VIOLATION", field) as caught:
            story.propose(reviews=reviews, **{field: CARD})
        assert "4111" not in json.dumps(caught.value.error)
    assert story.inbox("rev") == []

    proposal = story.propose(MAIL, reviews=reviews, reason=MAIL)
    assert story.proposal("rev", proposal, "text reason") == {"text": MARKED, "reason": MARKED}


def test_dlp_reads_a_decisions_note_and_edit(story):
    story.policy(dlp={"emails": "REDACT"})
    proposal = story.propose()
    for field, approve in (("text", True), ("note", True), ("note", False)):
        with refused("POLICY_VIOLATION", field):
            story.decide(proposal, approve=approve, **{field: CARD})
    assert story.state(proposal) == "OPEN"

    learning = story.decide(proposal, text=MAIL, note=MAIL)
    assert story.item("ana", learning, "text") == {"text": MARKED}
    assert story.proposal("ana", proposal, "decisions { note }")["decisions"] == [{"note": MARKED}]


def test_a_pattern_that_a_tenant_allows_at_home_stops_a_promotion_to_the_platform(story):
    story.policy(platformContribution=True)
    story.policy(
        PAYABLES, dlpPatterns=[{"name": "ticket", "pattern": r"TK-\d+", "action": "ALLOW"}]
    )
    source = story.learn("Since TK-17, this supplier writes the day first.")
    telling = "Check the order of day and month, as in TK-17."

    with refused("POLICY_VIOLATION", "ticket"):
        story.promote(source, "platform", text=telling)
    proposal = story.promote(source, "platform", text="Check the order of day and month.")
    with refused("POLICY_VIOLATION", "ticket"):
        story.decide(proposal, "acme", text=telling)
    story.decide(proposal, "acme", approve=False)


def test_a_violation_is_audited_as_a_denial(story):
    with refused("POLICY_VIOLATION"):
        story.remember(CARD)

    selection = "nodes { action actor { handle } }"
    log = story.api("aud").call("auditLog", selection, filter={"action": "denied"})
    assert log["nodes"] == [
        {"action": "denied.policy_violation.remember", "actor": {"handle": "ana"}}
    ]


def test_a_reviewer_hears_of_a_proposal_and_of_its_decision(story):
    rev = story.api("rev")
    with over_websocket(rev, topics=["PROPOSAL"], after=rev.call("changeCursor")) as events:
        proposal = story.propose()
        opened = next(events)
        story.decide(proposal)
        decided = next(events)

    assert [(e["action"], e["nodeId"], e["actor"]["handle"]) for e in (opened, decided)] == [
        ("proposal.create", proposal, "ana"),
        ("proposal.approve", proposal, "rev"),
    ]
