from tests.support.api import refused
from tests.workflows.studio import CLAIMS, LEGAL, PAYABLES, step


def attach(studio, name, workflow, step=None, scope="acme", **item):
    studio.world.remember(name, scope=scope, workflow=studio.ids.get(workflow), step=step, **item)


def recall(studio, workflow=None, step=None, caller="ana", at=PAYABLES):
    return sorted(studio.world.recall(caller, at, workflow=studio.ids.get(workflow), step=step))


def test_an_attachment_narrows_recall(studio, statements):
    studio.create("ana", "invoice", PAYABLES)
    studio.create("ana", "other", PAYABLES)
    attach(studio, "plain", None)
    attach(studio, "whole", "invoice")
    attach(studio, "scan", "invoice", "a")
    attach(studio, "rule", "invoice", "b", kind="GUIDELINE")

    assert recall(studio) == recall(studio, "other", "a") == ["plain"]
    assert recall(studio, "invoice") == ["plain", "whole"]
    assert recall(studio, "invoice", "a") == ["plain", "scan", "whole"]
    for key, served in (("a", False), ("b", True)):
        view = studio.world.view(
            "ana", "prompt", PAYABLES, workflow=studio.ids["invoice"], step=key
        )
        assert ("This is rule." in view["prompt"]) is served

    statements.clear()
    recall(studio)
    assert statements == ["access/identify"]
    with refused("NOT_FOUND", "No such step"):
        recall(studio, "invoice", "z")
    with refused("NOT_FOUND", "No such workflow"):
        recall(studio, "invoice", caller="lee", at=LEGAL)
    with refused("INVALID_INPUT", "Name the workflow"):
        recall(studio, step="a")


def test_the_step_and_then_the_nearer_workflow_wins(studio):
    studio.create("ana", "root", PAYABLES)
    studio.fork("ana", "root", "child", PAYABLES)
    studio.fork("ana", "child", "grandchild", PAYABLES)
    order = [("child", "a"), ("root", "a"), ("grandchild", None), ("child", None), ("root", None)]
    order.append((None, None))
    for workflow, key in order:  # oldest first, so that age would decide the other way
        attach(studio, f"{workflow} {key}", workflow, key, key="limit")

    for workflow, key in order:
        assert recall(studio, "grandchild", "a") == [f"{workflow} {key}"]
        studio.world.retire("acme", f"{workflow} {key}")


def test_overrides_follow_the_ancestry(studio):
    studio.create("ana", "root", PAYABLES)
    studio.fork("ana", "root", "fork", PAYABLES)
    studio.create("ana", "other", PAYABLES)
    attach(studio, "old", "root")
    attach(studio, "new", "fork", overrides=["old"])

    assert (recall(studio, "root"), recall(studio, "fork")) == (["old"], ["new"])
    with refused("INVALID_INPUT", "comes first, by attachment"):
        attach(studio, "backwards", "root", overrides=["new"])
    with refused("INVALID_INPUT", "descends"):
        attach(studio, "unrelated", "other", overrides=["old"])


def test_a_fork_inherits_from_a_hidden_upstream_only_what_is_on_the_path(studio):
    studio.create("lee", "template", LEGAL)
    studio.fork("acme", "template", "fork", PAYABLES)
    attach(studio, "shared", "template", "a")
    attach(studio, "local", "template", "a", scope=LEGAL)

    assert recall(studio, "fork", "a") == ["shared"]
    asked = "workflow { name } step impact { totalCount nodes { name } }"
    assert studio.world.api("ana").node(studio.world.ids["shared"], "Knowledge", asked) == {
        "workflow": None,
        "step": None,
        "impact": {"totalCount": 1, "nodes": [{"name": "fork"}]},
    }
    seen = studio.world.api("lee").node(studio.world.ids["shared"], "Knowledge", asked)
    assert (seen["workflow"], seen["step"]) == ({"name": "template"}, "a")


def test_a_merge_brings_knowledge_and_older_forks_get_it_when_they_pull(studio):
    studio.create("ana", "main", PAYABLES)
    studio.fork("ana", "main", "early", PAYABLES)
    studio.fork("rev", "main", "trial", CLAIMS)
    studio.commit("rev", "trial", step("d"))
    attach(studio, "lesson", "trial")
    assert recall(studio, "main") == []

    studio.merge("rev", "main", "trial")
    assert (recall(studio, "main"), recall(studio, "early")) == (["lesson"], [])
    studio.merge("ana", "early")
    assert recall(studio, "early") == ["lesson"]
