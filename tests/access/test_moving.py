from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tests.gate.conftest import story  # noqa: F401
from tests.gate.story import CLAIMS, PAYABLES
from tests.privacy.traces import BPMN
from tests.support.api import Refused, refused
from worklore.core import limits

ANCESTORS = "ancestors { nodes { __typename } }"
SHIFTS = """query($input: ScopeMoveInput!, $after: String) { scopeMovePreview(input: $input) {
  shifts(first: 4, after: $after) { pageInfo { hasNextPage endCursor }
    nodes { actor { handle } gained knowledge { nodes { id } } } } } }"""


def move(world, scope, parent, by="acme", call="scopeMove", selection="__typename", **more):
    ends = {"scope": world.path(scope), "parent": world.path(parent)}
    return world.api(by).call(call, selection, **ends, **more)


def preview(world, by, scope, parent):
    input, after, found = {"scope": world.path(scope), "parent": world.path(parent)}, None, set()
    while True:
        page = world.api(by).query(SHIFTS, input=input, after=after)["scopeMovePreview"]["shifts"]
        found |= {
            (shift["actor"]["handle"], shift["gained"], name)
            for shift in page["nodes"]
            for name in world.names(shift["knowledge"]["nodes"])
        }
        if not page["pageInfo"]["hasNextPage"]:
            return found
        after = page["pageInfo"]["endCursor"]


def test_the_dry_run_says_what_everybody_then_finds(load_world):
    world = load_world("company")
    world.add_scope("acme/ops", "DEPARTMENT")
    world.add_user("opa", {"acme/ops": "REVIEWER"})
    for scope in world.facts.scopes:
        if scope.startswith("acme"):
            world.remember(scope, scope=scope)
            world.remember(f"agents of {scope}", scope=scope, about="AGENT")
    world.remember("the bot's", scope="acme", actor="bot")
    world.remember("private", by="ana", scope="acme/finance", actor="ana")
    world.remember("rev's", by="acme", scope="acme/finance", actor="admin")
    actors = [name for name, one in world.facts.actors.items() if one["organization"] == "acme"]

    def reads():
        return {(actor, name) for actor in actors for name in world.survey(actor)["items"]}

    before, told = reads(), preview(world, "acme", "acme/finance/ap", "acme/ops")
    moved = move(world, "acme/finance/ap", "acme/ops", selection="scope { path }")
    after = reads()

    assert moved["scope"]["path"] == world.path("acme/ops/ap")
    real = {(a, True, n) for a, n in after - before} | {(a, False, n) for a, n in before - after}
    assert told == real - {("ana", False, "private")}
    assert {("rea", True, "acme/ops"), ("rev", False, "the bot's")} <= told
    assert "acme/ops" in world.recall("rea", at="acme/ops/ap/payables")


def test_the_rules_of_the_tree_hold(load_world, monkeypatch):
    world = load_world("company")
    world.add_scope("acme/ops", "DEPARTMENT")
    world.add_scope("acme/ops/claims", "WORKSPACE")
    world.add_scope("acme/ops/desk", "GROUP")
    for call in ("scopeMove", "scopeMovePreview"):
        for scope, parent, by, code in (
            ("acme/finance", "acme/finance", "acme", "INVALID_INPUT"),
            ("acme/finance", "acme/ops/desk", "acme", "INVALID_INPUT"),
            ("acme", "platform", "acme", "INVALID_INPUT"),
            (CLAIMS, "globex", "acme", "NOT_FOUND"),
            (CLAIMS, "acme/ops", "acme", "CONFLICT"),
            (CLAIMS, "acme", "dee", "FORBIDDEN"),
        ):
            with refused(code):
                move(world, scope, parent, by, call)
    with refused("FORBIDDEN", "production"):
        move(world, CLAIMS, "acme", "acme@TEST")
    world.grant("dee", "acme/ops/desk", "ADMIN")
    world.add_agent("wide", PAYABLES, writeScopes=["DEPARTMENT"])
    with refused("FORBIDDEN", "agents that could then write"):
        move(world, PAYABLES, "acme/ops/desk", "dee")
    move(world, CLAIMS, "acme/ops", slug="more-claims")
    monkeypatch.setattr(limits, "SCOPE_DEPTH", 4)
    with refused("LIMIT_EXCEEDED"):
        move(world, "acme/finance", "acme/ops")


def test_moves_at_once_make_no_cycle(load_world):
    world = load_world("{scopes: [acme/a/w, acme/b/w, acme/c/w]}")
    admin = world.api("acme")
    a, b, c = (admin.call("scope", "id", path=world.path(f"acme/{n}"))["id"] for n in "abc")

    def attempt(ends):
        with suppress(Refused):
            return admin.call("scopeMove", scope=ends[0], parent=ends[1])

    with ThreadPoolExecutor(3) as pool:
        assert sum(map(bool, pool.map(attempt, [(a, b), (b, c), (c, a)]))) == 2
    assert admin.call("scopes", "totalCount")["totalCount"] == 7


def test_all_that_keeps_a_lineage_follows_the_move(story):  # noqa: F811
    world = story.world
    world.add_scope("acme/ops", "DEPARTMENT")
    world.add_user("opa", {"acme/ops": "ADMIN"})
    story.policy("acme/ops", capture="METADATA")
    item, run, learning = story.remember("Twice."), story.run(), story.propose()
    promotion = story.promote(item)
    file = {"scope": story.path(PAYABLES), "contentBase64": BPMN}
    head = story.api("ana").call("workflowImport", "workflow { id head { id } }", **file)[
        "workflow"
    ]
    fork = story.api("dee").call(
        "workflowFork",
        "workflow { head { id } }",
        version=head["head"]["id"],
        scope=story.path(CLAIMS),
        name="Fork",
    )["workflow"]["head"]["id"]

    def sees(caller, top):
        api = story.api(caller)
        log = api.call("auditLog", "nodes { id }", scope=story.path(top), filter={"target": item})
        return bool(log["nodes"]), bool(api.call("node", id=run))

    def ancestors():
        return len(story.api("dee").node(fork, "WorkflowVersion", ANCESTORS)["ancestors"]["nodes"])

    assert (sees("dee", "acme/finance"), ancestors()) == ((True, True), 1)
    told = move(world, PAYABLES, "acme/ops", call="scopeMovePreview", selection="policyChanges")
    assert told == {"policyChanges": ["capture"]}
    story.policy("acme/finance", legalHold=True)
    with refused("POLICY_VIOLATION", "legal hold"):
        move(world, PAYABLES, "acme/ops")
    story.policy("acme/finance", legalHold=False)

    move(world, PAYABLES, "acme/ops")

    assert (sees("dee", "acme/finance"), ancestors()) == ((False, False), 0)
    assert sees("opa", "acme/ops") == (True, True)
    assert story.state(learning) == story.state(promotion) == "STALE"
    later = story.run(scope="acme/ops/payables")
    assert story.api("opa").node(later, "Run", "capture") == {"capture": "METADATA"}


@pytest.mark.parametrize("content", ["workflow", "run", "proposal"])
def test_a_scope_with_only_this_in_it_is_not_empty(story, content):  # noqa: F811
    scope, lee = story.path("acme/legal"), story.api("lee")
    if content == "workflow":
        lee.call("workflowImport", scope=scope, contentBase64=BPMN)
    elif content == "run":
        story.run("lee@TEST", "acme/legal")
    else:
        story.promote(story.remember("Mine.", "lee", "acme", actor="lee"), "acme/legal", "lee")
    with refused("CONFLICT", "not empty"):
        story.api("acme").call("scopeDelete", scope=scope)
