"""The steps that come before or after a step."""

from collections import defaultdict, deque
from typing import NamedTuple

from worklore.core.errors import NotFound
from worklore.workflows.definition import Definition
from worklore.workflows.parts import EdgeKind, Step


class Reached(NamedTuple):
    step: Step
    distance: int


_Node = tuple[str, bool]
"""A step's key, and whether this is the moment when the steps inside it have finished."""


def downstream(definition: Definition, key: str) -> list[Reached]:
    """Every other step that can follow this one: each once, nearest first."""
    return _walk(definition, key, forwards=True)


def upstream(definition: Definition, key: str) -> list[Reached]:
    """Every other step that can lead to this one: each once, nearest first."""
    return _walk(definition, key, forwards=False)


def _hops(definition: Definition) -> list[tuple[_Node, _Node, int]]:
    """Edges, and the ways that have none: to a boundary event, into a container and out of it."""
    flows = [edge for edge in definition.edges if edge.kind is EdgeKind.SEQUENCE]
    entered, left = {edge.target for edge in flows}, {edge.source for edge in flows}
    hops = [((edge.source, True), (edge.target, False), 1) for edge in definition.edges]
    for step in definition.steps:
        start, end = (step.key, False), (step.key, True)
        hops.append((start, end, 0))
        if step.attached_to:
            hops.append(((step.attached_to, False), start, 1))
        elif step.container and step.key not in entered:
            hops.append(((step.container, False), start, 1))
        if step.container and step.key not in left:
            hops.append((end, (step.container, True), 0))
    return hops


def _walk(definition: Definition, key: str, *, forwards: bool) -> list[Reached]:
    steps = {step.key: step for step in definition.steps}
    if key not in steps:
        raise NotFound("step", field="step")
    onward = defaultdict(list)
    for source, target, length in _hops(definition):
        here, there = (source, target) if forwards else (target, source)
        onward[here].append((there, length))

    distances: dict[_Node, int] = {}
    queue = deque([((key, not forwards), 0)])
    while queue:
        node, distance = queue.popleft()
        if node not in distances:
            distances[node] = distance
            for there, length in onward[node]:
                (queue.append if length else queue.appendleft)((there, distance + length))
    return [
        Reached(steps[found], distance)
        for (found, finished), distance in distances.items()
        if not finished and found != key and found in steps
    ]
