from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.gate.story import CLAIMS, DAY_FIRST, PAYABLES, ids
from tests.support.api import Refused, refused

EVIDENCE = "{ count reviewers workspaces reviews { id } }"


def test_a_correction_becomes_a_learning_only_when_another_approves(story):
    review = story.review(story.run("bot"))
    proposal = story.propose(by="bot", reviews=[review], key="dates")
    assert story.recall("bot") == []
    assert story.propose(by="bot", reviews=[review], key="dates") == proposal  # a retry

    learning = story.decide(proposal, text="Read this supplier's dates day first.", note="Tidied.")

    assert story.recall("bot") == ["Read this supplier's dates day first."]
    selection = """kind key unreviewed proposal { state originalText reviews { id }
      decidedBy { handle } decisions { note edited selfApproved } evaluations { id } }"""
    found = story.item("bot", learning, selection)
    assert len(found["proposal"].pop("evaluations")) == 2
    assert found == {
        "kind": "LEARNING",
        "key": "dates",
        "unreviewed": False,
        "proposal": {
            "state": "APPROVED",
            "originalText": DAY_FIRST,
            "reviews": [{"id": review}],
            "decidedBy": {"handle": "rev"},
            "decisions": [{"note": "Tidied.", "edited": True, "selfApproved": False}],
        },
    }
    assert story.item("rea", learning, "proposal { id }") == {"proposal": None}
    log = story.api("aud").call("auditLog", "nodes { action targets }", first=5)["nodes"]
    assert [entry["action"] for entry in log if entry["targets"][:1] == [proposal]] == [
        "proposal.approve",
        "proposal.create",
    ]


def test_a_proposal_short_of_its_evidence_is_refused_and_repetition_adds_none(story):
    with refused("POLICY_VIOLATION", "learningReviews"):
        story.propose(reviews=[])
    with refused("NOT_FOUND", "reviews[0]"):
        story.propose(reviews=[story.review(story.run("bot"))])  # not Ana's run
    early = story.propose("Proposed under the old policy.")

    story.policy(learningReviews=2, learningReviewers=2)
    run = story.run("ana")
    first, second = story.review(run), story.review(run, "REJECTED")
    with refused("CONFLICT", "again"):
        story.propose(reviews=[first, second])
    with refused("POLICY_VIOLATION", "learningReviews"):
        story.propose(reviews=[second, second])
    with refused("POLICY_VIOLATION", "learningReviewers"):
        story.propose(reviews=[second, story.review(story.run("ana"))])
    with refused("POLICY_VIOLATION", "learningReviews"):
        story.decide(early)
    assert story.inbox("rev") == [early]
    assert story.learn(reviews=[second, story.review(run, by="dee")])


def test_who_may_propose_and_decide(story):
    story.world.add_agent(
        "judge", PAYABLES, {PAYABLES: "REVIEWER"}, actsForUsers=True, writeScopes=["WORKSPACE"]
    )
    for caller in ("rea", "aud"):
        with refused("FORBIDDEN", "WRITER"):
            story.propose(by=caller, reviews=[])
    assert story.propose(
        "For a reader.", by="bot for rea", reviews=[story.review(story.run("bot for rea"))]
    )
    own, for_rev, agents = (story.propose(by=by) for by in ("rev", "bot for rev", "judge"))
    for caller, proposal in [("rev", own), ("rev", for_rev), ("judge for rev", own)]:
        with refused("FORBIDDEN", "selfApproval"):
            story.decide(proposal, caller)
    with refused("FORBIDDEN", "REVIEWER"):
        story.decide(own, "aud")
    for caller in ("ana", "lee", "gus", "operator", "dee@TEST"):
        with refused("NOT_FOUND"):
            story.decide(own, caller)

    story.policy(selfApproval=True)
    with refused("FORBIDDEN", "selfApproval"):
        story.decide(agents, "judge")
    story.decide(own, "rev")
    assert story.proposal("aud", own, "decisions { selfApproved }") == {
        "decisions": [{"selfApproved": True}]
    }
    assert story.decide(story.propose("Totals include tax."), "judge")


