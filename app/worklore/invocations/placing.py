"""Where a step sits: among its neighbours, in a workflow that came from others."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from worklore import workflows
from worklore.access import Actor, Caller
from worklore.core.errors import InvalidInput, NotFound
from worklore.graph import ByIds, Tx
from worklore.invocations import limits
from worklore.recall.focus import Focus
from worklore.workflows import EdgeKind, Step, TaskContract, Workflow
from worklore.workflows.reading import load_definitions, may_read
from worklore.workflows.statements import SOURCES


class Neighbour(NamedTuple):
    step: Step
    condition: str | None


class Place(NamedTuple):
    workflow: Workflow
    version: str
    step: Step
    before: Sequence[Neighbour]
    after: Sequence[Neighbour]
    ancestors: Sequence[Workflow]
    focus: Focus

    @property
    def contract(self) -> TaskContract:
        return self.step.contract or TaskContract()


def locate(
    tx: Tx, caller: Caller, agent: Actor, workflow: str | None, version: str | None, key: str | None
) -> Place | None:
    if workflow is None and version is None and key is None:
        return None
    if workflow is None or key is None:
        raise InvalidInput("Name both a workflow and its step, or neither.", field="step")
    found = workflows.get_workflow(tx, caller, workflow)
    if version and workflows.get_version(tx, caller, version).workflow != found.id:
        raise NotFound("workflow version", field="version")
    version = version or found.head.id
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
    most = limits.NEIGHBOURS
    # A preview shows only what both the reviewer and the agent may read.
    readers = (caller, caller.model_copy(update={"actor": agent}))
    sources = workflows.sources(tx, [found.id])[found.id]
    others = [source for source in sources if source != found.id]
    ancestors = _ancestors(tx, readers, found.id, others) if others else []
    focus = Focus(frozenset(sources.items()), key)
    return Place(found, version, steps[key], before[:most], after[:most], ancestors, focus)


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
