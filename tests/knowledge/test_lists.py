import pytest

from tests.support.api import refused

STORY = """
scopes: [acme/ops]
knowledge:
  a: {scope: acme/ops, tags: [x, y], metadata: {n: 1, to: {city: Oslo}, due: '2026-03-01'},
      observedAt: '2020-01-01T00:00:00Z'}
  b: {scope: acme/ops, tags: [x], metadata: {n: 2.5, due: '2026-11-01'}, kind: SKILL, key: k}
  c: {scope: acme/ops, metadata: {n: '2'}, about: USER, observedAt: '2020-01-01T01:00:00+02:00'}
  d: {scope: acme/ops, metadata: {n: true}, thread: t}
"""
FILTERS = [
    ({}, "dcba"),
    ({"kinds": ["SKILL"]}, "b"),
    ({"about": ["USER"]}, "c"),
    ({"key": "k"}, "b"),
    ({"thread": "t"}, "d"),
    ({"tags": ["x"]}, "ba"),
    ({"tags": ["x", "y"]}, "a"),
    ({"metadata": [{"path": "n", "equals": 1.0}]}, "a"),
    ({"metadata": [{"path": "n", "equals": True}]}, "d"),
    ({"metadata": [{"path": "n", "gt": 1, "lte": 2.5}]}, "b"),
    ({"metadata": [{"path": ["to", "city"], "equals": "Oslo"}]}, "a"),
    ({"metadata": [{"path": "due", "gte": "2026-06"}, {"path": "n", "lt": 9}]}, "b"),
    ({"observed": {"before": "2020-01-01T00:00:00Z"}}, "c"),
    ({"observed": {"since": "2020-01-01T00:00:00Z"}, "kinds": ["MEMORY"]}, "da"),
    ({"created": {"before": "2021-01-01T00:00:00Z"}}, ""),
    ({"updated": {"since": "2021-01-01T00:00:00Z"}}, "dcba"),
]


def test_lists_and_recall_take_the_same_filters(load_world):
    world = load_world(STORY)
    for filter, expected in FILTERS:
        assert world.listed("acme", "acme/ops", filter) == list(expected), filter
        assert set(world.recall("acme", at="acme/ops", filter=filter)) == set(expected), filter


@pytest.mark.parametrize(
    "filter",
    [
        {"colour": "red"},
        {"kinds": []},
        {"metadata": [{"path": "n"}]},
        {"metadata": [{"path": "n", "gt": []}]},
    ],
    ids=str,
)
def test_a_filter_that_is_not_understood_is_an_error(load_world, filter):
    world = load_world("scopes: [acme/ops]")
    with refused("INVALID_INPUT"):
        world.listed("acme", "acme/ops", filter)
    with refused("INVALID_INPUT"):
        world.recall("acme", at="acme/ops", filter=filter)


def test_a_filter_brings_back_no_loser_and_removes_no_guideline(load_world):
    world = load_world("invoice_checks")
    world.api("acme").call("revise", id=world.ids["two"], tags=["old"])
    world.remember("rule", scope="acme", kind="GUIDELINE")

    selection = "items { score } guidelines { id } omitted { reason count }"
    view = world.view("ana", selection, "acme/payables", filter={"tags": ["old"]})

    assert view["items"] == []
    assert world.names(view["guidelines"]) == ["rule"]
    assert view["omitted"] == [
        {"reason": "OVERRIDDEN", "count": 1},
        {"reason": "FILTER", "count": 1},
    ]


def test_pages_hold_each_item_once_while_others_are_written(load_world):
    world = load_world(STORY)
    query = """query($path: String!, $after: String) { scope(path: $path) {
      knowledge(first: 3, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } } } }"""

    def page(after):
        found = world.api("acme").query(query, path=world.path("acme/ops"), after=after)
        return found["scope"]["knowledge"]

    first = page(None)
    world.remember("e", scope="acme/ops")
    world.forget("acme", "b")
    second = page(first["pageInfo"]["endCursor"])

    assert world.names(first["nodes"] + second["nodes"]) == list("dcba")
    assert [one["pageInfo"]["hasNextPage"] for one in (first, second)] == [True, False]
    with refused("INVALID_INPUT", "after"):
        page("nonsense")
