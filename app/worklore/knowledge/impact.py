"""Which workflows an item reaches, and which items reach a workflow or a step."""

from collections import defaultdict
from collections.abc import Sequence

from worklore import access, workflows
from worklore.access import Caller, Scope
from worklore.core.paging import Page, Paging, newest_first, oldest_first
from worklore.graph import Tx
from worklore.knowledge.filters import Filter
from worklore.knowledge.models import Item
from worklore.knowledge.reading import get_items
from worklore.knowledge.statements import ATTACHED, AttachedParams, Target
from worklore.workflows import StepRef

Subject = tuple[str, str | None]
"""A workflow, and perhaps the key of one of its steps."""


def _within_reach(item: Item, workflow: str, workspace: Scope) -> bool:
    """A fork inherits only what lies on its workspace's path."""
    return item.workflow == workflow or item.partition.scope in workspace.lineage


def impacts(tx: Tx, caller: Caller, ids: Sequence[str], paging: Paging) -> dict[str, Page[str]]:
    """For each item, a page of the readable workflows that it applies to, oldest first."""
    items = get_items(tx, caller, ids)
    heirs = workflows.heirs(tx, list({item.workflow for item in items.values() if item.workflow}))
    readable = {one.id: (one.head, scope) for one, scope in workflows.under(tx, caller, None)}

    def needs(item: Item, id: str) -> StepRef | None:
        return StepRef(workflow=id, version=readable[id][0], key=item.step) if item.step else None

    reached = {
        item.id: {
            id: needs(item, id)
            for id in (heirs[item.workflow].keys() & readable.keys() if item.workflow else readable)
            if _within_reach(item, id, readable[id][1])
        }
        for item in items.values()
    }
    steps = workflows.known_steps(tx, (s for one in reached.values() for s in one.values() if s))
    return {
        item: oldest_first([id for id, s in found.items() if s is None or s in steps], paging, str)
        for item, found in reached.items()
    }


def attached_to(
    tx: Tx, caller: Caller, subjects: Sequence[Subject], filter: Filter, paging: Paging
) -> dict[Subject, Page[Item]]:
    """A page of the readable items on each subject, inherited ones too, before precedence."""
    found = workflows.get_workflows(tx, caller, [id for id, _ in subjects])
    sources = workflows.sources(tx, list(found))
    wanted: defaultdict[str, set[str | None]] = defaultdict(set)
    for id, step in subjects:
        for source in sources.get(id, ()):
            wanted[source].add(step)
    targets = [
        Target(workflow=id, itself=None in steps, steps=[step for step in steps if step])
        for id, steps in wanted.items()
    ]
    items = filter.select(tx.all(ATTACHED, AttachedParams(targets=targets)), tx.now())
    allowed = access.readable(tx, caller, {item.partition for item in items})
    by_step: defaultdict[str | None, list[Item]] = defaultdict(list)
    for item in items:
        if item.partition in allowed:
            by_step[item.step].append(item)

    def page(id: str, step: str | None) -> Page[Item]:
        inherited = (item for item in by_step[step] if item.workflow in sources[id])
        reaching = [item for item in inherited if _within_reach(item, id, found[id].scope)]
        return newest_first(reaching, paging)

    return {(id, step): page(id, step) for id, step in subjects if id in found}
