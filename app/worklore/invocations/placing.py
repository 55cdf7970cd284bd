"""Where a step sits: among its neighbours, in a workflow that came from others."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from cachetools import LRUCache, cached
from pydantic_core import to_json

from worklore import workflows
from worklore.access import Actor, Caller
from worklore.core.errors import InvalidInput, NotFound
from worklore.graph import ByIds, Tx, WriteTx
from worklore.invocations import limits
from worklore.recall.focus import Focus
from worklore.workflows import EdgeKind, Step, TaskContract, Workflow
from worklore.workflows.reading import load_definitions, may_read
from worklore.workflows.statements import SOURCES, WORKFLOWS

_CACHED_BYTES = 16_000_000
_STEP_BYTES = 2_000


class Neighbour(NamedTuple):
    step: Step
    condition: str | None


class Place(NamedTuple):
    workflow: Workflow
    version: str
    step: Step
    before: Sequence[Neighbour]
    after: Sequence[Neighbour]

    @property
    def contract(self) -> TaskContract:
        return self.step.contract or TaskContract()


class Descent(NamedTuple):
    ancestors: Sequence[Workflow]
    focus: Focus


def read_ahead(tx: WriteTx, workflow: str) -> None:
    """Start what `locate` and `trace` will ask, so that it travels with the caller's key."""
    tx.start_early(WORKFLOWS, ByIds(ids=[workflow]))
    tx.start_early(SOURCES, ByIds(ids=[workflow]))


def locate(
    tx: Tx, caller: Caller, workflow: str | None, version: str | None, key: str | None
) -> Place | None:
    if workflow is None and version is None and key is None:
        return None
    if workflow is None or key is None:
        raise InvalidInput("Name both a workflow and its step, or neither.", field="step")
    found = workflows.get_workflow(tx, caller, workflow)
    if version and workflows.get_version(tx, caller, version).workflow != found.id:
        raise NotFound("workflow version", field="version")
    version = version or found.head.id
    return Place(found, version, *_surroundings(tx, caller.epoch, version, key))


@cached(
    LRUCache(_CACHED_BYTES, lambda found: _STEP_BYTES + len(to_json(found))),
    key=lambda _, *which: which,
    lock=threading.Lock(),
)
def _surroundings(
    tx: Tx, epoch: str, version: str, key: str
) -> tuple[Step, Sequence[Neighbour], Sequence[Neighbour]]:
    """A version never changes, so this holds until a restore, whoever may read it."""
    definition = load_definitions(tx, [version])[version]
    steps = {step.key: step for step in definition.steps}
    if key not in steps:
        raise NotFound("step", field="step")
    flows = [
        edge
        for edge in definition.edges
        if edge.kind in (EdgeKind.SEQUENCE, EdgeKind.MESSAGE)
        and steps.keys() >= {edge.source, edge.target}
    ]
    before = [Neighbour(steps[e.source], e.condition) for e in flows if e.target == key]
    after = [Neighbour(steps[e.target], e.condition) for e in flows if e.source == key]
    return steps[key], before[: limits.NEIGHBOURS], after[: limits.NEIGHBOURS]


def forget_places() -> None:
    _surroundings.cache_clear()


def trace(tx: Tx, caller: Caller, agent: Actor, place: Place) -> Descent:
    id = place.workflow.id
    # A preview shows only what both the reviewer and the agent may read.
    readers = (caller, caller.model_copy(update={"actor": agent}))
    sources = workflows.sources(tx, [id])[id]
    others = [source for source in sources if source != id]
    ancestors = _ancestors(tx, readers, id, others) if others else []
    return Descent(ancestors, Focus(frozenset(sources.items()), place.step.key))


def _ancestors(tx: Tx, readers: Sequence[Caller], id: str, others: Sequence[str]) -> list[Workflow]:
    """Nearest first, and never by way of a workflow that a reader cannot read."""
    links = tx.all(SOURCES, ByIds(ids=[id]))
    unseen = workflows.get_workflows(tx, readers[0], others)
    sources = defaultdict(list)
    for link in sorted(links, key=lambda link: link.source):
        sources[link.heir].append(link.source)
    line, heirs = [], [id]
    for heir in heirs:
        for source in sources[heir]:
            workflow = unseen.pop(source, None)
            if workflow and all(may_read(r, workflow.environment, workflow.scope) for r in readers):
                line.append(workflow)
                heirs.append(source)
    return line[: limits.ANCESTORS]
