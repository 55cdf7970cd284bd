import pytest
from hypothesis import given
from lxml import etree

from tests.workflows.builders import (
    EXPENSES,
    HELPDESK,
    definitions,
    edited,
    expenses,
    keys,
    part,
    seeded,
)
from worklore.core.errors import InvalidInput, LimitExceeded
from worklore.workflows import Format, carry_identity, diff, export, read


def again(definition):
    return read(export(definition, Format.BPMN).encode())


def test_every_flow_node_is_a_step_with_its_place_and_configuration():
    workflow = expenses()
    assert workflow.name == "Expenses"
    assert {step.key: step.kind for step in workflow.steps} == {
        "start": "EVENT",
        "check": "HUMAN",
        "late": "EVENT",
        "ok": "GATEWAY",
        "settle": "SUB_WORKFLOW",
        "pay": "SUB_WORKFLOW",
        "end": "EVENT",
    }
    check, pay = part(workflow, "check"), part(workflow, "pay")
    assert check.lane == "finance"
    assert check.settings == {
        "@camunda:assignee": "clerk",
        "documentation": "Compare with the receipts.",
        "extensionElements": {
            "camunda:formData": {"camunda:formField": {"@id": "amount", "@type": "long"}}
        },
    }
    assert (pay.container, pay.process, pay.calls) == ("settle", "expenses", "payments")
    assert part(workflow, "yes").condition == "${amount < 500}"
    assert part(workflow, "again").is_default
    assert (part(workflow, "order").kind, part(workflow, "order").target) == ("MESSAGE", "bank")
    assert workflow.layout.shapes["check"].y == 80.5
    assert workflow.layout.routes["f1"].points == ((136, 120), (200, 120))


@pytest.mark.parametrize(
    "replacements",
    [
        [("xmlns:bpmn=", "xmlns="), ("bpmn:", "")],
        [("xmlns:camunda=", "xmlns:c7="), ("camunda:", "c7:")],
        [('sourceRef="pay"', 'sourceRef="tns:pay"')],
        [('id="timer"', 'id="made_up"'), ('name="Prüfen"', 'name="Prüfen" startQuantity="1"')],
        [("with the", "with <!-- all --><![CDATA[the]]>")],
        [("<bpmn:definitions", "<!DOCTYPE xml><bpmn:definitions")],
        [('x="200"', 'x="999"')],
        [('x="200"', 'x="NaN"')],
    ],
)
def test_how_a_tool_spells_or_draws_a_file_is_no_change(replacements):
    assert diff(expenses(), expenses(*replacements)).is_empty


@pytest.mark.parametrize("encoding", ["utf-16", "iso-8859-1", "windows-1252"])
def test_the_declared_encoding_is_used(encoding):
    assert read(EXPENSES.replace("UTF-8", encoding).encode(encoding)) == expenses()


def test_a_change_of_vendor_configuration_is_a_change_to_that_field_alone():
    [change] = diff(expenses(), expenses(('type="long"', 'type="string"'))).steps.changed
    [field] = change.fields
    assert field.field == "settings.extensionElements.camunda:formData.camunda:formField.@type"
    assert (change.after.key, field.before, field.after) == ("check", "long", "string")


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("</bpmn:userTask>", "</bpmn:task>", 22, "mismatch"),
        ('<bpmn:endEvent id="end"/>', '<bpmn:endEvent id="ok"/>', 32, "already used on line 28"),
        ('targetRef="end"', 'targetRef="nowhere"', 39, "no step has that id"),
        ('targetRef="end"', 'targetRef="note"', 39, "not a step"),
        ("BPMN/20100524/MODEL", "DMN", 2, "root element"),
    ],
)
def test_a_malformed_file_is_refused_with_line_and_cause(old, new, line, cause):
    with pytest.raises(InvalidInput, match=f"Line {line}: .*{cause}") as refusal:
        expenses((old, new))
    assert refusal.value.details == {"line": line}


def test_entities_are_neither_expanded_nor_fetched(tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("not for the workflow")
    for value in ('"text"', f'SYSTEM "{private.as_uri()}"'):
        doctype = f"<!DOCTYPE d [<!ENTITY e {value}>]><bpmn:definitions"
        with pytest.raises(InvalidInput, match="Line 2: The DOCTYPE declares entities"):
            expenses(("<bpmn:definitions", doctype), ("receipts", "&e;"))


def test_deep_or_wide_xml_is_refused():
    with pytest.raises(LimitExceeded, match=r"Line 15: .*nests"):
        expenses(("<camunda:formData>", "<camunda:formData>" + "<a>" * 100 + "</a>" * 100))
    with pytest.raises(LimitExceeded, match="attributes"):
        expenses(('type="long"', " ".join(f'a{n}=""' for n in range(600))))


def test_a_flow_saved_with_a_loose_end_is_kept_but_is_no_edge():
    draft = expenses((' targetRef="end"', ""))
    assert part(draft, "f3").kind == "LOOSE_FLOW"
    assert diff(draft, again(draft)).is_empty


def test_an_export_keeps_meaning_and_coordinates():
    workflow = expenses()
    assert diff(workflow, again(workflow)).is_empty
    assert again(workflow).layout.shapes["check"] == workflow.layout.shapes["check"]


def test_an_export_draws_every_step_and_edge_that_had_no_coordinates():
    for workflow in (expenses(), read(HELPDESK.encode())):
        layout = again(workflow).layout
        assert set(keys(workflow.steps)) <= layout.shapes.keys()
        assert {e.key for e in workflow.edges if e.kind != "MESSAGE"} <= layout.routes.keys()


def test_an_export_uses_the_latest_ids_and_still_knows_the_keys():
    workflow = carry_identity(expenses(), expenses(('"start"', '"Event_9"')))
    tree = etree.fromstring(export(workflow, Format.BPMN).encode())
    assert tree.find(".//{*}startEvent").get("id") == "Event_9"
    assert diff(workflow, again(workflow)).is_empty


def test_settings_that_are_no_xml_survive_an_export():
    workflow = edited(expenses(), "check", settings={"retries": 3, "@bad name": "x", "@id": "y"})
    assert diff(workflow, again(workflow)).is_empty


@seeded
@given(definitions())
def test_any_definition_survives_an_export(definition):
    assert diff(definition, again(definition)).is_empty
