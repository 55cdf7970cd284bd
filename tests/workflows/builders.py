"""Short ways to make definitions, and Hypothesis strategies for them."""

from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from worklore.workflows import (
    Definition,
    Edge,
    EdgeKind,
    Edit,
    Layout,
    Shape,
    Step,
    StepKind,
    TaskContract,
    apply_edits,
    read,
)

SAMPLES = Path(__file__).parent / "samples"
EXPENSES = (SAMPLES / "expenses.bpmn").read_text(encoding="utf-8")
HELPDESK = (SAMPLES / "helpdesk.json").read_text(encoding="utf-8")

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)


def expenses(*replacements):
    text = EXPENSES
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    return read(text.encode())


def flow(paths, **names):
    """`flow("a>b>c b>d")`. A step is named after its key unless `names` says otherwise."""
    chains = [path.split(">") for path in paths.split()]
    keys = dict.fromkeys(key for chain in chains for key in chain)
    return Definition(
        steps=[Step(key=key, kind="TASK", name=names.get(key, key)) for key in keys],
        edges=[
            Edge(key=f"{chain[i]}>{chain[i + 1]}", source=chain[i], target=chain[i + 1])
            for chain in chains
            for i in range(len(chain) - 1)
        ],
    )


def part(definition, key):
    return next(found for found in definition.parts if found.key == key)


def edited(definition, key, **fields):
    changed = part(definition, key).model_copy(update=fields)
    return apply_edits(definition, [Edit(**{type(changed).__name__.lower(): changed})])


def keys(parts):
    return [found.key for found in parts]


texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=8)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 9) | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=3,
)
configurations = st.dictionaries(st.sampled_from(["a", "b", "@c"]) | texts, json_values, max_size=2)


@st.composite
def definitions(draw):
    steps, names = [], draw(st.lists(texts, min_size=2, max_size=6))
    for number, name in enumerate(names):
        kind = draw(st.sampled_from(StepKind))
        containers = [step.key for step in steps if step.kind is StepKind.SUB_WORKFLOW]
        contract = TaskContract(task=name, output_schema={"type": "object"})
        steps.append(
            Step(
                key=f"{number}{name}",
                kind=kind,
                name=name,
                container=draw(st.sampled_from([None, *containers])),
                settings=draw(configurations),
                contract=contract if kind is StepKind.AGENT else None,
            )
        )
    ends = st.sampled_from(keys(steps))
    edges = [
        Edge(
            key=f"edge {number}",
            source=draw(ends),
            target=draw(ends),
            kind=draw(st.sampled_from([EdgeKind.SEQUENCE, EdgeKind.MESSAGE, EdgeKind.TOOL])),
            label=draw(st.none() | texts),
            condition=draw(st.none() | texts),
            is_default=draw(st.booleans()),
        )
        for number in range(draw(st.integers(0, 6)))
    ]
    shapes = {key: Shape(x=draw(st.integers(0, 99)), y=0) for key in draw(st.sets(ends))}
    return Definition(steps=steps, edges=edges, layout=Layout(shapes=shapes))
