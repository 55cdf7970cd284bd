"""Consolidation retires what is surely redundant, and suggests the rest to the review queue.

It works things out from the index, holding no lock. It then writes in short transactions, each of
which checks its share again, so stopping half-way does no harm and a second run finishes the job.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TypeVar

from worklore import access, audit, index, knowledge, policy
from worklore.access import Actor, Audience, Caller, Credentials, Partition, Role, Scope
from worklore.audit.models import Author
from worklore.core.errors import Forbidden
from worklore.gate.likeness import shared_view
from worklore.gate.upkeep import likeness, redundancy
from worklore.gate.upkeep.models import Consolidated, ReviewReason, Suggestion
from worklore.gate.upkeep.queue import within_reach
from worklore.gate.upkeep.statements import (
    RETIRE,
    SUGGEST,
    TIES,
    Retired,
    RetireParams,
    SuggestParams,
    Ties,
)
from worklore.gate.upkeep.stock import Stock
from worklore.graph import ByIds, Graph, Tx, WriteTx
from worklore.index import Index, Shelf
from worklore.knowledge import Item, approval
from worklore.knowledge.permission import require_write
from worklore.policy import Policy
from worklore.recall.disputes import RELATED

T = TypeVar("T")

_BATCH = 500


@dataclass(frozen=True)
class Mandate:
    """Leave to consolidate one partition."""

    partition: Partition
    scope: Scope
    epoch: str
    may_read: Callable[[Partition], bool]
    may_retire: Callable[[Item], bool]
    author: Callable[[Tx], Author]
    """Asked in each transaction, so that it can refuse once a right is gone."""

    def record(self, tx: WriteTx, action: str, ids: Sequence[str]) -> None:
        author = self.author(tx)
        if ids:
            audit.record(tx, author, action, self.scope, *ids, owner=self.partition.owner)


@dataclass(frozen=True, eq=False)
class Consolidator:
    graph: Graph
    catalog: Index[Item]

    def on_demand(self, credentials: Credentials, scope: str) -> Consolidated:
        mandates = self.graph.read(lambda tx: _mandates(tx, credentials, scope))
        done = [self.carry_out(mandate) for mandate in mandates]
        return Consolidated(
            sum(one.retired_count for one in done), sum(one.suggested_count for one in done)
        )

    def carry_out(self, mandate: Mandate) -> Consolidated:
        own, now = mandate.partition, self.graph.clock()
        revisions = self.graph.read(lambda tx: shared_view(tx, own, mandate.scope.lineage))
        readable = {one: at for one, at in revisions.items() if mandate.may_read(one)}
        shelves = self.catalog.shelves(mandate.epoch, readable)
        shelf = shelves.pop(own, Shelf())

        groups = list(redundancy.twins(item for item in shelf if item.is_live(now)))
        ties = self.graph.read(lambda tx: _ties(tx, (one for group in groups for one in group)))
        apart = {id for id, found in ties.items() if found.apart}
        pairs: list[tuple[Item, Item]] = []
        for group in groups:
            free = [item for item in group if item.id in ties and item.id not in apart]
            fixed = {one.id for one in free if ties[one.id].tied or not mandate.may_retire(one)}
            pairs += redundancy.redundant(free, fixed)
        retired: set[str] = set()
        for batch in _batches(pairs):
            retired.update(self.graph.write(partial(_retire, mandate=mandate, pairs=batch)))

        def remains(item: Item) -> bool:
            return item.is_live(now) and item.binding is None and item.id not in retired

        found = _suggestions(Stock.of([shelf], remains), Stock.of(shelves.values(), remains), apart)
        suggested = sum(
            self.graph.write(partial(_suggest, mandate=mandate, suggestions=batch))
            for batch in _batches(found)
        )
        return Consolidated(len(retired), suggested)


def _mandates(tx: Tx, credentials: Credentials, ref: str) -> list[Mandate]:
    caller = access.identify(tx, credentials)
    top = access.get_scope(tx, caller, ref)
    curated, revisions = within_reach(tx, caller, top.id)
    ours = {
        partition: scope
        for partition, scope in curated.items()
        if partition.owner or access.holds(caller, Role.REVIEWER, scope.lineage)
    }
    if not ours:
        access.require(caller, Role.REVIEWER, top, "consolidate shared items")
    subjects = access.load_actors(tx, caller.organization, (p.actor for p in ours if p.actor))

    in_force = policy.in_force(tx, list(ours.values()))

    def author(partition: Partition, scope: Scope, tx: Tx) -> Caller:
        present = access.identify(tx, credentials)
        if not partition.owner:
            access.require(present, Role.REVIEWER, scope, "consolidate shared items")
        return present

    # The widest first, so that nothing is compared with an item that is about to go.
    return [
        Mandate(
            partition,
            scope,
            caller.epoch,
            revisions.__contains__,
            partial(
                _may_retire,
                caller,
                scope,
                subjects.get(partition.actor or ""),
                in_force[scope.id].policy,
            ),
            partial(author, partition, scope),
        )
        for partition, scope in sorted(
            ours.items(), key=lambda one: (len(one[1].lineage), one[0].about is not Audience.ALL)
        )
    ]


def _may_retire(
    caller: Caller, scope: Scope, subject: Actor | None, own: Policy, item: Item
) -> bool:
    try:
        require_write(caller, item, scope, subject)
    except Forbidden:
        return False
    return not approval.is_needed(caller, item, scope, own)


def _batches(rows: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, _BATCH)):
        yield batch


def _ties(tx: Tx, items: Iterable[Item]) -> dict[str, Ties]:
    ids = [item.id for item in items]
    return {found.id: found for found in tx.all(TIES, ByIds(ids=ids))} if ids else {}


def _retire(tx: WriteTx, mandate: Mandate, pairs: Sequence[tuple[Item, Item]]) -> list[str]:
    revision = index.advance(tx, [mandate.partition])[mandate.partition]
    present = knowledge.load_items(tx, list({item.id for pair in pairs for item in pair}))
    ties = _ties(tx, present.values())

    def untouched(item: Item) -> bool:
        return present.get(item.id) == item and not ties[item.id].apart

    rows = [
        Retired(id=twin.id, reason=f"Duplicate of {keeper.id}.")
        for twin, keeper in pairs
        if untouched(twin) and untouched(keeper) and not ties[twin.id].tied
    ]
    tx.run(RETIRE, RetireParams(rows=rows, revision=revision, now=tx.now()))
    ids = [row.id for row in rows]
    mandate.record(tx, "knowledge.consolidate", ids)
    return ids


def _suggestions(own: Stock, inherited: Stock, apart: Container[str]) -> Iterator[Suggestion]:
    """Of each pair, the newer or the nearer item is the one to be queued."""
    beside = likeness.near_duplicates(own.vectors, RELATED)
    above = likeness.closest_among(own.vectors, inherited.vectors, RELATED)
    for others, pairs in ((own, beside), (inherited, above)):
        for at, rival, _ in pairs:
            item, other = own.items[at], others.items[rival]
            if others is own and item.id < other.id:
                item, other = other, item
            found = redundancy.suggestion(item, other, [own.vectors[at], others.vectors[rival]])
            meant = item.id in apart or other.id in apart
            if found and not (meant and found.reason is ReviewReason.DUPLICATE):
                yield found


def _suggest(tx: WriteTx, mandate: Mandate, suggestions: Sequence[Suggestion]) -> int:
    """Returns how many of them stand undismissed."""
    standing = tx.run(SUGGEST, SuggestParams(rows=suggestions))
    mandate.record(tx, "knowledge.suggest", sorted({id for id, fresh in standing if fresh}))
    return len(standing)
