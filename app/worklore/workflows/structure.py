"""The rules on how parts may refer to each other."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pydantic.alias_generators import to_camel

from worklore.workflows import limits
from worklore.workflows.parts import AnyPart, Edge, EdgeKind, Element, ElementKind, Step, StepKind


class Problem(NamedTuple):
    part: AnyPart
    field: str
    message: str
    too_deep: bool = False


def problems(parts: Sequence[AnyPart]) -> Iterator[Problem]:
    known: dict[str, AnyPart] = {}
    for part in parts:
        if part.key in known:
            yield Problem(part, "key", f"The key {part.key!r} is used twice. Give each its own.")
        known[part.key] = part
    for part in parts:
        for field, key in part.references().items():
            if wanted := _wanted_instead(part, field, known.get(key)):
                message = (
                    f"The {to_camel(field)} of {part.key!r} is {key!r}, which is not {wanted} "
                    "of this workflow. Add that, or name another."
                )
                yield Problem(part, field, message)
    yield from _nesting_problems(known)


def _wanted_instead(part: AnyPart, field: str, found: AnyPart | None) -> str | None:
    kind = found.kind if found else None
    match field:
        case "container":
            return None if kind is StepKind.SUB_WORKFLOW else "a SUB_WORKFLOW step"
        case "attached_to":
            return None if isinstance(found, Step) and found is not part else "another step"
        case "lane":
            return None if kind is ElementKind.LANE else "a lane"
        case "process":
            return None if kind is ElementKind.PROCESS else "a process"
        case "parent":
            holds = isinstance(found, Element) or kind is StepKind.SUB_WORKFLOW
            return None if holds else "an element or a SUB_WORKFLOW step"
    if not isinstance(part, Edge):
        return None if found else "a part"
    if part.kind is EdgeKind.MESSAGE:
        return None if isinstance(found, Step | Element) else "a step or a pool"
    return None if isinstance(found, Step) else "a step"


def holder(part: AnyPart) -> str | None:
    """The key of what a part lies directly inside."""
    if isinstance(part, Step):
        return part.container or part.process
    return part.parent if isinstance(part, Element) else None


def _nesting_problems(known: Mapping[str, AnyPart]) -> Iterator[Problem]:
    for part in known.values():
        outer: AnyPart | None = part
        around: list[str] = []
        while outer := known.get(holder(outer) or "") if outer else None:
            around.append(outer.key)
            if len(around) > limits.NESTING:
                message = (
                    f"{part.key!r} lies inside itself or more than {limits.NESTING} levels deep. "
                    "Move it out."
                )
                field = "container" if isinstance(part, Step) else "parent"
                yield Problem(part, field, message, too_deep=len(set(around)) == len(around))
                break


def with_dependants(parts: Sequence[AnyPart], removed: set[str]) -> set[str]:
    """`removed`, and all that cannot exist without it: edges, nested steps, boundary events..."""
    dependants = defaultdict(list)
    for part in parts:
        for field, key in part.references().items():
            if field != "lane":  # a step outlives its lane
                dependants[key].append(part.key)
    gone, pending = set(removed), list(removed)
    while pending:
        found = [key for key in dependants[pending.pop()] if key not in gone]
        gone.update(found)
        pending += found
    return gone


def unused_key(wanted: str, taken: dict[str, int]) -> str:
    """Claim `wanted`, or else `wanted_2`, `wanted_3`... `taken` remembers how far each has got."""
    key = wanted
    while key in taken:
        taken[wanted] += 1
        key = f"{wanted[:120]}_{taken[wanted]}"
    taken[key] = 1
    return key
