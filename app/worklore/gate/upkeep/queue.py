"""The review queue, review dates and `confirm`. What needs a look is worked out when read."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from operator import attrgetter

from worklore import access, index, knowledge, policy
from worklore.access import Caller, Partition, Role, Scope
from worklore.core.errors import Conflict
from worklore.core.paging import Page, Paging, cut
from worklore.gate.statements import FLAGGED
from worklore.gate.upkeep.models import (
    Confirmation,
    Entry,
    Finding,
    QueueFilter,
    ReviewReason,
    Standing,
    Tally,
    Usage,
)
from worklore.gate.upkeep.statements import (
    CONFIRM,
    QUEUE,
    STANDINGS,
    ConfirmParams,
    Desk,
    Queued,
    QueueParams,
)
from worklore.graph import ByIds, Tx, WriteTx
from worklore.knowledge import Item, KnowledgeKind, pipeline
from worklore.knowledge.lifecycle import hold
from worklore.knowledge.statements import PartitionsParams

GRACE = timedelta(days=14)
"""How long a new item has to be used, and a new learning to be borne out."""
WEAK = 0.5
_EVERYTHING = 2**31
_FEW_DESKS = 50


def curates(caller: Caller, partition: Partition, scope: Scope) -> bool:
    """Of a partition that the caller may read: whether its upkeep is the caller's business."""
    return partition.owner is not None or access.oversees(caller, scope.lineage)


def within_reach(
    tx: Tx, caller: Caller, scope: str | None
) -> tuple[dict[Partition, Scope], dict[Partition, int]]:
    """The partitions that the caller curates at or beneath a scope, and the revisions of all that
    it may read there or above."""
    top = access.get_scope(tx, caller, scope or caller.organization)
    beneath = {one.id: one for one in access.subtree(tx, caller, top.id)}
    revisions = index.readable_in(tx, caller, list({*beneath, *top.lineage}), beneath.values())
    sites = {p: beneath[p.scope] for p in revisions if p.scope in beneath}
    return {p: site for p, site in sites.items() if curates(caller, p, site)}, revisions


def review_queue(tx: Tx, caller: Caller, wanted: QueueFilter, paging: Paging) -> Page[Entry]:
    page = cut(_queued(tx, caller, wanted, paging), paging)
    items = knowledge.load_items(tx, [row.id for row in page.nodes])
    entries = [Entry(items[row.id], _findings(row)) for row in page.nodes if row.id in items]
    return Page(entries, page.has_next_page, page.end_cursor)


def tally(tx: Tx, caller: Caller, wanted: QueueFilter) -> Tally:
    rows = _queued(tx, caller, wanted, None)
    counts = Counter[ReviewReason]()
    for row in rows:
        counts.update(dict.fromkeys(row.reasons, row.count))
    return Tally(sum(row.count for row in rows), {one: counts[one] for one in ReviewReason})


def _queued(tx: Tx, caller: Caller, wanted: QueueFilter, paging: Paging | None) -> list[Queued]:
    curated, readable = within_reach(tx, caller, wanted.scope)
    now = tx.now()
    due_before = {
        id: {
            kind.value: now - timedelta(days)
            for kind in KnowledgeKind
            if (days := one.policy.review_days(kind))
        }
        for id, one in policy.throughout(tx, curated.values()).items()
    }
    limit = paging.first + 1 if paging else _EVERYTHING
    params = QueueParams(
        desks=[
            Desk(partition=one, private=bool(one.owner), due_before=due_before[one.scope])
            for one in curated
        ],
        readable=list(readable),
        flagged=tx.all(FLAGGED, PartitionsParams(partitions=list(curated))),
        reasons=wanted.reasons,
        now=now,
        settled=now - GRACE,
        weak=WEAK,
        after=(paging and paging.after) or "",
        each=limit,
        limit=limit,
        tally=paging is None,
    )
    if paging and len(curated) > _FEW_DESKS:
        # Only a desk whose own first entry would make the page can have any entry on it.
        leading = {row.partition for row in tx.all(QUEUE, params.model_copy(update={"each": 1}))}
        if not leading:
            return []
        desks = [desk for desk in params.desks if desk.partition in leading]
        params = params.model_copy(update={"desks": desks})
    return tx.all(QUEUE, params)


def _findings(row: Queued) -> list[Finding]:
    own = [Finding(reason=reason) for reason in row.reasons]
    found = [*own, *sorted(row.links, key=attrgetter("other"))]
    return sorted(found, key=lambda finding: list(ReviewReason).index(finding.reason))


def standings(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, Standing]:
    """Use is shown only to curators, so that no tenant learns of another's from the platform."""
    found = tx.all(STANDINGS, ByIds(ids=ids))
    sites = access.readable(tx, caller, {marks.partition for marks in found})
    in_force = policy.in_force(tx, list(sites.values()))
    shown = {}
    for marks in found:
        if scope := sites.get(marks.partition):
            reviewed = max(marks.updated_at, marks.confirmed_at or marks.updated_at)
            days = in_force[scope.id].policy.review_days(marks.kind)
            due = reviewed + timedelta(days) if days else None
            usage = Usage(marks.uses or 0, marks.last_used_on)
            told = curates(caller, marks.partition, scope)
            shown[marks.id] = Standing(due, marks.confirmed_at, usage if told else None)
    return shown


def confirm(tx: WriteTx, caller: Caller, confirmation: Confirmation) -> list[Item]:
    """Say that items still hold as they are."""
    fields = {id: f"ids[{position}]" for position, id in enumerate(confirmation.ids)}
    held = hold(tx, caller, fields)
    for one in held:
        if not one.item.partition.owner:
            access.require(caller, Role.REVIEWER, one.scope, "confirm a shared item")
        if not one.item.is_live(tx.now()):
            raise Conflict(
                "Only an active item is confirmed. Restore or revive it first.",
                field=fields[one.item.id],
            )
    tx.run(CONFIRM, ConfirmParams(ids=list(fields), now=tx.now()))
    pipeline.record(tx, caller, "knowledge.confirm", [(one.scope, one.item) for one in held])
    return [one.item for one in held]
