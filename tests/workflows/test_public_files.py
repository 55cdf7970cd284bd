"""Files that real tools saved, counted a second time with the standard library alone."""

import json
import re
from collections import Counter
from xml.etree import ElementTree

import pytest

from tests.support.data import DATA, needs_data
from tests.workflows.builders import keys, part
from worklore.core.errors import InvalidInput
from worklore.workflows import Format, carry_identity, diff, export, read

pytestmark = needs_data

BPMN = r"\{http://www.omg.org/spec/BPMN/20100524/MODEL\}"
NODE = BPMN + r"(task|\w+Task|\w+Event|\w+Gateway|\w*[sS]ubProcess|transaction|callActivity)"


def each(pattern):
    paths = sorted(DATA.glob(pattern))
    return pytest.mark.parametrize("path", paths, ids=[f"{p.parent.name}/{p.name}" for p in paths])


def assert_survives_exports(workflow):
    for format in (Format.JSON, Format.BPMN):
        assert diff(workflow, read(export(workflow, format).encode())).is_empty


@each("**/*.bpmn")
def test_a_bpmn_file_imports_whole_and_survives_exports(path):
    try:
        root = ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        with pytest.raises(InvalidInput, match=f"Line {error.position[0]}: "):
            read(path.read_bytes())
        return
    inside = [node for process in root.findall("{*}process") for node in process.iter()]
    nodes = {node.get("id") for node in inside if re.fullmatch(NODE, node.tag)}
    flows = Counter(
        tuple(node.get(end).split(":")[-1] for end in ("sourceRef", "targetRef"))
        for node in root.iter()
        if re.fullmatch(BPMN + "(sequence|message)Flow", node.tag)
    )

    workflow = read(path.read_bytes())

    assert sorted(keys(workflow.steps)) == sorted(nodes)
    assert Counter((edge.source, edge.target) for edge in workflow.edges) == flows
    drawn = {shape.get("bpmnElement").split(":")[-1] for shape in root.findall(".//{*}BPMNShape")}
    assert drawn & nodes <= workflow.layout.shapes.keys()
    assert_survives_exports(workflow)


@each("n8n/*.json")
def test_an_n8n_file_imports_whole_and_survives_exports(path):
    document = json.loads(path.read_bytes())
    nodes = [node["id"] for node in document["nodes"] if "stickyNote" not in node["type"]]

    workflow = read(path.read_bytes())

    assert keys(workflow.steps) == nodes
    assert len(workflow.edges) == json.dumps(document["connections"]).count('"node":')
    assert '"credentials"' not in workflow.stored()
    assert_survives_exports(workflow)


def test_steps_keep_their_identity_through_a_real_history():
    versions = []
    for path in sorted(DATA.glob("invoice-history/[0-9]*.bpmn")):
        imported = read(path.read_bytes())
        versions.append(carry_identity(versions[-1], imported) if versions else imported)
    diffs = dict(enumerate(map(diff, versions, versions[1:]), start=2))

    assert [n for n, found in diffs.items() if found.is_empty] == []
    assert [n for n, found in diffs.items() if found.steps.added or found.steps.removed] == [2, 5]
    assert [change.after.key for change in diffs[3].steps.changed] == ["invoiceReceived"]
    assert [change.after.key for change in diffs[13].steps.changed] == ["approveInvoice"]
    assert part(versions[-1], "invoiceReceived").file_id == "StartEvent_1"
    assert_survives_exports(versions[-1])
