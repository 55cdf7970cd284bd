from datetime import timedelta

import pytest

from worklore.recall import ScoreParts

OPS = "acme/ops"
STORY = "{scopes: [acme/ops, acme/sibling], users: {ana: {acme/ops: WRITER}}}"
NOISE = [
    "The canteen serves soup on Mondays.",
    "Parking permits are renewed in spring.",
    "Invoice INV-2024-00418 was paid by card.",
    "会议室在三楼，需要提前预约。",
    "経費の精算は月末までに行います。",
]


@pytest.fixture
def world(load_world):
    world = load_world(STORY)
    for number, text in enumerate(NOISE):
        world.remember(f"noise {number}", scope=OPS, text=text)
    return world


def scored(world, query, **input):
    items = world.view("ana", "items { score knowledge { id } }", OPS, query=query, **input)[
        "items"
    ]
    return {world.names([item["knowledge"]])[0]: item["score"] for item in items}


def explained(world, query, **input):
    parts = f"scoreParts {{ {' '.join(ScoreParts._fields)} }}"
    selection = f"items {{ score knowledge {{ id }} {parts} }}"
    items = world.view("ana", selection, OPS, query=query, **input)["items"]
    for item in items:
        assert sum(item["scoreParts"].values()) == pytest.approx(item["score"], abs=1e-5)
    return items


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Invoice INV-2024-00417 is disputed.", "INV-2024-00417"),
        ("发票必须在三十天内付款。", "发票什么时候付款"),
        ("請求書は三十日以内に支払います。", "請求書の支払い期限"),
        ("Alle Eingangsrechnungen werden von der Buchhaltung geprüft.", "Rechnung"),
        ("Ana cannot eat peanuts.", "food allergies"),
    ],
)
def test_a_year_old_answer_beats_fresh_notes(world, text, query):
    world.remember(
        "answer", scope="acme", text=text, confidence=0.1, observedAt="2020-01-01T00:00Z"
    )
    scores = scored(world, query)
    assert next(iter(scores)) == "answer"
    assert list(scores.values()) == sorted(scores.values(), reverse=True)


def test_a_long_text_is_found_by_any_part_of_it(world):
    filler = " ".join(
        f"Minute {n}: the committee noted the agenda and moved on." for n in range(300)
    )
    needle = "The boiler leaks when it freezes. Radiators then stay cold all winter. " * 3
    world.remember("long", scope=OPS, text=f"{filler} {needle} {filler}")
    for query in ("boiler", "a broken heating system"):
        assert world.recall("ana", at=OPS, query=query, budget=20_000, limit=1) == ["long"]


def test_what_the_caller_cannot_see_changes_no_score(world):
    query = "Was soup served in the canteen today, Ana?"
    world.remember("turn", scope=OPS, text="Ana: It was leek.", thread="lunch")
    before = scored(world, query)
    near_perfect = [
        {"text": f"Ana: Soup is served in the canteen at {n}.", "thread": "lunch"}
        for n in range(60)
    ]
    for caller, where in [
        ("acme", {"scope": world.path("acme/sibling")}),
        ("acme", {"scope": world.path(OPS), "actor": "admin"}),
        ("acme", {"scope": world.path(OPS), "about": "AGENT"}),
        ("acme", {"scope": world.path(OPS), "document": "unnamed"}),
        ("ana@TEST", {"scope": world.path(OPS)}),
    ]:
        world.api(caller).call("remember", items=[item | where for item in near_perfect])

    after = scored(world, query)

    assert list(after) == list(before)
    assert after == pytest.approx(before, abs=2e-6)


def test_a_turn_is_lifted_by_the_question_before_it(world):
    world.remember("twin", scope=OPS, text="It was Lisbon, of course.", tags=["alone"])
    world.remember("asked", scope=OPS, text="Where was the sales retreat held?", thread="chat")
    world.remember("reply", scope=OPS, text="It was Lisbon, of course.", thread="chat")
    assert list(scored(world, "sales retreat location"))[:2] == ["asked", "reply"]


def test_the_date_of_an_observation_is_searchable(world):
    for name, day in (("may", "2023-05-08"), ("june", "2023-06-08")):
        world.remember(name, scope=OPS, text="We hired a designer.", observedAt=f"{day}T12:00Z")
    assert next(iter(scored(world, "Whom did we hire in May?"))) == "may"


def test_a_relative_date_counts_from_now_or_from_as_of(world, clock):
    now = clock()
    for name, days in (("today", 0), ("yesterday", 1), ("long ago", 40)):
        observed = (now - timedelta(days)).isoformat()
        world.remember(name, scope=OPS, text="We hired a designer.", observedAt=observed)

    items = explained(world, "Whom did we hire yesterday?")[:3]
    assert world.names([item["knowledge"] for item in items]) == ["yesterday", "today", "long ago"]
    assert [item["scoreParts"]["date"] > 0 for item in items] == [True, True, False]
    tomorrow = (now + timedelta(1)).isoformat()
    assert next(iter(scored(world, "Whom did we hire yesterday?", asOf=tomorrow))) == "today"


def test_a_date_does_not_put_unrelated_notes_before_the_answer(world):
    world.remember("answer", scope=OPS, text="Ana can't eat nuts.", observedAt="2020-01-01T00:00Z")
    scores = scored(world, "Any food allergies to mind today?")
    assert scores["answer"] > max(scores[f"noise {number}"] for number in range(1, len(NOISE)))


def test_a_query_that_names_a_speaker_favours_their_turns(world):
    world.remember("by", scope=OPS, text="Mira: Jon, I adopted a dog.", thread="one")
    world.remember("to", scope=OPS, text="Jon: Mira, I adopted a dog.", thread="two")
    items = explained(world, "Which pet did Mira adopt?")[:2]
    assert world.names([item["knowledge"] for item in items]) == ["by", "to"]
    assert [item["scoreParts"]["speaker"] > 0 for item in items] == [True, False]


def test_an_english_item_is_not_outweighed_by_the_pieces_of_a_foreign_one(world):
    world.remember("german", scope=OPS, text="Der Cluster läuft mit Kubernetes und ist stabil.")
    world.remember("english", scope=OPS, text="The Kubernetes upgrade is planned for spring.")
    assert list(scored(world, "Kubernetes upgrade"))[:2] == ["english", "german"]


def test_without_a_query_confidence_recency_and_nearness_rank_alone(load_world):
    world = load_world(STORY)
    world.remember("best", scope=OPS, confidence=1)
    world.remember("doubted", scope=OPS, confidence=0.8)
    world.remember("far", scope="acme", confidence=1)
    world.remember("old", scope=OPS, confidence=1, observedAt="2001-01-01T00:00Z")
    assert world.recall("ana", at=OPS) == ["best", "doubted", "far", "old"]


def test_a_score_is_the_sum_of_its_parts(world):
    world.remember("hidden", scope="acme", key="k", text="Soup, soup and more soup.")
    world.remember("winner", scope=OPS, key="k", text="Salad only.", pinned=True)
    items = explained(world, "soup")

    assert [item["scoreParts"]["borrowed"] > 0 for item in items] == [True] + [False] * 5
    assert [item["scoreParts"]["keyword"] > 0 for item in items] == [False, True] + [False] * 4


def test_recall_is_one_statement_when_nothing_changed(world, statements):
    selection = "prompt used items { knowledge { text status scope { path } } overrides { id } }"
    world.view("ana", selection, OPS, query="soup")
    statements.clear()
    world.view("ana", selection, OPS, query="parking")
    assert statements == ["access/identify"]
