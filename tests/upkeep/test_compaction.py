from contextlib import contextmanager

from tests.support.api import refused
from tests.upkeep.story import CLAIMS, PAYABLES, ids

TURNS = [
    "Initech invoices arrive on the 5th of each month.",
    "Initech invoices are never paid before approval.",
    "Initech invoices go to the Leeds office.",
]


def talk(story, **item):
    return [story.remember(text, thread="initech", **item) for text in TURNS]


def compact(story, by="ana", **input):
    return story.open(by, "compactionPropose", **input)


@contextmanager
def answering(server, answer):
    class Model:
        def complete(self, _instructions, prompt):
            prompts.append(prompt)
            return answer

    prompts = []
    object.__setattr__(server.services, "chat", Model())
    try:
        yield prompts
    finally:
        object.__setattr__(server.services, "chat", None)


def test_a_thread_is_folded_once_approved_and_can_be_unfolded(story):
    turns = talk(story, tags=["initech"])
    proposal = compact(story, scope=story.path(PAYABLES), thread="initech")
    assert compact(story, items=turns[::-1]) == proposal
    shown = story.proposal("rev", proposal, "kind folds { id } citations { text sources { id } }")
    assert (shown["kind"], ids(shown["folds"])) == ("COMPACTION", turns)
    assert [(one["text"], *ids(one["sources"])) for one in shown["citations"]] == [
        *zip(TURNS, turns, strict=True)
    ]
    assert sorted(story.recall("ana")) == sorted(TURNS)
    with refused("FORBIDDEN"):
        story.decide(proposal, "ana")

    summary = story.decide(proposal)
    assert story.recall("ana") == ["\n".join(TURNS)]
    found = story.item("rea", summary, "tags summarizes { id }")
    assert (found["tags"], ids(found["summarizes"])) == (["initech"], turns)
    assert story.queue() == {}
    assert story.audited("knowledge.retire") == [turns]
    back, _ = story.lineage("rev", summary)
    assert {(proposal, "PRODUCED", summary), (summary, "SUMMARIZES", turns[1])} <= set(back)
    assert (summary, "SUMMARIZES", turns[0]) in story.lineage("rea", turns[0], "FORWARD")[0]

    with refused("FORBIDDEN", "REVIEWER"):
        story.api("ana").call("compactionUndo", summary=summary)
    for restored in (turns, []):
        undone = story.api("rev").call("compactionUndo", "restored { id }", summary=summary)
        assert ids(undone["restored"]) == restored
    assert sorted(story.recall("ana")) == sorted(TURNS)


def test_a_private_compaction_is_its_owners_alone(story):
    turns = talk(story, by="bot for ana", scope=None)
    proposal = compact(story, "bot for ana", items=turns)
    for caller in story.world.facts.callers():
        owner = caller in ("ana", "bot for ana")
        assert (story.proposal(caller, proposal, "id") is not None) == owner, caller
        assert story.inbox(caller) == [proposal] * owner, caller
    with refused("NOT_FOUND"):
        story.decide(proposal, "acme")
    with refused("NOT_FOUND"):
        compact(story, "acme", items=turns)

    summary = story.decide(proposal, "ana")
    assert story.item("ana", summary, "private") == {"private": True}
    assert (proposal, "PRODUCED", summary) in story.lineage("ana", summary)[0]
    assert story.audited("proposal.create") == story.audited("proposal.approve") == []
    story.api("ana").call("compactionUndo", summary=summary)
    assert sorted(story.recall("ana")) == sorted(TURNS)


def test_it_is_stale_once_a_source_changes(story):
    turns = talk(story)
    revised, retired = compact(story, items=turns[:2]), compact(story, items=turns[1:])
    batch = [{"proposal": one, "approve": True} for one in (revised, retired)]
    with refused("CONFLICT", "earlier approval"):
        story.api("rev").call("proposalDecideBatch", decisions=batch)
    story.api("ana").call("revise", id=turns[0], text="They arrive on the 6th.")
    assert (story.state(revised), story.state(retired)) == ("STALE", "OPEN")
    story.api("ana").call("retire", id=turns[2])
    with refused("CONFLICT", "stale"):
        story.decide(retired)


