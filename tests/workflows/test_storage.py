import json

import pytest

from tests.support.api import refused
from tests.support.data import DATA, needs_data
from tests.workflows.builders import EXPENSES, HELPDESK
from tests.workflows.studio import LEGAL, PAYABLES
from worklore.workflows import read

NOWHERE = f"workflow_{0:032x}"
EVERYTHING = """number message createdAt author { handle } parents { id } definition
workflow { name scope { path } createdAt archivedAt upstream { id } }
steps { key kind name type container attachedTo lane process calls settings shape { x y width }
  contract { task inputSchema outputSchema model settings } }
edges { key source target kind label condition isDefault sourcePort targetPort points settings }
elements { key kind name type parent process source target settings shape { x height } }"""


@pytest.mark.parametrize("content", [EXPENSES, HELPDESK], ids=["bpmn", "n8n"])
def test_a_file_is_stored_whole_as_nodes_and_relationships(studio, graph, content):
    expected = read(content.encode())
    studio.upload("ana", "file", PAYABLES, content, message="First draft")

    found = studio.read("rea", "file", EVERYTHING)

    assert (found["message"], found["author"]) == ("First draft", {"handle": "ana"})
    assert read(json.dumps(found["definition"]).encode()) == expected
    assert [step["key"] for step in found["steps"]] == [step.key for step in expected.steps]
    assert {s["key"]: s["shape"]["x"] for s in found["steps"] if s["shape"]} == {
        step.key: shape.x
        for step in expected.steps
        if (shape := expected.layout.shapes.get(step.key))
    }
    arrows = graph.script(
        """MATCH (:WorkflowVersion {id: $id})<-[:PART_OF]-(a)-[arrow]->(b)
        WHERE arrow.key IS NOT NULL RETURN [a.key, type(arrow), b.key] AS arrow""",
        id=studio.version("file"),
    )
    assert sorted(row["arrow"] for row in arrows) == sorted(
        [e["source"], e["kind"].replace("SEQUENCE", "NEXT"), e["target"]] for e in found["edges"]
    )
    assert len(arrows) == len(expected.edges) > 0


def test_an_export_imports_again_as_no_change(studio):
    studio.upload("ana", "file", PAYABLES, EXPENSES)
    asked = "bpmn: export(format: BPMN) json: export(format: JSON) chart: export(format: MERMAID)"
    files = studio.read("rea", "file", asked)

    assert studio.upload("ana", "file", PAYABLES, files["json"]) == "file.1"
    studio.upload("ana", "file", PAYABLES, files["bpmn"])

    assert studio.diff("file", "file.1", "isEmpty") == {"isEmpty": True}
    assert "flowchart" in files["chart"]


def test_bad_imports_are_refused_and_store_nothing(studio):
    ana, scope = studio.world.api("ana"), studio.world.path(PAYABLES)
    with refused("INVALID_INPUT", "Line 2"):
        studio.upload("ana", "file", PAYABLES, "<definitions>\n<a></definitions>")
    with refused("INVALID_INPUT", "contentBase64: is not base64"):
        ana.call("workflowImport", scope=scope, contentBase64="<é>")
    with refused("INVALID_INPUT", "lives in a workspace"):
        studio.upload("acme", "file", "acme/finance", EXPENSES)
    with refused("FORBIDDEN", "WRITER"):
        studio.upload("rea", "file", PAYABLES, EXPENSES)
    with refused("NOT_FOUND"):
        studio.upload("ana", "file", LEGAL, EXPENSES)
    contract = {"outputSchema": {"type": "money"}}
    with refused("INVALID_INPUT", "definition.steps[0].contract.outputSchema"):
        agent = {"key": "a", "kind": "AGENT", "contract": contract}
        studio.create("ana", "bad", PAYABLES, definition={"steps": [agent]})

    assert studio.world.api("acme").call("workflows", "totalCount") == {"totalCount": 0}


def test_a_next_version_stays_in_its_workspace_which_is_then_not_empty(studio):
    studio.upload("lee", "file", LEGAL, EXPENSES)
    with refused("INVALID_INPUT", "another workspace"):
        studio.upload("acme", "file", PAYABLES, HELPDESK)
    with refused("CONFLICT", "not empty"):
        studio.world.api("acme").call("scopeDelete", scope=studio.world.path(LEGAL))


@needs_data
def test_a_real_history_keeps_its_steps_identity(studio):
    for path in sorted(DATA.glob("invoice-history/0[1-4]*.bpmn")):
        studio.upload("ana", "invoice", PAYABLES, path.read_bytes())

    assert studio.diff(
        "invoice.3", "invoice.2", "added { key } removed { key } changed { key }"
    ) == {
        "added": [],
        "removed": [],
        "changed": [{"key": "invoiceReceived"}],
    }
    assert "invoiceReceived" in studio.steps("invoice.4")


def test_an_attachment_must_exist(studio, graph):
    studio.create("ana", "invoice", PAYABLES)
    studio.create("lee", "contract", LEGAL)
    ana, id = studio.world.api("ana"), studio.ids["invoice"]
    item = {"scope": studio.world.path(PAYABLES), "text": "Totals include tax."}

    for workflow in (NOWHERE, studio.ids["contract"], ""):
        with refused("NOT_FOUND", "items[0].workflow: No such workflow"):
            ana.remember(**item, workflow=workflow)
    with refused("NOT_FOUND", "items[0].step: No such step"):
        ana.remember(**item, workflow=id, step="z")
    with refused("INVALID_INPUT", "Name the workflow"):
        ana.remember(**item, step="a")
    ana.remember(**item, workflow=id, step="a")

    asked = "MATCH (:Workflow {id: $id})<-[link:APPLIES_TO]-() RETURN link.step AS step"
    assert graph.script(asked, id=id) == [{"step": "a"}]
