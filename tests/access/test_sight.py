"""Lists of scopes walk only what is in sight, and must agree with the rule for one scope."""

from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from worklore.access import PLATFORM, Actor, Caller, Role, Scope, rules
from worklore.access.models import Grant

NOW = datetime(2026, 1, 1, tzinfo=UTC)


@given(st.data())
def test_what_is_in_sight_is_what_may_be_seen_each_once(data):
    lineages = [("0", PLATFORM)]
    for number in range(1, 12):
        lineages.append((str(number), *data.draw(st.sampled_from(lineages))))
    scopes = [Scope.model_construct(id=lineage[0], lineage=lineage) for lineage in lineages]
    grants = st.builds(
        Grant, role=st.sampled_from([None, *Role]), lineage=st.sampled_from(lineages)
    )
    actors = st.lists(grants, max_size=3).map(
        lambda held: Actor(id="a", organization="0", handle="a", created_at=NOW, grants=held)
    )
    caller = Caller.model_construct(
        actor=data.draw(actors), represented=data.draw(st.none() | actors)
    )
    visible = [scope for scope in scopes if rules.may_see(caller, scope)]

    for top in visible:
        whole, alone = rules.in_sight(caller, top)
        walked = [scope.id for id in whole for scope in scopes if id in scope.lineage] + alone
        assert sorted(walked) == sorted(scope.id for scope in visible if top.id in scope.lineage)


def test_pages_hold_and_count_only_what_the_caller_sees(load_world, operator):
    world = load_world("""
        scopes: [acme/ops/desk, acme/ops/lab, acme/law/desk, acme/law/vault, acme/art, globex/ops]
        users: {ana: {acme/ops: READER, acme/law/desk: READER}}
    """)

    def listed(api, **where):
        paths, totals, after = [], set(), None
        while True:
            selection = "nodes { path } totalCount pageInfo { hasNextPage endCursor }"
            page = api.call("scopes", selection, first=2, after=after, **where)
            paths += [scope["path"] for scope in page["nodes"]]
            totals.add(page["totalCount"])
            after = page["pageInfo"]["endCursor"]
            if not page["pageInfo"]["hasNextPage"]:
                assert totals == {len(paths)}
                return paths

    seen = ["acme", "acme/ops", "acme/ops/desk", "acme/ops/lab", "acme/law", "acme/law/desk"]
    seen, ana = [world.path(path) for path in seen], world.api("ana")
    assert listed(ana) == seen
    assert listed(ana, under="platform") == ["platform", *seen]
    assert listed(ana, under=seen[4]) == seen[4:]
    assert listed(operator, under="platform") == ["platform"]
