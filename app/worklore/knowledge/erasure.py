"""Destroying items in bulk, whoever may read them and without loading their text."""

from collections import defaultdict
from collections.abc import Sequence

from worklore import access, audit, index, proposals
from worklore.access import Caller, Partition, StoredPartition
from worklore.core.values import Input
from worklore.graph import ByIds, Read, Tx, Write, WriteTx
from worklore.knowledge import flags
from worklore.knowledge.models import Flag
from worklore.knowledge.statements import FORGET, Stamp, StampsParams


class SomeParams(Input):
    partitions: Sequence[StoredPartition]
    limit: int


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
    revisions = index.advance(tx, found.values())
    flags.raise_on_copies(tx, ids, Flag.SOURCE_FORGOTTEN)
    proposals.redact(tx, caller, ids)
    stamps = [Stamp(id=id, revision=revisions[partition]) for id, partition in found.items()]
    tx.run(FORGET, StampsParams(stamps=stamps))

    shared: defaultdict[Partition, list[str]] = defaultdict(list)
    for id, partition in found.items():
        if not partition.holder:
            shared[partition].append(id)
    scopes = access.load_scopes(tx, (partition.scope for partition in shared))
    for partition, gone in shared.items():  # so that subscribers drop their copies too
        there = caller.model_copy(update={"environment": partition.environment})
        audit.record(tx, there, "knowledge.forget", scopes[partition.scope], *gone)
    return len(found)


def clear(tx: WriteTx, partitions: Sequence[Partition], limit: int) -> int:
    """Remove some of what empty partitions leave, when nobody will read them again."""
    return sum(tx.run(REMAINS, SomeParams(partitions=partitions, limit=limit))) if partitions else 0
