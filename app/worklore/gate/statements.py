from collections.abc import Sequence
from typing import Any, NamedTuple

from worklore.access import Scope, StoredPartition
from worklore.core.time import Instant
from worklore.core.values import Input, Value
from worklore.graph import ById, ByIds, Read, Write
from worklore.knowledge import Flag, Item
from worklore.knowledge.statements import PartitionsParams
from worklore.runs import Review


class EvidenceParams(Input):
    reviews: Sequence[str]
    item: str | None
    limit: int


class Found(Value):
    cited: list[Review]
    beside: list[Review]
    founding: list[Review]
    of_uses: list[Review]


class Name(Value):
    of: str
    names: list[str | None]
    """Its name for people, then its slug or handle."""
    known_in: str | None


class Provenance(Value):
    id: str
    partition: StoredPartition
    source: str | None
    proposal: str | None
    flag: Flag | None
    flagged_at: Instant | None
    flagged_by: StoredPartition | None


class ConcerningParams(Input):
    reviews: Sequence[str]
    items: Sequence[str]


class LineageParams(ById):
    back: bool
    overseen: Sequence[str]
    selves: Sequence[str]
    before: str
    limit: int


class Hop(NamedTuple):
    """From a node nearer to the item to one further from it. The item's own has no `near`."""

    near: str | None
    type: str | None
    outward: bool | None
    """Whether the relationship points from `near` to `far`."""
    anchor: str | None
    far: str
    scope: str | None
    at: Instant
    about: tuple[str | None, dict[str, Any]]
    """A summary of the far node, and the properties that decide who reads it."""


class Surroundings(Value):
    hops: list[Hop]
    scopes: list[Scope]


EVIDENCE = Read("gate/evidence", params=EvidenceParams, row=Found)
MEMBERS = Read("gate/members", params=ById, row=str)
NAMES = Read("gate/names", params=ById, row=Name)
COPIES = Read("gate/copies", params=ById, row=Item)
PROVENANCE = Read("gate/provenance", params=ByIds, row=Provenance)
FLAGGED = Read("gate/flagged", params=PartitionsParams, row=str)
CONCERNING = Read("gate/concerning", params=ConcerningParams, row=str)
LINEAGE = Read("gate/lineage", params=LineageParams, row=Surroundings)

UNFLAG = Write("gate/unflag", params=ById, row=str)