def test_a_closed_proposal_stays_closed(story):
    rejected, withdrawn = story.propose("One."), story.propose("Two.")
    with refused("INVALID_INPUT", "text"):
        story.decide(rejected, approve=False, text="Other.")
    story.decide(rejected, approve=False)
    with refused("FORBIDDEN", "proposer"):
        story.api("rev").call("proposalWithdraw", proposal=withdrawn)
    story.api("ana").call("proposalWithdraw", proposal=withdrawn)

    for proposal, state in [(rejected, "REJECTED"), (withdrawn, "WITHDRAWN")]:
        with refused("CONFLICT", state.lower()):
            story.decide(proposal)
        with refused("CONFLICT", state.lower()):
            story.api("ana").call("proposalWithdraw", proposal=proposal)
        assert story.inbox("rev", states=[state]) == [proposal]
    assert story.recall("ana") == []


@pytest.mark.parametrize("rivals", [False, True], ids=["one proposal", "rivals for one key"])
def test_concurrent_decisions_give_one_outcome(story, rivals):
    proposals = [story.propose(f"Rule {n}.", key="rule") for n in range(6 if rivals else 1)]
    deciders = ["rev", "dee", "acme"]
    for caller in deciders:
        story.api(caller)

    def decide(n):
        try:
            story.decide(proposals[n % len(proposals)], deciders[n % 3], rivals or n % 2 == 0)
        except Refused as refusal:
            return refusal.code
        return "DECIDED"

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(decide, range(6))) == ["CONFLICT"] * 5 + ["DECIDED"]
    found = [story.proposal("rev", id, "state decisions { id }") for id in proposals]
    assert sum(len(one["decisions"]) for one in found) == 1
    assert len(story.recall("ana")) == sum(one["state"] == "APPROVED" for one in found)


def test_a_batch_is_decided_whole_or_not_at_all(story):
    one, rival = story.propose("One.", key="k"), story.propose("Rival.", key="k")
    two = story.propose("Two.")

    def batch(*decisions):
        sent = [{"proposal": id, "approve": approve} for id, approve in decisions]
        answer = story.api("rev").call("proposalDecideBatch", "proposals { state }", decisions=sent)
        return [proposal["state"] for proposal in answer["proposals"]]

    with refused("CONFLICT", "decisions[2]"):
        batch((two, True), (one, True), (rival, True))
    with refused("INVALID_INPUT", "twice"):
        batch((two, True), (two, False))
    with refused("NOT_FOUND", "decisions[1].proposal"):
        batch((two, True), ("proposal_" + "0" * 32, True))
    with refused("LIMIT_EXCEEDED"):
        batch(*[(two, True)] * 101)
    assert story.inbox("rev") == [two, rival, one]

    assert batch((one, True), (rival, False), (two, True)) == ["APPROVED", "REJECTED", "APPROVED"]
    assert sorted(story.recall("ana")) == ["One.", "Two."]


def test_a_learning_changes_only_through_the_gate(story):
    learning = story.learn(key="dates")
    with refused("INVALID_INPUT", "proposal"):
        story.api("rev").call("revise", id=learning, text="Month first.")
    with refused("POLICY_VIOLATION", "learningReviews"):
        story.open("ana", "changePropose", knowledge=learning, text="Month first.")
    wrong = story.review(story.run("ana", using=[learning]))
    right = story.review(story.run("bot", using=[learning]), "CONFIRMED")
    change = story.open(
        "ana", "changePropose", knowledge=learning, text="Month first.", reviews=[wrong]
    )
    by_key = story.propose("Year first.", key="dates")
    assert story.recall("ana") == [DAY_FIRST]
    contrary = story.proposal("rev", change, "evaluation { contrary { reviews { id } } }")
    assert ids(contrary["evaluation"]["contrary"]["reviews"]) == [right]

    assert story.decide(change) == learning
    assert story.item("ana", learning, "version text") == {"version": 2, "text": "Month first."}
    assert story.proposal("ana", by_key, "kind state staleness replaces { number }") == {
        "kind": "CHANGE",
        "state": "STALE",
        "staleness": "TARGET_CHANGED",
        "replaces": {"number": 1},
    }


def test_a_learning_about_one_user_stays_theirs(story):
    with refused("FORBIDDEN", "private"):
        story.propose(by="rev", actor="ana")
    proposal = story.propose("Ana wants totals first.", by="bot for ana", actor="ana")
    assert story.inbox("bot for rev", mine=True) == story.inbox("bot") == []
    with refused("FORBIDDEN", "owner"):
        story.decide(proposal, text="Ana wants nothing.")

    assert story.decide(proposal) is None
    assert (story.recall("ana"), story.recall("rev")) == (["Ana wants totals first."], [])
    learning = story.proposal("ana", proposal, "result { id }")["result"]["id"]
    story.api("ana").call("forget", ids=[learning])
    assert story.proposal("rev", proposal, "text") == {"text": None}


