"""Partitions in the graph. Each is a lock, and a revision that tells readers to catch up."""

from collections.abc import Iterable, Sequence

from worklore import access
from worklore.access import Caller, Partition, Scope
from worklore.graph import ById, ByIds, Tx, WriteTx
from worklore.index.statements import (
    ADVANCE,
    EXTENTS,
    HELD_BY,
    IN_SCOPES,
    LATELY_WRITTEN,
    AdvanceParams,
    Extent,
    InScopesParams,
    Newest,
    Node,
)


def advance(tx: WriteTx, partitions: Iterable[Partition]) -> dict[Partition, int]:
    """Lock the partitions until the commit, and return the revisions to stamp their rows with.

    Locks are taken in id order, here and when catching up, so that nobody deadlocks.
    """
    nodes = sorted(map(_node, set(partitions)), key=lambda node: node.id)
    return dict(tx.run(ADVANCE, AdvanceParams(partitions=nodes)))


def _node(partition: Partition) -> Node:
    commons = f"{partition.environment}/{partition.scope}"
    return Node(
        id=partition.id,
        address=f"{commons}/{partition.holder or ''}",
        commons=None if partition.owner else commons,
        holder=partition.holder,
    )


def readable_in(
    tx: Tx, caller: Caller, scopes: Sequence[str], at_hand: Iterable[Scope] = ()
) -> dict[Partition, int]:
    """The partitions of these scopes that the caller may read, with their revisions."""
    params = InScopesParams(environment=caller.environment, scopes=scopes, holders=caller.selves)
    revisions = dict(tx.all(IN_SCOPES, params))
    return {one: revisions[one] for one in access.readable(tx, caller, revisions, at_hand)}


def extents(tx: Tx, ids: Sequence[str]) -> list[Extent]:
    """Those of the partitions that exist, each with its revision and how many items it holds."""
    return tx.all(EXTENTS, ByIds(ids=ids))


def lately_written(tx: Tx, items: int) -> list[str]:
    """The ids of the partitions that hold the newest items."""
    return tx.all(LATELY_WRITTEN, Newest(limit=items))


def held_by(tx: Tx, actor: str) -> list[Partition]:
    """The partitions kept for one actor, in every environment."""
    return [partition for partition, _ in tx.all(HELD_BY, ById(id=actor))]
