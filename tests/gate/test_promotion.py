import json

import pytest

from tests.gate.story import CLAIMS, DAY_FIRST, PAYABLES, ids
from tests.support.api import refused
from worklore.gate.contribution import first_named

GENERAL = "Check whether a sender writes the day or the month first."


def stored(graph, text):
    """Whether any node of the gate or of knowledge still holds the text."""
    query = """MATCH (n:Proposal|Decision|Evaluation|Knowledge|KnowledgeVersion|Tombstone)
      WHERE any(key IN keys(n) WHERE n[key] IS :: STRING AND n[key] CONTAINS $text)
      RETURN count(n) AS n"""
    return graph.script(query, text=text)[0]["n"] > 0


def test_a_copy_keeps_the_key_reaches_siblings_and_does_not_follow_edits(story):
    source = story.remember("Pay on Fridays.", key="payday", tags=["pay"], metadata={"desk": 4})
    copy = story.decide(story.promote(source, "acme"), "acme")

    selection = "key tags metadata promotedFrom { id } proposal { id }"
    hidden = {"promotedFrom": None, "proposal": None}
    assert story.item("lee", copy, selection) == {
        "key": "payday",
        "tags": ["pay"],
        "metadata": None,
        **hidden,
    }
    assert story.item("rea", copy, "promotedFrom { id }") == {"promotedFrom": {"id": source}}
    story.api("ana").call("revise", id=source, text="Pay on Mondays.")
    assert story.recall("lee", "acme/legal") == ["Pay on Fridays."]
    assert story.recall("ana") == ["Pay on Mondays."]
    assert story.recall("gus", "globex/payables") == []


def test_copies_of_one_original_are_served_once_and_promoting_again_revises(story):
    source = story.learn()
    middle = story.decide(story.promote(source, text="Finance reads the day first."))
    top = story.decide(story.promote(middle, "acme", "rev", text="We read the day first."), "acme")
    assert story.recall("ana") == [DAY_FIRST]
    assert story.recall("rev", CLAIMS) == ["Finance reads the day first."]

    assert story.decide(story.promote(source, text="Finance: day, then month.")) == middle
    assert story.item("acme", top, "kind reassessment { flag }") == {
        "kind": "LEARNING",
        "reassessment": {"flag": "SOURCE_REVISED"},
    }


def test_a_promotion_must_widen_and_its_decider_needs_the_kinds_role(story):
    source = story.remember("Always pay on Fridays.")
    for to, code in [(PAYABLES, "INVALID_INPUT"), (CLAIMS, "NOT_FOUND"), ("globex", "NOT_FOUND")]:
        with refused(code, "to"):
            story.promote(source, to)
    with refused("INVALID_INPUT", "above"):
        story.promote(source, CLAIMS, "rev")
    with refused("INVALID_INPUT", "kind"):
        story.promote(source, kind="LEARNING")
    with refused("FORBIDDEN", "WRITER"):
        story.promote(source, by="rea")

    rule = story.promote(source, PAYABLES, kind="GUIDELINE")
    with refused("FORBIDDEN", "ADMIN"):
        story.decide(rule, "rev")
    with refused("LIMIT_EXCEEDED", "cap"):
        story.decide(rule, "dee", text="Pay on time. " * 900)
    assert story.item("ana", story.decide(rule, "dee"), "kind") == {"kind": "GUIDELINE"}


def test_the_destinations_policy_sets_the_evidence(story):
    source = story.remember("Pay on Fridays.")
    story.policy("acme/finance", promotionReviews=2, promotionWorkspaces=2)
    story.review(story.run(using=[source]), "CONFIRMED")
    wrong = story.review(story.run(using=[source]))
    with refused("POLICY_VIOLATION", "promotionReviews"):
        story.promote(source, by="rev", reviews=[wrong])
    story.review(story.run(using=[source]), "CONFIRMED")
    with refused("POLICY_VIOLATION", "promotionWorkspaces"):
        story.promote(source, by="rev")

    elsewhere = story.review(story.run("roamer", CLAIMS), "CONFIRMED")
    assert story.decide(story.promote(source, by="rev", reviews=[elsewhere]), "dee")
    assert story.promote(source, "acme")


