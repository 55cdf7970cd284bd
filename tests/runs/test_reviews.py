from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.runs.stories import PAYABLES, record, review
from tests.support.api import refused
from worklore.knowledge.outcomes import BOUND, Voice, outcome_of
from worklore.runs.corrections import corrected_fields

START = 0.7


def confidence(world, name, caller="acme"):
    return world.api(caller).node(world.ids[name], "Knowledge", "confidence")["confidence"]


def test_who_may_review(load_world):
    world = load_world("company")
    world.grant("bot", "acme/finance", "REVIEWER")
    run = record(world, "bot for ana")

    for caller in ("bot", "bot for ana"):
        with refused("FORBIDDEN", "its own run"):
            review(world, caller, run)
    for caller in ("ana", "aud"):
        with refused("FORBIDDEN", "REVIEWER"):
            review(world, caller, run)
    for caller in ("rea", "lee", "gus", "rev@TEST", "operator"):
        with refused("NOT_FOUND", "No such run"):
            review(world, caller, run)
    with refused("INVALID_INPUT", "correction"):
        review(world, "rev", run, "CONFIRMED", correction={"a": 1})
    assert world.api("rev").node(run, "Run", "verdict") == {"verdict": None}
    assert review(world, "bot", record(world, "sharer"))


def test_a_reviewers_latest_review_stands_and_the_gravest_is_the_verdict(load_world):
    world = load_world("company")
    run = record(world, "bot", output={"date": "03-04", "total": 1})
    fix = {"correction": {"date": "04-03", "total": 1}, "note": "Day first."}
    world.api("rev")
    with ThreadPoolExecutor(6) as pool:
        assert (
            len(set(pool.map(lambda _: review(world, "rev", run, "CORRECTED", **fix), range(6))))
            == 1
        )
    review(world, "dee", run)
    assert world.api("bot").node(run, "Run", "verdict") == {"verdict": "CORRECTED"}

    review(world, "rev", run)

    fields = "superseded correctedFields correction note"
    found = world.api("bot").node(
        run, "Run", f"verdict reviews {{ totalCount nodes {{ {fields} }} }}"
    )
    assert (found["verdict"], found["reviews"]["totalCount"]) == ("CONFIRMED", 3)
    assert found["reviews"]["nodes"][-1] == fix | {"superseded": True, "correctedFields": ["date"]}


def test_reviews_move_confidence_and_repetition_counts_once(load_world):
    world = load_world("company")
    world.remember("fact", scope="acme")
    assert world.recall("bot") == ["fact"]  # now an index holds it
    first, second, third = (record(world, "bot", used=["fact"]) for _ in range(3))

    review(world, "rev", first)
    once = confidence(world, "fact")
    review(world, "rev", first, note="Again.")
    review(world, "rev", second)
    assert START < once == confidence(world, "fact")
    served = world.view("bot", "items { knowledge { confidence } }")["items"]
    assert served == [{"knowledge": {"confidence": once}}]

    review(world, "dee", third)
    assert confidence(world, "fact") > once
    for reviewer, run in (("rev", first), ("rev", second), ("dee", third)):
        review(world, reviewer, run, "REJECTED")
    assert confidence(world, "fact") == pytest.approx(START - BOUND / 2)


def test_reviewers_at_once_are_all_counted(load_world):
    world = load_world("company")
    world.remember("fact", scope="acme")
    work = [(who, record(world, "bot", used=["fact"])) for who in ("rev", "dee", "acme") * 3]
    for who, _ in work:
        world.api(who)
    with ThreadPoolExecutor(9) as pool:
        list(pool.map(lambda job: review(world, *job), work))
    assert confidence(world, "fact") == pytest.approx(START + BOUND * 3 / 5)


def test_new_text_starts_afresh_and_new_tags_do_not(load_world):
    world = load_world("company")
    world.remember("fact", scope="acme")
    run, late = (record(world, "bot", used=["fact"]) for _ in range(2))

    world.api("acme").call("revise", id=world.ids["fact"], tags=["kept"])
    review(world, "rev", run, "REJECTED")
    assert confidence(world, "fact") < START

    world.api("acme").call("revise", id=world.ids["fact"], text="Something else.")
    review(world, "dee", late, "REJECTED")
    assert confidence(world, "fact") == START

    review(world, "rev", record(world, "bot", used=world.view("bot", "used")["used"]))
    assert confidence(world, "fact") == pytest.approx(START + BOUND / 3)


def test_a_review_moves_neither_the_platforms_items_nor_anothers_private_ones(load_world):
    world = load_world("company")
    world.remember("common", scope="platform")
    world.remember("mine", by="bot for ana")
    world.remember("local", scope=PAYABLES)
    run = record(world, "bot for ana", used=["common", "mine", "local"])

    review(world, "rev", run, "REJECTED")

    assert confidence(world, "common", "gus") == confidence(world, "mine", "ana") == START
    assert confidence(world, "local") < START
    world.forget("acme", "local")
    assert review(world, "dee", run)


def test_no_number_of_reviewers_passes_the_bound():
    crowd = [Voice(reviewer=str(n), contrary=n + 1) for n in range(5_000)]
    assert -BOUND < outcome_of(crowd) < -0.99 * BOUND


@pytest.mark.parametrize(
    ("output", "correction", "fields"),
    [
        ('{"a":1,"b":{"c":2,"d":3}}', '{"b":{"c":9,"d":3}}', ("b.c",)),
        ('{"l":[{"n":1},{"n":2}]}', '{"l":[{"n":5},{"n":6}]}', ("l[].n",)),
        ('{"l":[1]}', '{"l":[1,2]}', ("l",)),
        ('{"a":1,"b":1}', '{"a":true,"b":1.0,"c":null}', ("a", "c")),
        (None, '{"a":{"b":1}}', ("a.b",)),
        ('"text"', '"other text"', ()),
    ],
)
def test_the_fields_that_a_correction_changes(output, correction, fields):
    assert corrected_fields(output, correction) == fields
