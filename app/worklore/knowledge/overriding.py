"""`overrides` may name only items that the writer can read and the new item can hide."""

from collections.abc import Container, Mapping, Sequence

from worklore import workflows
from worklore.access import Caller, Scope
from worklore.core.errors import InvalidInput, NotFound, within
from worklore.graph import Tx
from worklore.knowledge.models import Item, KnowledgeKind
from worklore.knowledge.precedence import can_hide, rank
from worklore.knowledge.reading import get_items
from worklore.knowledge.store import Step


def check(tx: Tx, caller: Caller, steps: Sequence[tuple[str, Scope, Step]]) -> None:
    added = [
        (field, scope, after, target)
        for field, scope, (before, after, *_) in steps
        for target in after.overrides
        if not before or target not in before.overrides
    ]
    targets = get_items(tx, caller, [target for *_, target in added])
    pairs = [(item.workflow, targets[id].workflow) for *_, item, id in added if id in targets]
    attached = {id for pair in pairs if all(pair) and pair[0] != pair[1] for id in pair if id}
    sources = workflows.sources(tx, list(attached))
    for field, scope, item, target in added:
        with within(field):
            if target not in targets:
                raise NotFound("item", field="overrides")
            if reason := obstacle(item, scope, targets[target], sources):
                raise InvalidInput(f"It cannot hide {target}: {reason}.", field="overrides")


def obstacle(
    item: Item, scope: Scope, target: Item, sources: Mapping[str, Container[str]] | None = None
) -> str | None:
    """Why `item`, lying in `scope`, could never hide `target`.

    `sources` says what their workflows descend from. Without it, the item's is taken to be nearer.
    """
    if target.partition.scope not in scope.lineage:
        return "that item lies neither in its scope nor above it"
    if target.kind is KnowledgeKind.GUIDELINE:
        return "guidelines are never hidden"
    if not can_hide(item, target):
        return "document text hides nothing" if item.document else "that item is reviewed"
    if _never_together(item, target):
        return "no recall holds both"
    further = 0
    if item.workflow and target.workflow and item.workflow != target.workflow:
        further = 1
        if sources and target.workflow not in sources[item.workflow]:
            if item.workflow not in sources[target.workflow]:
                return "neither one's workflow descends from the other's"
            further = -1
    mine = rank(item, 0)
    theirs = rank(target, scope.lineage.index(target.partition.scope), further)
    if theirs <= mine:
        return f"that item comes first, by {theirs.rule_against(mine).lower()}"
    return None


def _never_together(a: Item, b: Item) -> bool:
    pairs = [(a.session, b.session), (a.run_key, b.run_key), (a.step, b.step)]
    if a.partition.about is b.partition.about:
        pairs.append((a.partition.actor, b.partition.actor))
    return any(mine and theirs and mine != theirs for mine, theirs in pairs)
