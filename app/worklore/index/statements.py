from collections.abc import Sequence
from typing import NamedTuple

from worklore.access import Environment, StoredPartition
from worklore.core.values import Input
from worklore.graph import ById, ByIds, Read, Write


class Revision(NamedTuple):
    partition: StoredPartition
    revision: int


class Node(Input):
    id: str
    address: str
    """Environment, scope and holder: how recall finds it."""
    commons: str | None
    """Environment and scope, unless it is private: how a list finds it."""
    holder: str | None


class AdvanceParams(Input):
    partitions: Sequence[Node]


class InScopesParams(Input):
    environment: Environment
    scopes: Sequence[str]
    holders: Sequence[str]


class Held(Input):
    epoch: str
    partition: StoredPartition
    revision: int


class HeldParams(Input):
    shelves: Sequence[Held]


class Extent(Held):
    items: int


class Newest(Input):
    limit: int


EXTENTS = Read("index/extents", params=ByIds, row=Extent)
LATELY_WRITTEN = Read("index/lately_written", params=Newest, row=str)
OUTLIVED = Read("index/outlived", params=HeldParams, row=Held)
ADVANCE = Write("index/advance", params=AdvanceParams, row=Revision)
IN_SCOPES = Read("index/in_scopes", params=InScopesParams, row=Revision)
HELD_BY = Read("index/held_by", params=ById, row=Revision)
