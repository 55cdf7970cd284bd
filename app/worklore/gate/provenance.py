"""Where an item came from, and the flag on a copy whose source has changed."""

from collections.abc import Sequence

from worklore import access, index, knowledge
from worklore.access import Caller, Role
from worklore.core.paging import Page, Paging, newest_first
from worklore.gate.statements import FLAGGED, PROVENANCE, UNFLAG, Provenance
from worklore.graph import ById, ByIds, Tx, WriteTx
from worklore.knowledge import Item, pipeline
from worklore.knowledge.lifecycle import hold
from worklore.knowledge.statements import PartitionsParams


def provenances(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, Provenance]:
    """A flag tells of its source, so it is for that source's readers and the copy's reviewers."""
    found = tx.all(PROVENANCE, ByIds(ids=ids))
    partitions = {p for one in found for p in (one.partition, one.flagged_by) if p}
    allowed = access.readable(tx, caller, partitions)
    shown = {}
    for one in found:
        if scope := allowed.get(one.partition):
            told = one.flagged_by in allowed or access.oversees(caller, scope.lineage)
            unflagged = one.model_copy(update={"flag": None, "flagged_at": None})
            shown[one.id] = one if one.flag and told else unflagged
    return shown


def flagged(tx: Tx, caller: Caller, scope: str | None, paging: Paging) -> Page[Item]:
    """The active flagged items at or beneath a scope, where the caller oversees, newest first."""
    sites = [s for s in access.subtree(tx, caller, scope) if access.oversees(caller, s.lineage)]
    partitions = list(index.readable_in(tx, caller, [site.id for site in sites], sites))
    ids = tx.all(FLAGGED, PartitionsParams(partitions=partitions))
    return newest_first(knowledge.load_items(tx, ids).values(), paging)


def clear_flag(tx: WriteTx, caller: Caller, id: str) -> Item:
    """Say that a copy still holds as it is."""
    (held,) = hold(tx, caller, {id: "id"})
    access.require(caller, Role.REVIEWER, held.scope, "clear a flag")
    if tx.run(UNFLAG, ById(id=id)):
        pipeline.record(tx, caller, "knowledge.unflag", [(held.scope, held.item)])
    return held.item