def test_an_evaluation_shows_each_reader_only_what_it_may_read(story):
    source = story.remember("Invoices pass three checks.", key="checks")
    same = story.remember("invoices pass three checks", "acme", "acme")
    keyed = story.remember("Nothing is inspected.", "acme", "acme/finance", key="checks")
    clashing = story.remember("Invoices pass two checks.", "acme", "acme/finance")
    story.remember("The canteen closes at noon.", "acme", "acme/finance")
    hers = story.review(story.run("ana", using=[source]), "CONFIRMED")
    hidden = story.review(story.run("bot", using=[source]), "CONFIRMED", by="dee")
    against = story.review(story.run("bot", using=[source]), "REJECTED")
    proposal = story.promote(source)

    def seen_by(caller):
        selection = f"""evaluation {{ supporting {EVIDENCE} contrary {EVIDENCE} duplicates {{ id }}
          conflicts {{ id }} checks {{ rule required passed }}
          newScopes {{ path }} newReaders {{ handle }} }}"""
        found = story.proposal(caller, proposal, selection)["evaluation"]
        found["newScopes"] = {story.world.plain(scope["path"]) for scope in found["newScopes"]}
        return found

    story.world.add_user("cleo", {CLAIMS: "READER"})
    mine, theirs = seen_by("ana"), seen_by("rev")
    assert mine["supporting"] == {
        "count": 1,
        "reviewers": 1,
        "workspaces": 1,
        "reviews": [{"id": hers}],
    }
    assert mine["contrary"]["count"] == 0
    assert mine["newScopes"] == {"acme/finance", "acme/finance/ap"}
    assert set(ids(theirs["supporting"]["reviews"])) == {hers, hidden}
    assert theirs["supporting"]["reviewers"] == 2
    assert ids(theirs["contrary"]["reviews"]) == [against]
    assert (ids(theirs["duplicates"]), ids(theirs["conflicts"])) == ([same], [keyed, clashing])
    assert theirs["newScopes"] == mine["newScopes"] | {CLAIMS}
    assert {"rule": "promotionReviews", "required": 0, "passed": True} in theirs["checks"]

    story.decide(proposal)  # which evaluates it again, now that Cleo has joined
    assert seen_by("dee")["newReaders"] == [{"handle": "cleo"}]
    assert seen_by("rev")["newReaders"] == []


def test_the_inbox_is_filtered_paged_and_as_cheap_for_many_as_for_few(story, statements):
    review = story.review(story.run("ana"))
    learnings = [story.propose(f"Lesson {n}.", reviews=[review]) for n in range(7)]
    source = story.remember("Pay on Fridays.")
    wide, stale = story.promote(source, "acme"), story.promote(story.remember("Old.", key="k"))
    story.remember("New.", key="k")
    newest = learnings[::-1]

    assert story.inbox("ana") == story.inbox("aud") == [wide, *newest]
    assert story.inbox("rev") == story.inbox("acme", scope=story.path("acme/finance")) == newest
    assert story.inbox("acme", kinds=["PROMOTION"], states=["OPEN", "STALE"]) == [stale, wide]
    assert story.inbox("ana", mine=False) == story.inbox("rev", mine=True) == []
    with refused("NOT_FOUND"):
        story.inbox("lee", scope=story.path(PAYABLES))
    paged, after = [], None
    for more in (True, True, True, False):
        selection = "nodes { id } totalCount pageInfo { hasNextPage endCursor }"
        page = story.api("rev").call("inbox", selection, first=2, after=after)
        assert (page["totalCount"], page["pageInfo"]["hasNextPage"]) == (7, more)
        paged, after = paged + ids(page["nodes"]), page["pageInfo"]["endCursor"]
    assert paged == newest

    def cost(first):
        statements.clear()
        selection = """nodes { scope { path } proposer { handle } reviews { id }
          evaluation { supporting { count } } }"""
        story.api("rev").call("inbox", selection, first=first, filter={"states": ["OPEN", "STALE"]})
        return statements.count("proposals/proposals"), statements.count("proposals/evaluations")

    assert cost(2) == cost(8) == (2, 1)
