from concurrent.futures import ThreadPoolExecutor

from tests.support.api import refused
from tests.workflows.builders import EXPENSES
from tests.workflows.studio import CLAIMS, LEGAL, PAYABLES, edge, step

DRIFT = "divergence { ahead behind commonAncestor { id } }"


def drift(studio, name):
    found = studio.workflow("acme", name, DRIFT)["divergence"]
    return found["ahead"], found["behind"], studio.name(found["commonAncestor"]["id"])


def test_two_people_edit_different_steps_from_one_base(studio):
    base = studio.create("ana", "invoice", PAYABLES)
    studio.commit("ana", base, step("a", "Scan"))
    studio.commit("rev", base, step("c", "Pay"), step("d"), edge("c", "d"))

    assert studio.steps("invoice") == {"a": "Scan", "b": "b", "c": "Pay", "d": "d"}
    assert studio.steps(base) == {"a": "a", "b": "b", "c": "c"}
    assert studio.commit("ana", base, step("a", "Scan")) == "invoice.3"  # a retry

    with refused("CONFLICT") as caught:
        studio.commit("rev", base, step("a", "Read"), step("b", "Check"))
    details = caught.value.error["extensions"]
    assert details["steps"] == ["a"]
    assert [one["fields"] for one in details["conflicts"]] == [["name"]]
    assert studio.steps("invoice")["b"] == "b"


def test_simultaneous_commits_all_land(studio):
    base = studio.ids[studio.create("ana", "invoice", PAYABLES)]
    ana = studio.world.api("ana")
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: ana.call("workflowCommit", base=base, edits=[step(n)]), "stuvwxyz"))

    head = studio.workflow("ana", "invoice", "head { number steps { key } }")["head"]
    assert (head["number"], sorted(s["key"] for s in head["steps"])) == (9, list("abcstuvwxyz"))


def test_a_diff_goes_down_to_fields_and_edges(studio):
    def agent(temperature):
        return step("b", kind="AGENT", contract={"settings": {"temperature": temperature}})

    studio.create("ana", "invoice", PAYABLES)
    before = studio.commit("ana", "invoice", agent(1))
    studio.commit("ana", "invoice", agent(0), {"remove": "c"}, edge("b", "a"))

    asked = """removed { key } steps { changed { after { key } fields { field before after } } }
      edges { added { key } removed { key } } elements { added { key } } fields { field }"""
    changed = [{"field": "contract.settings.temperature", "before": 1, "after": 0}]
    assert studio.diff("invoice", before, asked) == {
        "removed": [{"key": "c"}],
        "steps": {"changed": [{"after": {"key": "b"}, "fields": changed}]},
        "edges": {"added": [{"key": "b>a"}], "removed": [{"key": "b>c"}]},
        "elements": {"added": []},
        "fields": [],
    }


def test_moving_a_box_is_kept_and_is_no_change(studio):
    studio.create("ana", "invoice", PAYABLES)
    studio.fork("ana", "invoice", "fork", PAYABLES)
    line = {"place": {"key": "a>b", "route": {"points": [[0, 1], [2, 3]]}}}
    studio.commit("rev", "fork", {"place": {"key": "a", "shape": {"x": 5, "y": 6}}}, line)

    asked = 'edges { points } step(key: "a") { shape { x y } lastChange { version { id } } }'
    found = studio.read("ana", "fork", asked)
    assert found["step"]["shape"] == {"x": 5, "y": 6}
    assert found["edges"][0]["points"] == [[0, 1], [2, 3]]
    assert studio.name(found["step"]["lastChange"]["version"]["id"]) == "invoice.1"
    assert studio.diff("fork", "invoice", "isEmpty") == {"isEmpty": True}
    assert drift(studio, "fork") == (0, 0, "invoice.1")


def test_a_whole_definition_or_a_file_merges_from_its_base(studio):
    base = studio.upload("ana", "file", PAYABLES, EXPENSES)
    whole = studio.read("ana", base, "definition")["definition"]
    whole["steps"].append({"key": "extra", "kind": "HUMAN"})
    studio.commit("ana", base, step("first"))
    studio.commit("ana", base, definition=whole)
    studio.upload("ana", "file", PAYABLES, EXPENSES, base=studio.ids[base], name="Expenses")

    assert {"first", "extra"} <= studio.steps("file").keys()
    assert studio.workflow("ana", "file", "name head { number }") == {
        "name": "Expenses",
        "head": {"number": 3},
    }


def test_bad_edits_name_their_place(studio):
    studio.create("ana", "invoice", PAYABLES)
    with refused("INVALID_INPUT", "edits[1].step.contract.inputSchema"):
        agent = step("b", kind="AGENT", contract={"inputSchema": {"required": 3}})
        studio.commit("ana", "invoice", step("d"), agent)
    with refused("INVALID_INPUT", "'z', which is not a step"):
        studio.commit("ana", "invoice", edge("a", "z"))
    with refused("INVALID_INPUT", "either `edits` or"):
        studio.commit("ana", "invoice")


