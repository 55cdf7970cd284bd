"""The tools for workflows and lineage. Stored text is quoted, so it cannot pose as our own."""

from typing import Annotated

from pydantic import Field

from worklore.client.calls.workflows import WorkflowRef
from worklore.mcp.memory import ItemId
from worklore.mcp.visit import Visit, tool

WorkflowId = Annotated[str, Field(description="A workflow's id, from `workflows`.")]

_MOST_LINES = 500
_MOST_ANCESTORS = 20


@tool("List workflows")
async def workflows(
    visit: Visit,
    under: Annotated[str | None, Field(description="Only at or beneath this scope.")] = None,
) -> str:
    """List the workflows (stored processes, made of steps) that you may read, with their ids."""
    lines = []
    async for found in visit.lore.workflows(under):
        lines.append(f"{found.id} {_named(found)}, version {found.head.number}")
        if len(lines) > _MOST_LINES:
            break
    return _joined(lines) or "There are no workflows here."


@tool("Read a workflow")
async def workflow(visit: Visit, id: WorkflowId) -> str:
    """Read a workflow's present steps, each with its key, its task and what follows it. Pass the
    workflow's id and a step's key to `recall` for the knowledge attached to that step."""
    version = await visit.lore.workflow_version((await visit.lore.workflow(id)).head.id)
    onward = version.onward()
    lines = [f"{_named(version.workflow)}, version {version.number}"]
    for step in version.steps:
        task = f", task {step.contract.task!r}" if step.contract and step.contract.task else ""
        then = ", ".join(
            f"{edge.target!r} if {edge.guard!r}" if edge.guard else repr(edge.target)
            for edge in onward[step.key]
        )
        name = f" {step.name!r}" if step.name else ""
        lines.append(f"{step.key!r}: {step.kind.lower()}{name}{task}{then and f'; then {then}'}")
    return _joined(lines)


@tool("Trace a workflow's history")
async def workflow_history(visit: Visit, id: WorkflowId) -> str:
    """Find where a workflow came from, through edits, forks and merges, and what its latest
    version changed."""
    head = (await visit.lore.workflow(id)).head
    ancestors = []
    async for ancestor in visit.lore.ancestors(head.id):
        ancestors.append(ancestor.version)
        if len(ancestors) == _MOST_ANCESTORS:
            break
    if not ancestors:
        return f"Version {head.number} derives from no version that you may read."
    lines = [f"Version {head.number} derives from these, the nearest {_MOST_ANCESTORS} at most:"]
    for version in ancestors:
        message = f": {version.message!r}" if version.message else ""
        lines.append(f"{_named(version.workflow)}, version {version.number}{message}")
    changes = (await visit.lore.diff(ancestors[0].id, head.id)).lines()
    return _joined([*lines, "Changes from the nearest:", *(changes or ["none"])])


@tool("Trace an item's lineage")
async def lineage(
    visit: Visit,
    id: ItemId,
    forward: Annotated[
        bool, Field(description="Show instead what it affects: its copies, workflows and runs.")
    ] = False,
) -> str:
    """Find out why an item is believed: the runs, reviews, proposals and approvals behind it."""
    return "\n".join((await visit.lore.lineage(id, forward=forward, limit=100)).lines())


def _named(found: WorkflowRef) -> str:
    return f"{found.name!r} in {found.scope}"


def _joined(lines: list[str]) -> str:
    more = [f"Only the first {_MOST_LINES} lines are shown."] if len(lines) > _MOST_LINES else []
    return "\n".join(lines[:_MOST_LINES] + more)


TOOLS = [workflows, workflow, workflow_history, lineage]
