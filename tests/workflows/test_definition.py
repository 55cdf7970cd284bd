import pytest
from hypothesis import given

from tests.workflows.builders import HELPDESK, definitions, expenses, flow, keys, part, seeded
from worklore.core.errors import InvalidInput, LimitExceeded, NotFound
from worklore.core.values import parse
from worklore.workflows import (
    Definition,
    downstream,
    limits,
    map_text,
    read,
    signature,
    similarity,
    upstream,
)


def task(key, **fields):
    return {"key": key, "kind": "TASK"} | fields


def with_schema(schema):
    return {"steps": [task("a", kind="AGENT", contract={"inputSchema": schema})]}


@pytest.mark.parametrize(
    ("data", "field", "cause"),
    [
        ({"steps": [task("a"), task("a")]}, "steps[1].key", "used twice"),
        ({"steps": [task("a", lane="x")]}, "steps[0].lane", "not a lane"),
        ({"steps": [task("a"), task("b", container="a")]}, "steps[1].container", "SUB_WORKFLOW"),
        (
            {"steps": [task("a", kind="SUB_WORKFLOW", container="a")]},
            "steps[0].container",
            "itself",
        ),
        ({"steps": [task("a", contract={})]}, "steps[0]", "AGENT"),
        ({"steps": [task("a", name="\0")]}, "steps[0].name", "NUL"),
        (
            {"steps": [task("a")], "edges": [{"key": "e", "source": "a", "target": "b"}]},
            "edges[0].target",
            "not a step",
        ),
    ],
)
def test_an_unsound_definition_is_refused_with_its_field(data, field, cause):
    with pytest.raises(InvalidInput, match=cause) as refusal:
        parse(Definition, data)
    assert refusal.value.field == field


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ({"properties": {"n": {"type": "intger"}}}, r"\$.properties.n.type"),
        ({"pattern": "("}, "regex"),
        ({"items": {"$ref": "other.json"}}, "never fetched"),
        ({"$ref": "#/$defs/missing"}, "not inside it"),
        ({"$schema": "urn:example:dialect"}, "unknown"),
        ({"$schema": 7}, "unknown"),
    ],
)
def test_a_contract_needs_valid_and_complete_schemas(schema, cause):
    with pytest.raises(InvalidInput, match=cause) as refusal:
        parse(Definition, with_schema(schema))
    assert refusal.value.field == "steps[0].contract.inputSchema"


@pytest.mark.parametrize(
    "schema",
    [
        {"$defs": {"n": {"items": {"$ref": "#/$defs/n"}}}, "$ref": "#/$defs/n"},
        {"properties": {"$ref": {"const": {"$ref": "only data"}}}},
        {"$schema": "http://json-schema.org/draft-07/schema#", "items": [{"$ref": "#"}]},
    ],
)
def test_schemas_may_refer_to_themselves(schema):
    assert parse(Definition, with_schema(schema)).steps[0].contract.input_schema == schema


def test_too_many_steps_exceed_a_limit():
    with pytest.raises(LimitExceeded, match=str(limits.STEPS)):
        parse(Definition, {"steps": [task(str(n)) for n in range(limits.STEPS + 1)]})


@seeded
@given(definitions())
def test_a_stored_definition_comes_back_equal(definition):
    assert Definition.from_stored(definition.stored()) == definition


@pytest.mark.parametrize("definition", [expenses(), read(HELPDESK.encode())], ids=["bpmn", "n8n"])
def test_map_text_reaches_every_string(definition):
    hidden = map_text(definition, lambda text: "X")

    def strings(value):
        if isinstance(value, dict):
            value = [item for name, item in value.items() if name != "kind"]
        if isinstance(value, list):
            return {found for item in value for found in strings(item)}
        return {value} if isinstance(value, str) else set()

    assert {text[0] for text in strings(hidden.model_dump(mode="json"))} == {"X"}
    assert {name[0] for step in hidden.steps for name in step.settings} == {"X"}
    assert len(hidden.parts) == len(definition.parts)
    assert map_text(definition, lambda text: text) == definition


def test_references_follow_a_key_whose_text_was_changed():
    changed = map_text(expenses(), lambda text: text.replace("check", "review"))
    assert part(changed, "late").attached_to == part(changed, "f1").target == "review"
    assert changed.layout.shapes["review"].x == 200


def distances(reached):
    return {found.step.key: found.distance for found in reached}


def test_reach_follows_loops_boundary_events_and_nesting():
    workflow = expenses()
    after = downstream(workflow, "check")
    assert distances(after) == {"ok": 1, "late": 1, "settle": 2, "pay": 3, "end": 3}
    assert [found.distance for found in after] == [1, 1, 2, 3, 3]
    assert distances(upstream(workflow, "check")) == {"start": 1, "ok": 1}
    assert distances(upstream(workflow, "pay")) == {"settle": 1, "ok": 2, "check": 3, "start": 4}
    assert keys(found.step for found in downstream(workflow, "pay")) == ["end"]
    with pytest.raises(NotFound):
        upstream(workflow, "f1")


def test_similarity_ignores_keys_and_falls_with_each_difference():
    original = signature(flow("a>b>c>d"))
    others = [flow("w>x>y>z", w="A", x="b", y="c", z="d"), flow("a>b>c>e"), flow("p>q>r>s")]
    same, near, far = (similarity(original, signature(other)) for other in others)
    assert 1 == same > near > far


def test_the_signature_of_a_large_workflow_is_bounded_and_still_tells():
    chains = (">".join(f"s{n}" for n in range(start, start + 1000)) for start in (0, 50))
    one, other = (signature(flow(chain)) for chain in chains)
    assert len(one) == 256
    assert 0.85 < similarity(one, other) < 1
