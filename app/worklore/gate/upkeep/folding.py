"""What a summary may stand in for, and putting it in its sources' place or taking it out again."""

from collections.abc import Sequence
from typing import NamedTuple

from worklore import access, knowledge, policy
from worklore.access import Caller, Role
from worklore.core.errors import Conflict, Forbidden, InvalidInput
from worklore.gate.upkeep.statements import SOURCES, SUMMARIZE, SummarizeParams
from worklore.graph import ByIds, Tx, WriteTx
from worklore.knowledge import Item, KnowledgeKind, KnowledgeStatus, approval, lifecycle
from worklore.proposals import Proposal

_FOLDED = "Folded into "
_UNDONE = "Its compaction was undone."


class Undone(NamedTuple):
    summary: Item
    restored: list[Item]


def obstacle(item: Item) -> str | None:
    """Why a summary could not do this item's work."""
    if item.kind is not KnowledgeKind.MEMORY:
        return f"it is a {item.kind.lower()}, and only memories are folded"
    if item.pinned:
        return "it is pinned"
    if item.key or item.overrides or item.origin:
        return "it hides others, by its key, by `overrides` or as a promoted copy"
    return None


def setting(item: Item) -> object:
    """What the sources of one summary must share."""
    return item.place, item.valid_from, item.valid_until


def fold(tx: WriteTx, caller: Caller, proposal: Proposal, summary: Item) -> None:
    """Retire the sources before linking them, or that would flag their own summary."""
    held = lifecycle.hold(tx, caller, dict.fromkeys(proposal.folds, "proposal"))
    lifecycle.set_status(tx, caller, held, KnowledgeStatus.RETIRED, _reason(summary.id))
    tx.run(SUMMARIZE, SummarizeParams(proposal=proposal.id, summary=summary.id))


def undo(tx: WriteTx, caller: Caller, id: str) -> Undone:
    """Retire a summary, and bring back the sources that are still retired on its account."""
    (held,) = lifecycle.hold(tx, caller, {id: "summary"})
    if not held.item.partition.owner:
        access.require(caller, Role.REVIEWER, held.scope, "undo a compaction")
    if approval.is_needed(caller, held.item, held.scope, policy.at(tx, held.scope)):
        raise Forbidden(
            "Your changes here wait for approval. Retire the summary and restore its sources."
        )
    if not (ids := sources(tx, caller, [id]).get(id)):
        raise InvalidInput("It is no summary, or its sources are forgotten.", field="summary")
    folded = [
        one
        for one in lifecycle.hold(tx, caller, dict.fromkeys(ids, "summary"))
        if one.item.retired_reason == _reason(id)
    ]
    if held.item.retired_reason and held.item.retired_reason.startswith(_FOLDED):
        raise Conflict("It is folded into a later summary. Undo that one first.", field="summary")
    restored = lifecycle.set_status(tx, caller, folded, KnowledgeStatus.ACTIVE, None)
    (summary,) = lifecycle.set_status(tx, caller, [held], KnowledgeStatus.RETIRED, _UNDONE)
    return Undone(summary, restored)


def sources(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, list[str]]:
    """A summary lies in its sources' partition, so its readers are theirs."""
    readable = knowledge.get_items(tx, caller, ids)
    return dict(tx.all(SOURCES, ByIds(ids=list(readable))))


def _reason(summary: str) -> str:
    return f"{_FOLDED}{summary}."