@pytest.mark.parametrize("change", ["revise", "retire", "expire", "take the key", "forget"])
def test_a_proposal_goes_stale_when_what_it_pins_changes(story, clock, change):
    source = story.remember("Pay on Fridays.", key="payday", expiresAt=clock.after(hours=1))
    proposal, ana = story.promote(source), story.api("ana")
    act, why = {
        "revise": (lambda: ana.call("revise", id=source, text="Never."), "SOURCE_CHANGED"),
        "retire": (lambda: ana.call("retire", id=source), "SOURCE_CHANGED"),
        "expire": (lambda: clock.skip(hours=2), "SOURCE_CHANGED"),
        "take the key": (
            lambda: story.remember("Never.", "rev", "acme/finance", key="payday"),
            "TARGET_CHANGED",
        ),
        "forget": (lambda: ana.call("forget", ids=[source]), "FORGOTTEN"),
    }[change]
    act()

    assert story.proposal("rev", proposal, "state staleness") == {
        "state": "STALE",
        "staleness": why,
    }
    with refused("CONFLICT", "stale"):
        story.decide(proposal)
    assert (story.inbox("rev"), story.inbox("rev", states=["STALE"])) == ([], [proposal])
    story.decide(proposal, approve=False)
    assert story.state(proposal) == "REJECTED"


def test_a_private_item_is_promoted_by_its_owner_and_discloses_only_the_proposed_text(story):
    source = story.remember("My stutter makes calls hard.", actor="ana", tags=["health"])
    for caller in ("rev", "acme", "bot", "bot for rev"):
        with refused("NOT_FOUND"):
            story.promote(source, by=caller)
    proposal = story.promote(source, PAYABLES, "bot for ana", text="Offer chat as well as calls.")

    assert story.proposal("rev", proposal, "text tags actor { id } source { text }") == {
        "text": "Offer chat as well as calls.",
        "tags": [],
        "actor": None,
        "source": None,
    }
    copy = story.decide(proposal)
    assert story.recall("rea") == ["Offer chat as well as calls."]
    assert source not in story.lineage("acme", copy)[1]
    assert source in story.lineage("ana", copy)[1]


def test_a_change_to_a_source_flags_all_that_derives_from_it(story):
    source = story.remember("Pay on Fridays.")
    middle = story.decide(story.promote(source))
    top = story.decide(story.promote(middle, "acme", "rev"), "acme")

    def flag(caller, id):
        return (story.item(caller, id, "reassessment { flag }")["reassessment"] or {}).get("flag")

    def flagged(caller):
        return ids(story.api(caller).call("flagged", "nodes { id }")["nodes"])

    assert flagged("acme") == []
    story.api("ana").call("retire", id=source)
    assert [flag(who, top) for who in ("acme", "ana", "lee")] == ["SOURCE_RETIRED"] * 2 + [None]
    assert [flagged(who) for who in ("acme", "rev", "ana")] == [[top, middle], [middle], []]
    with refused("FORBIDDEN"):
        story.api("lee").call("flagClear", id=top)
    story.api("acme").call("flagClear", id=top)
    assert flagged("acme") == [middle]
    story.api("rev").call("revise", id=middle, text="Pay weekly.")
    assert (flag("acme", middle), flag("acme", top)) == (None, "SOURCE_REVISED")


def test_forgetting_destroys_the_proposals_that_quote_an_item_but_not_its_copy(story, graph):
    secret = story.path("quokka")
    learning = story.decide(story.propose(f"A {secret}.", reason=secret), text=f"The {secret}.")
    approved = story.promote(learning, text="Some animal.", reason=secret)
    copy = story.decide(approved, note=f"From the {secret}.")
    story.promote(learning, "acme", key=secret)
    reviews = [story.review(story.run("ana"))]
    story.open("ana", "changePropose", knowledge=learning, text=f"Our {secret}.", reviews=reviews)
    assert stored(graph, secret)

    receipt = story.api("rev").call("forget", "count copies { id }", ids=[learning])

    assert receipt == {"count": 1, "copies": [{"id": copy}]}
    assert not stored(graph, secret)
    assert story.item("rev", copy, "text promotedFrom { id } reassessment { flag }") == {
        "text": "Some animal.",
        "promotedFrom": None,
        "reassessment": {"flag": "SOURCE_FORGOTTEN"},
    }
    assert story.proposal("rev", approved, "state text decidedBy { handle }") == {
        "state": "APPROVED",
        "text": None,
        "decidedBy": {"handle": "rev"},
    }


def test_a_receipt_names_no_copy_that_the_caller_may_not_read(story):
    source = story.remember("Retry twice.")
    story.decide(story.promote(source, about="AGENT"))
    assert story.api("ana").call("forget", "copies { id }", ids=[source]) == {"copies": []}