def test_a_fork_pulls_its_upstream_again_and_again(studio):
    studio.create("ana", "invoice", PAYABLES)
    studio.fork("rev", "invoice", "fork", CLAIMS)
    studio.commit("rev", "fork", step("c", "Settle"))
    studio.commit("ana", "invoice", step("a", "Scan"))
    studio.commit("ana", "invoice", step("b", "Check"))
    assert drift(studio, "fork") == (1, 2, "invoice.1")

    assert studio.merge("rev", "fork") == studio.merge("rev", "fork") == "fork.3"
    assert drift(studio, "fork") == (1, 0, "invoice.3")
    studio.commit("ana", "invoice", step("a", "Read"))
    studio.merge("rev", "fork")
    studio.merge("rev", "invoice", "fork")

    expected = {"a": "Read", "b": "Check", "c": "Settle"}
    assert studio.steps("fork") == studio.steps("invoice") == expected
    assert drift(studio, "fork") == (0, 0, "fork.4")


def test_a_pull_that_conflicts_can_be_settled(studio):
    studio.create("ana", "invoice", PAYABLES)
    for name in ("fork", "other"):
        studio.fork("ana", "invoice", name, PAYABLES)
        studio.commit("ana", name, step("a", "Ours"), step("b", "Ours"), step("c", "Ours"))
    studio.commit("ana", "invoice", step("a", "Theirs"), step("b", "Theirs"), {"remove": "c"})

    with refused("CONFLICT") as caught:
        studio.merge("ana", "fork", ours=["a"])
    assert caught.value.error["extensions"]["steps"] == ["b", "c"]
    with refused("INVALID_INPUT", "Neither side has the key 'z'"):
        studio.merge("ana", "fork", ours=["z"])
    studio.merge("ana", "fork", ours=["a", "c"], theirs=["b"])
    assert studio.steps("fork") == {"a": "Ours", "b": "Theirs", "c": "Ours"}

    result = {"definition": {"steps": [{"key": "a", "kind": "TASK", "name": "Both"}]}}
    with refused("CONFLICT", "version 2 by now"):
        studio.merge("ana", "other", "invoice", **result, expectedHead=studio.ids["other.1"])
    studio.merge("ana", "other", "invoice", **result, expectedHead=studio.ids["other.2"])
    assert studio.steps("other") == {"a": "Both"}
    assert drift(studio, "other")[1] == 0


def test_after_crossed_merges_what_each_side_undid_stays_undone(studio):
    studio.create("ana", "one", PAYABLES)
    studio.fork("ana", "one", "two", PAYABLES)
    first = studio.commit("ana", "one", step("a", "A"))
    second = studio.commit("ana", "two", step("b", "B"))
    studio.merge("ana", "one", second)
    studio.merge("ana", "two", first)
    studio.commit("ana", "one", step("a"))
    studio.commit("ana", "two", step("b"))

    studio.merge("ana", "one", "two")

    assert studio.steps("one") == {"a": "a", "b": "b", "c": "c"}


def test_only_relatives_merge(studio):
    studio.create("lee", "contract", LEGAL)
    studio.create("ana", "invoice", PAYABLES)
    studio.fork("acme", "contract", "fork", PAYABLES)
    with refused("INVALID_INPUT", "no common ancestor"):
        studio.merge("ana", "invoice", "fork")
    for name in ("invoice", "fork"):  # a hidden upstream is as none
        with refused("INVALID_INPUT", "has no upstream"):
            studio.merge("ana", name)


def test_revert_rename_archive_and_restore_are_audited(studio):
    studio.create("ana", "invoice", PAYABLES)
    studio.commit("ana", "invoice", {"remove": "b"})
    ana, id = studio.world.api("ana"), studio.ids["invoice"]
    assert studio.do("ana", "workflowRevert", "invoice", to=studio.ids["invoice.1"]) == "invoice.3"
    assert studio.diff("invoice", "invoice.1", "isEmpty") == {"isEmpty": True}
    ana.call("workflowRename", workflow=id, name="Invoices")

    ana.call("workflowArchive", workflow=id)
    assert ana.call("workflows", "totalCount") == {"totalCount": 0}
    assert ana.call("workflows", "nodes { name }", archived=True)["nodes"] == [{"name": "Invoices"}]
    with refused("CONFLICT", "archived"):
        studio.commit("ana", "invoice", step("d"))
    ana.call("workflowRestore", workflow=id)
    studio.commit("ana", "invoice", step("d"))

    log = studio.world.api("aud").call("auditLog", "nodes { action targets }")["nodes"]
    actions = ("commit", "restore", "archive", "rename", "revert", "commit", "create")
    assert [entry["action"] for entry in log if entry["targets"][0] == id] == [
        f"workflow.{action}" for action in actions
    ]


def test_every_change_needs_a_writer_and_hides_from_strangers(studio):
    studio.create("ana", "invoice", PAYABLES)
    id, version = studio.ids["invoice"], studio.version("invoice")
    scope = studio.world.path(PAYABLES)
    changes = {
        "workflowCreate": {"scope": scope},
        "workflowImport": {"scope": scope, "workflow": id, "contentBase64": ""},
        "workflowCommit": {"base": version, "edits": []},
        "workflowFork": {"version": version, "scope": scope},
        "workflowMerge": {"workflow": id},
        "workflowRevert": {"to": version},
        "workflowRename": {"workflow": id, "name": "Mine"},
        "workflowArchive": {"workflow": id},
        "workflowRestore": {"workflow": id},
    }
    for mutation, input in changes.items():
        for caller in ("rea", "aud", "bot", "roamer", "bot for ana"):
            with refused("FORBIDDEN"):
                studio.world.api(caller).call(mutation, **input)
        for caller in ("lee", "gus", "operator"):
            with refused("NOT_FOUND"):
                studio.world.api(caller).call(mutation, **input)
    with refused("NOT_FOUND"):
        studio.fork("ana@TEST", "invoice", "copy", PAYABLES)
