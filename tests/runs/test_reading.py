from tests.runs.stories import PAYABLES, listed, record, review
from tests.support.api import refused

RUNS = {
    "own": ("bot", PAYABLES),
    "for_ana": ("bot for ana", PAYABLES),
    "for_guest": ("bot for kim", PAYABLES),
    "by_ana": ("ana", PAYABLES),
    "claims": ("roamer", "acme/finance/claims"),
    "legal": ("roamer", "acme/legal"),
    "trial": ("bot@TEST", PAYABLES),
    "foreign": ("gus", "globex/payables"),
}
FINANCE = {"own", "for_ana", "for_guest", "by_ana", "claims"}
# Worked out by hand from the design, for every caller of the world.
READS = {
    "bot": {"own", "for_ana", "for_guest"},
    "bot for ana": {"own", "for_ana", "by_ana"},
    "bot for kim": {"own", "for_guest"},
    "bot for rev": {"own"},
    "bot for lee": set(),
    "bot for stranger": {"own"},
    "bot@TEST": {"trial"},
    "sharer": set(),
    "roamer": {"claims", "legal"},
    "ana": {"for_ana", "by_ana"},
    "rea": set(),
    "lee": set(),
    "rev": FINANCE,
    "rev@TEST": {"trial"},
    "dee": FINANCE,
    "aud": FINANCE | {"legal"},
    "acme": FINANCE | {"legal"},
    "gus": {"foreign"},
    "globex": {"foreign"},
    "operator": set(),
}


def test_every_way_of_reading_gives_each_caller_the_same_runs(load_world):
    world = load_world("company")
    runs = {name: record(world, by, at=at, input=name) for name, (by, at) in RUNS.items()}
    reviewers = {"trial": "acme@TEST", "foreign": "globex"}
    reviews = {name: review(world, reviewers.get(name, "acme"), id) for name, id in runs.items()}
    lookups = " ".join(
        f'{name}: node(id: "{runs[name]}") {{ ... on Run {{ input }} }} '
        f'{name}_review: node(id: "{reviews[name]}") {{ id }}'
        for name in RUNS
    )

    for caller, names in READS.items():
        found = world.api(caller).query(f"{{ {lookups} agentEvaluation {{ runs }} }}")
        assert {found[name]["input"] for name in RUNS if found[name]} == names, caller
        assert {name for name in RUNS if found[f"{name}_review"]} == names, caller
        assert found["agentEvaluation"]["runs"] == len(names), caller
        assert set(listed(world, caller)) == {runs[name] for name in names}, caller
        assert set(listed(world, caller, "reviews")) == {reviews[name] for name in names}, caller


def test_filters(load_world, clock):
    world = load_world("company")
    old = record(world, "bot", step="a", model="m", runKey="k", startedAt=clock.after(days=-9))
    failed = record(world, "sharer", step="b", failure="Timed out.")
    legal = record(world, "lee", at="acme/legal")
    yes, no = review(world, "rev", old), review(world, "dee", failed, "REJECTED")
    yesterday = clock.after(days=-1)

    for filter, runs, reviews in (
        ({"scope": world.path("acme/finance")}, [failed, old], [no, yes]),
        ({"agent": "sharer"}, [failed], [no]),
        ({"step": "a"}, [old], [yes]),
        ({"model": "m"}, [old], [yes]),
        ({"workflow": "nothing"}, [], []),
        ({"verdict": "REJECTED"}, [failed], [no]),
        ({"period": {"before": yesterday}}, [old], []),
        ({"period": {"since": yesterday}}, [legal, failed], [no, yes]),
    ):
        assert listed(world, "acme", **filter) == runs, filter
        assert listed(world, "acme", "reviews", **filter) == reviews, filter
    assert listed(world, "acme", runKey="k") == [old]
    assert listed(world, "acme", status="FAILED") == [failed]
    assert listed(world, "acme", reviewed=False) == [legal]
    assert listed(world, "acme", "reviews", reviewer="rev") == [yes]
    with refused("NOT_FOUND", "filter.scope"):
        listed(world, "rev", scope=world.path("acme/legal"))
    with refused("NOT_FOUND", "filter.agent"):
        listed(world, "rev", agent="gus")


def test_pages_run_across_scopes_and_cost_the_same_at_any_size(load_world, statements):
    world = load_world("company")
    world.remember("fact", scope="acme")
    places = [world.path(PAYABLES), world.path("acme/finance/claims")]
    batch = [{"scope": places[n % 2], "used": [world.versions["fact"]]} for n in range(100)]
    recorded = world.api("roamer").call("runRecordBatch", "runs { id }", runs=batch)["runs"]
    api, seen, after = world.api("rev"), [], None

    for more in (True, True, False):
        page = api.call(
            "runs", "nodes { id } pageInfo { hasNextPage endCursor }", first=40, after=after
        )
        seen, after = seen + page["nodes"], page["pageInfo"]["endCursor"]
        assert page["pageInfo"]["hasNextPage"] is more
    assert seen == recorded[::-1]

    def cost(first):
        statements.clear()
        linked = "output used { text } recorder { handle } reviews(first: 2) { totalCount }"
        api.call("runs", f"nodes {{ {linked} }}", first=first)
        return len(statements)

    assert cost(100) == cost(5)


def test_a_scope_that_holds_a_run_is_not_empty(load_world):
    world = load_world("company")
    record(world, "roamer", at="acme/finance/claims")
    with refused("CONFLICT", "not empty"):
        world.api("acme").call("scopeDelete", scope=world.path("acme/finance/claims"))
