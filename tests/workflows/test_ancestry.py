import json

from tests.support.api import refused
from tests.workflows.studio import CLAIMS, LEGAL, PAYABLES, edge, step


def pages(studio, version, field, first):
    found, after = [], None
    while True:
        asked = f"""{field}(first: {first}, after: {json.dumps(after)}) {{
          nodes {{ distance version {{ id }} }} pageInfo {{ hasNextPage endCursor }} }}"""
        page = studio.read("ana", version, asked)[field]
        found += [(studio.name(one["version"]["id"]), one["distance"]) for one in page["nodes"]]
        if not page["pageInfo"]["hasNextPage"]:
            return found
        after = page["pageInfo"]["endCursor"]


def test_forty_stacked_diamonds_give_each_relative_once(studio, statements):
    studio.create("ana", "main", PAYABLES, "a")
    for n in range(40):
        studio.fork("ana", "main", f"side{n}", PAYABLES)
        studio.merge("ana", "main", f"side{n}")
    every = {name for name in studio.ids if "." in name}

    for start, field in (("main.41", "ancestors"), ("main.1", "descendants")):
        statements.clear()
        whole = pages(studio, start, field, 100)
        assert len(statements) <= 4  # the caller, the version, its history and its scopes
        assert sorted(name for name, _ in whole) == sorted(every - {start})
        assert [distance for _, distance in whole] == [n // 2 + 1 for n in range(80)]
        assert pages(studio, start, field, 7) == whole

    asked = "steps { history { totalCount } knowledge { totalCount } }"
    assert studio.read("ana", "main", asked)["steps"] == [
        {"history": {"totalCount": 1}, "knowledge": {"totalCount": 0}}
    ]


def test_a_long_list_costs_as_many_statements_as_a_short_one(studio, statements):
    studio.create("ana", "main", PAYABLES, definition={"steps": [step("a", calls="x")["step"]]})
    for n in range(11):
        studio.fork("ana", "main", f"fork{n}", PAYABLES)
    asked = """nodes { upstream { id } divergence { ahead } versions { totalCount }
      callers { totalCount } similar(first: 1) { similarity } knowledge { totalCount }
      head { ancestors { nodes { distance } } descendants { nodes { distance } }
        steps { called { id } lastChange { action } } } }"""

    def cost(first):
        statements.clear()
        studio.world.api("ana").call("workflows", asked, first=first)
        return sorted(statements)

    assert cost(3) == cost(12)


def test_versions_come_in_pages(studio):
    studio.create("ana", "main", PAYABLES)
    for key in "defg":
        studio.commit("ana", "main", step(key))
    asked = f'versions(first: 2, after: "{studio.ids["main.4"]}")'
    asked += "{ totalCount nodes { number } pageInfo { hasNextPage } }"

    assert studio.workflow("rea", "main", asked)["versions"] == {
        "totalCount": 5,
        "nodes": [{"number": 3}, {"number": 2}],
        "pageInfo": {"hasNextPage": True},
    }


def history(studio, caller, version, key):
    asked = f'step(key: "{key}") {{ history {{ nodes {{ action version {{ id }} }} }} }}'
    nodes = studio.read(caller, version, asked)["step"]["history"]["nodes"]
    return [(one["action"], studio.name(one["version"]["id"])) for one in nodes]


def test_a_steps_history_runs_through_forks_merges_and_removals(studio):
    studio.create("ana", "main", PAYABLES)
    studio.fork("rev", "main", "fork", CLAIMS)
    studio.commit("dee", "main", step("a", "Scan"), step("c", settings={"x": 1}), step("d"))
    studio.commit("rev", "fork", {"remove": "b"}, step("c", settings={"y": 1}))
    studio.commit("rev", "fork", step("b"))
    studio.merge("rev", "fork")

    born = ("ADDED", "main.1")
    assert history(studio, "rev", "fork", "a") == [("CHANGED", "main.2"), born]
    assert history(studio, "rev", "fork", "b") == [("ADDED", "fork.3"), ("REMOVED", "fork.2"), born]
    assert history(studio, "rev", "fork", "c") == [
        *[("CHANGED", version) for version in ("fork.4", "fork.2", "main.2")],
        born,
    ]
    assert history(studio, "rev", "fork", "d") == [("ADDED", "main.2")]
    asked = 'step(key: "a") { lastChange { version { author { handle } } } }'
    last = studio.read("rev", "fork", asked)["step"]["lastChange"]
    assert last["version"]["author"] == {"handle": "dee"}


def test_ancestry_stops_at_a_hidden_version(studio):
    studio.create("ana", "main", PAYABLES)
    studio.fork("acme", "main", "secret", LEGAL)
    studio.commit("lee", "secret", step("a", "Sign"))
    studio.fork("acme", "secret", "copy", PAYABLES)

    assert pages(studio, "copy", "ancestors", 20) == pages(studio, "main", "descendants", 20) == []
    assert history(studio, "ana", "copy", "a") == [("ADDED", "copy.1")]
    assert studio.workflow("ana", "copy", "upstream { id } divergence { ahead }") == {
        "upstream": None,
        "divergence": None,
    }
    for field in ("diff(from: {}) {{ isEmpty }}", "divergence(from: {}) {{ ahead }}"):
        with refused("NOT_FOUND", "from: No such workflow version"):
            studio.read("ana", "copy", field.format(json.dumps(studio.version("secret"))))


def test_a_revoked_role_hides_a_past_that_was_just_read(studio):
    studio.create("lee", "template", LEGAL)
    studio.fork("acme", "template", "fork", PAYABLES)
    studio.world.grant("ana", LEGAL, "READER")
    assert pages(studio, "fork", "ancestors", 20) == [("template.1", 1)]

    role = {"actor": "ana", "scope": studio.world.path(LEGAL), "role": "READER"}
    studio.world.api("acme").call("roleRevoke", **role)

    assert pages(studio, "fork", "ancestors", 20) == []


def test_steps_before_and_after_a_step(studio):
    studio.create("ana", "main", PAYABLES, "a>b>c>d")
    studio.commit("ana", "main", edge("c", "b"))
    reached = "{ step { key } distance }"

    found = studio.read(
        "rea", "main", f'step(key: "c") {{ upstream {reached} downstream {reached} }}'
    )

    assert {
        way: {one["step"]["key"]: one["distance"] for one in steps}
        for way, steps in found["step"].items()
    } == {"upstream": {"b": 1, "a": 2}, "downstream": {"b": 1, "d": 1}}


def test_callers_are_found_by_id_process_id_and_n8n_id(studio):
    def calling(caller, name, scope, **calls):
        steps = [{"key": key, "kind": "SUB_WORKFLOW", "calls": to} for key, to in calls.items()]
        studio.create(caller, name, scope, definition={"steps": steps})

    def callers(caller, name):
        found = studio.workflow(caller, name, "callers { nodes { workflow { name } steps } }")
        return {call["workflow"]["name"]: call["steps"] for call in found["callers"]["nodes"]}

    calling("ana", "early", PAYABLES, review="review", mail="7")
    process = {"elements": [{"key": "review", "kind": "PROCESS"}]}
    studio.create("ana", "review", PAYABLES, definition=process)
    studio.upload("ana", "mail", PAYABLES, json.dumps({"id": 7, "nodes": []}))
    studio.fork("rev", "review", "local", CLAIMS)
    calling("rev", "claim", CLAIMS, near="review", far=studio.ids["review"])
    calling("gus", "foreign", "globex/payables", one="review", two=studio.ids["review"])

    assert callers("acme", "review") == {"early": ["review"], "claim": ["far"]}
    assert callers("acme", "local") == {"claim": ["near"]}
    assert callers("ana", "review") == {"early": ["review"]}
    assert callers("ana", "mail") == {"early": ["mail"]}
    called = "steps { called { name } }"
    assert studio.read("rev", "claim", called)["steps"] == [
        {"called": {"name": name}} for name in ("local", "review")
    ]
    assert studio.read("gus", "foreign", called)["steps"] == [{"called": None}] * 2

    studio.commit("ana", "early", {"remove": "review"})
    assert callers("ana", "review") == {}


def test_similar_workflows_are_the_readable_ones_best_first(studio):
    studio.create("ana", "main", PAYABLES, "scan>check>pay")
    studio.create("ana", "far", PAYABLES, "hire>train")
    studio.create("ana", "near", PAYABLES, "scan>check>pay>file")
    studio.create("lee", "twin", LEGAL, "scan>check>pay")
    studio.create("ana@TEST", "trial", PAYABLES, "scan>check>pay")

    def similar(caller):
        found = studio.workflow(caller, "main", "similar { workflow { name } similarity }")
        return [(one["workflow"]["name"], one["similarity"]) for one in found["similar"]]

    assert [name for name, _ in similar("ana")] == ["near", "far"]
    assert similar("acme") == [("twin", 1), *similar("ana")]
