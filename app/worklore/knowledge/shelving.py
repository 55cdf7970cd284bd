"""How an item sits in the index: its terms, and the columns that recall filters and ranks by."""

import math
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from operator import attrgetter

import numpy as np

from worklore.access import Caller, Partition
from worklore.graph import Graph, Tx
from worklore.index import Change, Entry, Index, Shelf
from worklore.index.terms import passage_terms
from worklore.knowledge.models import Item, KnowledgeKind, KnowledgeStatus
from worklore.knowledge.statements import CHANGES, PAST, PastParams, Shelved, Stamp, StampsParams

# Names are held as hashes, with 0 for none.
COLUMNS = np.dtype(
    [
        ("id", np.int64),
        ("size", np.int32),
        ("tokens", np.int32),
        ("expires", np.float64),
        ("valid_from", np.float64),
        ("valid_until", np.float64),
        ("created", np.float64),
        ("updated", np.float64),
        ("observed", np.float64),
        ("binding", np.int64),
        ("attachment", np.int64),
        ("key", np.int64),
        ("origin", np.int64),
        ("thread", np.int64),
        ("confidence", np.float32),
        ("kind", np.int8),
        ("active", np.bool_),
        ("guideline", np.bool_),
        ("pinned", np.bool_),
        ("overrides", np.bool_),
    ]
)
_KINDS = {kind: number for number, kind in enumerate(KnowledgeKind)}
_ITEM_BYTES = 560
"""The object, its two ids and its numbers."""
_REPEATING = (
    *("author", "thread", "source", "tags", "metadata", "overrides", "key", "origin", "awaits"),
    *("session", "run_key", "document", "workflow", "step", "retired_reason"),
    *("created_at", "updated_at", "observed_at", "valid_from", "valid_until", "expires_at"),
)
_repeating = attrgetter(*_REPEATING)


def open_catalog(graph: Graph, ceiling: int) -> Index[Item]:
    """This process's index of items, in at most `ceiling` bytes."""
    return Index(graph, _changes, COLUMNS, ceiling)


def shelves(
    tx: Tx,
    caller: Caller,
    catalog: Index[Item],
    revisions: Mapping[Partition, int],
    as_of: datetime | None = None,
) -> dict[Partition, Shelf[Item]]:
    """The partitions as they are, or as they were: the present, with later changes undone."""
    present = catalog.shelves(caller.epoch, revisions)
    if as_of is None or as_of >= tx.now():
        return present
    params = PastParams(partitions=list(revisions), as_of=as_of, now=tx.now())
    return catalog.amended(present, _shelved(tx.stream(PAST, params)))


def _changes(tx: Tx, since: Mapping[Partition, int]) -> Iterator[Change[Item]]:
    stamps = [Stamp(id=partition.id, revision=revision) for partition, revision in since.items()]
    stamps.sort(key=lambda stamp: stamp.id)
    return _shelved(tx.stream(CHANGES, StampsParams(stamps=stamps)))


def _shelved(rows: Iterable[Shelved]) -> Iterator[Change[Item]]:
    seen: dict[object, object] = {}
    for row in rows:
        entry = None
        if row.item and row.vectors:
            entry = _entry(row.item, row.cuts, row.vectors, _compact(row.item, seen))
        yield Change(row.partition, row.revision, row.id, entry)


def _compact(item: Item, seen: dict[object, object]) -> int:
    """Make a new item share the values that one before it has. Returns the bytes of its own."""
    size = _ITEM_BYTES + sys.getsizeof(item.text)
    for name, value in zip(_REPEATING, _repeating(item), strict=True):
        if not value:
            continue
        if (earlier := seen.get(value)) is not None:
            object.__setattr__(item, name, earlier)
            continue
        seen[value] = value
        size += sys.getsizeof(value)
        if isinstance(value, tuple):
            size += sum(map(sys.getsizeof, value))
        elif isinstance(value, datetime):
            size += sys.getsizeof(value.tzinfo)
    return size


def _entry(item: Item, cuts: Sequence[int], vectors: bytes, size: int) -> Entry[Item]:
    spans = zip(cuts[::2], cuts[1::2], strict=True)
    columns = (
        hash(item.id),
        size,
        item.tokens,
        item.expires_at.timestamp() if item.expires_at else math.inf,
        item.valid_from.timestamp() if item.valid_from else -math.inf,
        item.valid_until.timestamp() if item.valid_until else math.inf,
        item.created_at.timestamp(),
        item.updated_at.timestamp(),
        item.observed.timestamp(),
        hash(item.binding) if item.binding else 0,
        hash((item.workflow, item.step)) if item.workflow else 0,
        hash(item.key) if item.key else 0,
        hash(item.origin or item.id),
        hash((item.partition.scope, item.thread)) if item.thread else 0,
        item.trust,
        _KINDS[item.kind],
        item.status is KnowledgeStatus.ACTIVE,
        item.kind is KnowledgeKind.GUIDELINE,
        item.pinned,
        bool(item.overrides),
    )
    return Entry(item, columns, [passage_terms(item.text[a:b]) for a, b in spans], vectors)
