"""`overrides` may name only items that the writer can read and the new item can hide."""

from collections.abc import Sequence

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
        for field, scope, (before, after, _) in steps
        for target in after.overrides
        if not before or target not in before.overrides
    ]
    targets = get_items(tx, caller, [target for *_, target in added])
    for field, scope, item, target in added:
        with within(field):
            if target not in targets:
                raise NotFound("item", field="overrides")
            if reason := obstacle(item, scope, targets[target]):
                raise InvalidInput(f"It cannot hide {target}: {reason}.", field="overrides")


def obstacle(item: Item, scope: Scope, target: Item) -> str | None:
    """Why `item`, lying in `scope`, could never hide `target`."""
    if target.partition.scope not in scope.lineage:
        return "that item lies neither in its scope nor above it"
    if target.kind is KnowledgeKind.GUIDELINE:
        return "guidelines are never hidden"
    if not can_hide(item, target):
        return "document text hides nothing" if item.document else "that item is reviewed"
    if _never_together(item, target):
        return "no recall holds both"
    mine = rank(item, 0)
    further = int(item.workflow is not None and target.workflow not in (None, item.workflow))
    theirs = rank(target, scope.lineage.index(target.partition.scope), further)
    if theirs <= mine:
        return f"that item comes first, by {theirs.rule_against(mine).lower()}"
    return None


def _never_together(a: Item, b: Item) -> bool:
    pairs = [(a.session, b.session), (a.run_key, b.run_key), (a.step, b.step)]
    if a.partition.about is b.partition.about:
        pairs.append((a.partition.actor, b.partition.actor))
    return any(mine and theirs and mine != theirs for mine, theirs in pairs)
