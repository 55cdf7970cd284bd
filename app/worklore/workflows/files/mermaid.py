"""Write a Mermaid flowchart. Node ids are generated and names escaped, so names stay text."""

from collections import defaultdict
from collections.abc import Iterator

from worklore.workflows.definition import Definition
from worklore.workflows.parts import Edge, EdgeKind, Element, ElementKind, Step, StepKind

_BRACKETS = {
    StepKind.AGENT: ("{{", "}}"),
    StepKind.HUMAN: ("(", ")"),
    StepKind.DECISION: ("{", "}"),
    StepKind.GATEWAY: ("{", "}"),
    StepKind.SUB_WORKFLOW: ("[[", "]]"),
    StepKind.EVENT: ("([", "])"),
    StepKind.MEMORY: ("[(", ")]"),
}


def write(definition: Definition) -> str:
    ids = {part.key: f"n{number}" for number, part in enumerate(definition.parts, 1)}
    pools = {e.process: e.key for e in definition.elements if e.kind is ElementKind.POOL}
    ends = {key for edge in definition.edges for key in (edge.source, edge.target)}
    groups = {
        element.key: element
        for element in definition.elements
        if element.kind in (ElementKind.POOL, ElementKind.LANE) or element.key in ends
    }
    inside: dict[str | None, list[Step | Element]] = defaultdict(list)
    for group in groups.values():
        lane_of = group.parent if group.kind is ElementKind.LANE else None
        inside[lane_of if lane_of in groups else lane_of and pools.get(lane_of)].append(group)
    for step in definition.steps:
        pool = step.process and pools.get(step.process)
        inside[step.container or step.lane or pool].append(step)

    def block(outer: str | None, indent: str) -> Iterator[str]:
        for part in inside[outer]:
            name = _quoted(part.name or (part.type or part.kind.lower()).removeprefix("bpmn:"))
            if inside[part.key]:
                yield f"{indent}subgraph {ids[part.key]} [{name}]"
                yield from block(part.key, indent + "  ")
                yield f"{indent}end"
            else:
                kind = part.kind if isinstance(part, Step) else StepKind.TASK
                left, right = _BRACKETS.get(kind, ("[", "]"))
                yield f"{indent}{ids[part.key]}{left}{name}{right}"

    lines = ["flowchart LR", *block(None, "  ")]
    lines += [f"  {ids[e.source]} {_arrow(e)} {ids[e.target]}" for e in definition.edges]
    lines += [f"  {ids[s.attached_to]} -.- {ids[s.key]}" for s in definition.steps if s.attached_to]
    return "\n".join(lines) + "\n"


def _arrow(edge: Edge) -> str:
    if edge.kind is EdgeKind.SEQUENCE:
        arrow, label = "-->", edge.label or edge.condition
    else:
        arrow, label = "-.->", edge.label or edge.kind.lower().replace("_", " ")
    return f"{arrow}|{_quoted(label)}|" if label else arrow


def _quoted(text: str) -> str:
    """Anything but letters, digits and harmless punctuation becomes a character reference."""
    flat = " ".join(text.split()) or " "
    return '"' + "".join(c if c.isalnum() or c in " ,?'/" else f"#{ord(c)};" for c in flat) + '"'