def test_forgetting_a_source_destroys_proposed_text_and_flags_the_summary(story):
    turns = talk(story)
    waiting, approved = compact(story, items=turns[:2]), compact(story, items=turns)
    summary = story.decide(approved)
    receipt = story.api("ana").call("forget", "copies { id }", ids=turns[:1])
    assert ids(receipt["copies"]) == [summary]
    for proposal in (waiting, approved):
        found = story.proposal("rev", proposal, "text citations { text }")
        assert found == {"text": None, "citations": []}
    assert story.queue() == {summary: ["SOURCE_CHANGED"]}
    undone = story.api("rev").call("compactionUndo", "restored { id }", summary=summary)
    assert ids(undone["restored"]) == turns[1:]


def test_a_summary_keeps_its_budget_and_outlives_no_source(story, clock):
    turns = [*talk(story), story.remember("Initech is closed.", expiresAt=clock.after(days=1))]
    proposal = compact(story, items=turns, budget=14)
    found = story.proposal("ana", proposal, "text omittedSentences")
    assert len(found["text"].splitlines()) + found["omittedSentences"] == 4
    assert found["omittedSentences"] >= 2
    summary = story.decide(proposal)
    clock.skip(days=2)
    assert story.status(summary) == "EXPIRED"


def test_a_configured_model_writes_it_and_what_it_writes_is_screened(story, server):
    turns = talk(story)
    answer = "Initech bills on the 5th, to Leeds. [1][3]\nIt owes 900. [2]"
    with answering(server, answer) as prompts:
        with refused("FORBIDDEN"):
            compact(story, "rea", items=turns)
        proposal = compact(story, items=turns)
        assert compact(story, items=turns) == proposal
    assert len(prompts) == 1
    (cited,) = story.proposal("rev", proposal, "citations { text sources { id } }")["citations"]
    assert (cited["text"], ids(cited["sources"])) == (answer.partition(" [")[0], turns[::2])

    story.policy(dlp={"emails": "BLOCK"})
    with answering(server, "Write to pay@example.com. [1]"), refused("POLICY_VIOLATION"):
        compact(story, items=turns[:2])


def test_what_a_summary_could_not_stand_in_for_is_refused(story):
    plain, hidden = story.remember("Plain."), story.remember("Hidden.")
    others = {
        "pinned": story.remember("Pinned.", pinned=True),
        "hides others": story.remember("Keyed.", key="k", overrides=[hidden]),
        "overrides it": hidden,
        "only memories": story.remember("A skill.", "rev", kind="SKILL"),
        "differs": story.remember("Mine.", actor="ana"),
        "at least two": plain,
    }
    for saying, other in others.items():
        with refused("INVALID_INPUT", saying):
            compact(story, items=[plain, other])
    with refused("INVALID_INPUT", "either"):
        compact(story, thread="initech")
    with refused("NOT_FOUND"):
        compact(story, scope=story.path(PAYABLES), thread="initech")
    with refused("INVALID_INPUT", "no summary"):
        story.api("rev").call("compactionUndo", summary=plain)


def test_candidates_are_quiet_threads_and_clusters_that_the_caller_curates(story, clock):
    thread, private = talk(story), talk(story, actor="ana")
    claims = [f"Water damage claims need {what}." for what in ("photos", "pictures", "a photo")]
    cluster = [story.remember(text, "rev", CLAIMS) for text in claims]
    story.remember("Lunch is at noon.", "rev", CLAIMS)

    def found(caller):
        page = story.api(caller).call("compactionCandidates", "nodes { thread items { id } }")
        return [(one["thread"], ids(one["items"])) for one in page["nodes"]]

    assert found("rev") == [(None, cluster)]
    clock.skip(days=31)
    assert found("rev") == found("aud") == [("initech", thread), (None, cluster)]
    assert found("ana") == [("initech", private)]
    assert found("rea") == found("gus") == found("rev@TEST") == []
