import json
import re

import pytest
from hypothesis import given

from tests.support.manual import examples
from tests.workflows.builders import HELPDESK, definitions, flow, keys, part, seeded
from worklore.core.errors import InvalidInput
from worklore.workflows import Format, carry_identity, diff, export, read


def helpdesk(change=lambda document: None):
    document = json.loads(HELPDESK)
    change(document)
    return read(json.dumps(document).encode())


def test_every_n8n_node_but_a_note_is_a_step_and_wiring_has_its_own_kinds():
    workflow = helpdesk()
    kinds = ["EVENT", "AGENT", "MODEL", "MEMORY", "SUB_WORKFLOW", "DECISION"]
    assert [step.kind for step in workflow.steps] == kinds
    assert [(e.source, e.target, e.kind, e.label) for e in workflow.edges] == [
        ("1", "2", "SEQUENCE", None),
        ("2", "6", "SEQUENCE", None),
        ("6", "2", "SEQUENCE", "false"),
        ("3", "2", "MODEL", None),
        ("4", "2", "MEMORY", None),
        ("5", "2", "TOOL", None),
    ]
    assert part(workflow, "2").contract.task == "Answer briefly."
    assert part(workflow, "5").calls == "orders"
    assert workflow.layout.shapes["3"].y == 200


def test_credentials_and_pinned_data_are_never_kept_even_from_an_inline_workflow():
    workflow = helpdesk(lambda d: d["nodes"][4]["parameters"].update(workflowJson=HELPDESK))
    assert "Answer briefly." in part(workflow, "5").settings["parameters"]["workflowJson"]
    assert "private" not in workflow.stored()


def test_an_export_without_ids_is_keyed_by_name_and_later_ids_are_recognised():
    old = helpdesk(lambda d: [node.pop("id") for node in d["nodes"]])
    assert keys(old.steps)[:2] == ["Chat", "Répondre"]
    assert diff(old, carry_identity(old, helpdesk())).is_empty


def test_a_connection_to_a_deleted_node_is_kept_but_is_no_edge():
    workflow = helpdesk(lambda d: d["nodes"].pop(0))
    assert len(workflow.edges) == 5
    assert workflow.elements[-1].settings == {
        "source": "Chat",
        "target": "Répondre",
        "type": "main",
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_is_read_as_windows_saves_it_and_from_a_list_of_one(encoding):
    assert read(f"[{HELPDESK}]".encode(encoding)) == helpdesk()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "Line 1: This is not a workflow file"),
        (b'{"name": "a package"}', "not a workflow file"),
        (b'{\n"nodes": [\n}', "Line 3: The JSON is malformed"),
        (b'{\n"name": "\xe9"}', "Line 2: .*UTF-8"),
        (b"[" * 5000, "Line 1: The JSON is malformed"),
        (b"[{}, {}]", "one workflow"),
        (b'{"nodes": [{"name": "a"}]}', r"nodes\[0\].type"),
        (b'{"format": "worklore.workflow/9"}', "worklore.workflow/1"),
        (HELPDESK.replace('"name": "History"', '"name": "Model"').encode(), "Two nodes"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(content)


@seeded
@given(definitions())
def test_our_json_comes_back_equal(definition):
    again = read(export(definition, Format.JSON).encode())
    assert again == definition == carry_identity(definition, again)


def test_mermaid_shows_steps_and_edges():
    assert export(flow("end>b", b='"]\nclick <b>'), Format.MERMAID).splitlines() == [
        "flowchart LR",
        '  n1["end"]',
        '  n2["#34;#93; click #60;b#62;"]',
        "  n1 --> n2",
    ]


@seeded
@given(definitions())
def test_no_text_reaches_mermaid_outside_its_quotes(definition):
    chart = re.sub(r'"([\w ,?\'/]|#\d+;)+"', "", export(definition, Format.MERMAID))
    assert re.fullmatch(r"flowchart LR(subgraph|end|n\d+|[-.>|()\[\]{} \n])+", chart)


def test_the_manual_s_example_imports():
    example = examples("docs/workflow-files.md", "json")[0]
    assert part(read(example.encode()), "extract").contract.model == "small"
