import pytest

from benchmarks import screening
from tests.support.api import refused
from tests.support.data import DATA, needs_data
from tests.upkeep.story import CLAIMS, PAYABLES, ids
from worklore.gate.upkeep import redundancy

PLAIN, LOOSE = "Send the invoice to the ledger team.", "please send invoice to ledger team"


def test_a_repeat_is_retired_and_once_restored_stays(story):
    older, newer = story.remember(PLAIN), story.remember(LOOSE)
    assert story.consolidate() == (1, 0)
    assert story.item("ana", older, "retiredReason") == {"retiredReason": f"Duplicate of {newer}."}
    assert story.recall("ana") == [LOOSE]
    assert story.audited("knowledge.consolidate") == [[older]]

    story.api("ana").call("restore", id=older)
    assert story.consolidate() == (0, 0)
    assert sorted(story.recall("ana")) == [PLAIN, LOOSE]


def test_nothing_is_retired_for_an_item_in_another_place(story):
    above = story.remember(PLAIN, "rev", "acme/finance")
    here, beside = story.remember(PLAIN), story.remember(PLAIN, "rev", CLAIMS)
    story.remember(PLAIN, "ana@TEST")
    story.remember(PLAIN, document="a.pdf")
    assert story.consolidate() == (0, 2)
    assert story.queue() == {item: [("DUPLICATE", above)] for item in (here, beside)}


def test_the_twin_that_has_more_stays(story, clock):
    extras = [
        {"key": "route"},
        {"tags": ["ledger"]},
        {"metadata": {"ticket": 7}},
        {"pinned": True},
        {"source": "handbook"},
        {"thread": "chat"},
        {"confidence": 0.9},
        {"observedAt": clock.after(days=-1)},
        {"overrides": [story.remember("Keep it.", "rev", "acme/finance")]},
    ]
    lessers = [{"expiresAt": clock.after(days=1)}, {"validFrom": clock.after(days=1)}]
    pairs = [(extra, {}) for extra in extras] + [({}, less) for less in lessers]
    fuller = []
    for number, (more, less) in enumerate(pairs):
        fuller.append(story.remember(f"Use the tray {number}.", **more))
        story.remember(f"use tray {number}", **less)
    assert story.consolidate()[0] == len(pairs)
    assert {story.status(item) for item in fuller} == {"ACTIVE"}


@pytest.mark.parametrize(
    "field, values",
    [("source", ("a.pdf", "b.pdf")), ("key", "ab"), ("tags", (["a"], ["b"])), ("thread", "aa")],
)
def test_twins_that_each_have_something_of_their_own_are_only_suggested(story, field, values):
    older = story.remember(PLAIN, **{field: values[0]})
    newer = story.remember(LOOSE, **{field: values[1]})
    assert story.consolidate() == (0, 1)
    assert story.queue() == {newer: [("DUPLICATE", older)]}


def test_what_others_point_at_is_neither_retired_nor_relied_on(story):
    promoted, repeat = story.remember(PLAIN), story.remember(LOOSE)
    story.decide(story.promote(promoted))
    hidden = story.remember("Pay on Fridays.", tags=["pay"])
    story.remember("Settle at the month's end.", overrides=[hidden])
    story.remember("pay on fridays")
    assert story.consolidate()[0] == 1
    assert story.status(repeat) == "RETIRED"


def test_a_suspected_conflict_waits_until_it_is_settled_or_dismissed(story):
    two = story.remember("Invoices pass two checks.", "rev", "acme/finance")
    three = story.remember("Invoices pass three checks.")
    assert story.consolidate() == (0, 1)
    assert story.queue() == {three: [("CONTRADICTED", two)]}

    story.confirm(three)
    assert (story.consolidate(), story.queue()) == ((0, 0), {})
    story.api("rev").call("revise", id=two, text="Invoices pass four checks.")
    assert story.consolidate() == (0, 1)
    assert story.queue() == {three: [("CONTRADICTED", two)]}

    story.api("rev").call("conflictConfirm", winner=three, loser=two)
    assert (story.queue(), story.consolidate()) == ({}, (0, 0))


def test_only_an_owner_consolidates_private_items(story):
    for text in (PLAIN, LOOSE):
        story.remember(text, actor="ana")
    assert story.consolidate("acme", "acme") == (0, 0)
    with refused("FORBIDDEN", "REVIEWER"):
        story.consolidate("rea", PAYABLES)
    with refused("FORBIDDEN"):
        story.consolidate("aud")
    with refused("NOT_FOUND"):
        story.consolidate("gus")
    shared = [story.remember(text) for text in ("Pay Lee.", "pay lee")]
    assert story.consolidate("ana", PAYABLES) == (1, 0)
    assert {story.status(item) for item in shared} == {"ACTIVE"}
    assert story.audited("knowledge.consolidate") == []


def test_only_an_admin_retires_a_guideline(story):
    for text in ("Never guess a total.", "never guess the total"):
        story.remember(text, "dee", kind="GUIDELINE")
    assert story.consolidate("rev") == (0, 1)
    assert story.consolidate("dee") == (1, 0)


def test_an_item_that_changes_meanwhile_is_left_alone(story, monkeypatch):
    older, newer = story.remember(PLAIN), story.remember(LOOSE)
    redundant = redundancy.redundant

    def overtaken(*arguments):
        story.api("ana").call("revise", id=newer, text="Lunch is at noon.")  # so no lock is held
        return redundant(*arguments)

    monkeypatch.setattr(redundancy, "redundant", overtaken)
    assert story.consolidate() == (0, 0)
    assert story.status(older) == "ACTIVE"


def test_the_schedule_follows_policy_and_spares_private_items(story, server, clock):
    def repeat(text, by="ana", scope=PAYABLES, **item):
        older, _ = (story.remember(one, by, scope, **item) for one in (text, text.lower()))
        return older

    def round():
        server.upkeep.run_schedule("knowledge.consolidate")

    shared, private = repeat(PLAIN), repeat(PLAIN, actor="ana")
    elsewhere = repeat(PLAIN, "lee", "acme/legal")
    story.policy("acme/finance", consolidationDays=7)
    round()
    assert story.status(shared) == "RETIRED"
    assert story.status(private, "ana") == story.status(elsewhere, "lee") == "ACTIVE"
    assert story.audited("knowledge.consolidate") == [[shared]]

    later = repeat("Pay Lee.")
    round()
    assert story.status(later) == "ACTIVE"
    clock.skip(days=7)
    round()
    assert story.status(later) == "RETIRED"


@needs_data
@pytest.mark.parametrize("pairs", [screening.paws_differing, screening.semantoneg])
def test_public_pairs_that_differ_in_meaning_both_stay(story, pairs):
    scope = story.path(PAYABLES)
    items = [
        {"text": text, "scope": scope, "document": str(number)}
        for number, pair in enumerate(pairs(DATA)[::40][:50])
        for text in pair
    ]
    stored = story.api("ana").call("remember", "items { id }", items=items)["items"]
    assert len(set(ids(stored))) == 100
    assert story.consolidate()[0] == 0
