"""Destroying items in bulk, or some of their versions, whoever may read them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from worklore import access, audit, index
from worklore.access import Caller, Partition, StoredPartition
from worklore.core.ids import new_id
from worklore.core.time import Instant
from worklore.core.values import Input
from worklore.graph import ByIds, Read, Tx, Write, WriteTx
from worklore.knowledge.lifecycle import destroy_at
from worklore.knowledge.models import Item, Version, values_of
from worklore.knowledge.reading import load_items
from worklore.knowledge.statements import (
    LINK_OVERRIDES,
    REVISE,
    Saved,
    SaveParams,
    Stamp,
)


class SomeParams(Input):
    partitions: Sequence[StoredPartition]
    limit: int


class Cut(Stamp):
    versions: Sequence[str]
    reworded: bool = False
    """Its present text was written over one of them, and may still echo it."""


class CutsParams(Input):
    cuts: Sequence[Cut]


class CuttingParams(CutsParams):
    now: Instant


SURVIVORS = Read("knowledge/erasure_survivors", params=CutsParams, row=Version)
CUT = Write("knowledge/erasure_versions", params=CuttingParams, row=str)
ITEMS = Read("knowledge/erasure_items", params=SomeParams, row=str)
PLACES = Read("knowledge/erasure_places", params=ByIds, row=tuple[str, StoredPartition])
REMAINS = Write("knowledge/erasure_remains", params=SomeParams, row=int)


def some_in(tx: Tx, partitions: Sequence[Partition], limit: int) -> list[str]:
    return tx.all(ITEMS, SomeParams(partitions=partitions, limit=limit))


def places(tx: Tx, ids: Sequence[str]) -> dict[str, Partition]:
    """The partition of each of these items that still exists."""
    return dict(tx.all(PLACES, ByIds(ids=ids))) if ids else {}


def destroy(tx: WriteTx, caller: Caller, ids: Sequence[str]) -> int:
    """Forget the items in the caller's name. Returns how many there were."""
    if not (found := places(tx, ids)):
        return 0
    destroy_at(tx, caller, found, index.advance(tx, found.values()))
    _announce(tx, caller, "knowledge.forget", found)
    return len(found)


def destroy_versions(tx: WriteTx, caller: Caller, lost: Mapping[str, Collection[str]]) -> int:
    """Destroy some versions of each item, never its first. Returns how many items there were.

    One that loses its present version says again, as a new version, what it said before.
    """
    if not (found := places(tx, list(lost))):
        return 0
    revisions = index.advance(tx, found.values())
    items = load_items(tx, list(found))
    cuts = [
        Cut(
            id=id,
            revision=revisions[item.partition],
            versions=list(lost[id]),
            reworded=item.version_id not in lost[id],
        )
        for id, item in items.items()
    ]
    params = CuttingParams(cuts=cuts, now=tx.now())
    rows = [
        _reverted(item, survivor, revisions[item.partition], params.now)
        for survivor in tx.all(SURVIVORS, CutsParams(cuts=cuts))
        if (item := items[survivor.knowledge]).version_id != survivor.id
    ]
    if rows:
        tx.run(REVISE, SaveParams(rows=rows))
        tx.run(LINK_OVERRIDES, ByIds(ids=[row.item.id for row in rows]))
    tx.run(CUT, params)
    _announce(tx, caller, "knowledge.revise", found)
    return len(found)


def _reverted(item: Item, to: Version, revision: int, now: Instant) -> Saved:
    version = replace(to, id=new_id("version"), number=item.version + 1, created_at=now)
    item = replace(
        item,
        **values_of(to),
        version=version.number,
        version_id=version.id,
        tokens=to.tokens,
        author=to.author,
        unreviewed=to.unreviewed,
        outcome=0.0,
        updated_at=now,
    )
    return Saved(
        item=item,
        version=version,
        label=item.kind.title(),
        site=item.partition[:4],
        slot=item.slot,
        revision=revision,
        cuts=None,
        vectors=None,
        same_text_as=to.id,
    )


def _announce(tx: WriteTx, caller: Caller, action: str, found: Mapping[str, Partition]) -> None:
    shared: defaultdict[Partition, list[str]] = defaultdict(list)
    for id, partition in found.items():
        if not partition.holder:
            shared[partition].append(id)
    scopes = access.load_scopes(tx, (partition.scope for partition in shared))
    for partition, gone in shared.items():  # so that subscribers drop their copies too
        there = caller.model_copy(update={"environment": partition.environment})
        audit.record(tx, there, action, scopes[partition.scope], *gone)


def clear(tx: WriteTx, partitions: Sequence[Partition], limit: int) -> int:
    """Remove some of what empty partitions leave, when nobody will read them again."""
    return sum(tx.run(REMAINS, SomeParams(partitions=partitions, limit=limit))) if partitions else 0