def test_deleting_an_actor_forgets_what_proposals_quoted_of_theirs(story, graph, server):
    secret = story.path("wombat")
    private = story.remember(f"I keep a {secret}.", actor="ana")
    copy = story.decide(story.promote(private, text="Pets are welcome.", reason=secret))
    story.promote(private, "acme")
    story.propose(f"Ana likes a {secret}.", actor="ana")
    story.propose(f"The bot likes a {secret}.", by="bot", actor="bot")

    story.api("acme").call("userDelete", user="ana")
    story.api("acme").call("agentDelete", agent="bot")
    server.upkeep.run_due()

    assert not stored(graph, secret)
    assert story.inbox("acme") == []
    assert story.item("rev", copy, "id") is None


def test_the_platform_takes_only_a_nameless_rewriting_from_a_tenant_that_opted_in(story):
    source = story.learn()
    with refused("POLICY_VIOLATION", "platformContribution"):
        story.promote(source, "platform", text=GENERAL)
    with refused("POLICY_VIOLATION", "promotion"):
        story.propose(scope="platform")
    story.policy(platformContribution=True)
    story.api("acme").call("userCreate", handle="zq", name="Zoë Quill")
    for text in (None, DAY_FIRST.upper(), "As at ACME's.", "Ask zoe.", "In payables, check."):
        with refused("POLICY_VIOLATION", "general terms"):
            story.promote(source, "platform", text=text)
    with refused("POLICY_VIOLATION", "general terms"):
        story.promote(source, "platform", text=GENERAL, key="acme-dates")

    # Ana cannot see that workspace, so refusing her would tell her of it. The admin is refused.
    proposal = story.promote(source, "platform", text="For claims, check the day.")
    with refused("POLICY_VIOLATION", "claims"):
        story.decide(proposal, "acme")
    story.decide(proposal, "acme", text=GENERAL)
    story.policy(PAYABLES, platformContribution=False)
    with refused("POLICY_VIOLATION", "platformContribution") as caught:
        story.decide(proposal, "operator")
    assert "acme" not in caught.value.message
    story.decide(proposal, "operator", approve=False)


def test_a_contribution_needs_both_approvals_and_shows_no_trace_of_its_origin(story):
    story.policy(platformContribution=True)
    story.world.add_user("boss", {"acme": "REVIEWER"})
    source = story.learn(key="acme-dates")
    proposal = story.promote(source, "platform", text="Quokka: check the day.", reason="Quokka.")
    assert story.proposal("operator", proposal, "id") is None
    assert proposal not in story.inbox("operator")
    with refused("NOT_FOUND"):
        story.decide(proposal, "operator")
    with refused("FORBIDDEN", "ADMIN"):
        story.decide(proposal, "boss")

    story.decide(proposal, "acme", text=GENERAL, note="Quokka.")
    assert story.proposal("ana", proposal, "state awaitsOperator") == {
        "state": "OPEN",
        "awaitsOperator": True,
    }
    assert story.recall("gus", "globex/payables") == []
    with refused("FORBIDDEN", "operator"):
        story.decide(proposal, "acme")
    assert proposal in story.inbox("operator")
    story.contributed.append(copy := story.decide(proposal, "operator"))
    assert story.recall("gus", "globex/payables") == [GENERAL]
    assert story.recall("ana") == [DAY_FIRST]

    story.api("rev").call("revise", id=source, tags=["dates"])
    everything = """key tags source metadata author { handle } promotedFrom { id }
      reassessment { flag } proposal { text originalText reason key proposer { id } source { id }
        reviews { id } decidedBy { handle } decisions { note decider { handle } } evaluations {
          checks { rule } supporting { count } newScopes { path } newReaders { id } } }"""
    outsider = story.item("gus", copy, everything)
    assert not any(outsider.values())
    assert story.lineage("gus", copy)[0] == []
    log = story.api("operator").call(
        "auditLog", "nodes { action actorId keyId targets }", filter={"target": proposal}
    )
    seen = json.dumps(
        [story.item("operator", copy, everything), story.lineage("operator", copy), log]
    )
    tenant = [story.api(who).call("viewer", "actor { id } key { id }") for who in ("ana", "acme")]
    traces = [source, "Quokka", "acme", "admin", "promotionReviews", DAY_FIRST]
    traces += [part["id"] for viewer in tenant for part in viewer.values()]
    assert "proposal.forward" in seen
    assert [trace for trace in traces if trace in seen] == []


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Ask north-star first.", "North Star"),
        ("Ask NorthStar first.", "North Star"),
        ("Ask Ｎorth\u200b Stár.", "North Star"),
        ("A star in the north.", None),
        ("Analyse the banana.", None),
        ("请问山田先生", "山田"),
    ],
)
def test_names_are_found_as_whole_words_however_they_are_spelled(text, found):
    assert first_named(text, ["Ana", "North Star", "山田", "--"]) == found
