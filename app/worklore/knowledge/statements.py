from collections.abc import Sequence
from typing import Any

from worklore.access import StoredPartition
from worklore.core.time import Instant
from worklore.core.values import Input, Value
from worklore.graph import ByIds, Read, Write
from worklore.knowledge.models import Item, KnowledgeStatus, Version


class _Placed(Input):
    item: Item
    label: str
    site: tuple[str, str, str, str | None]
    """Its environment, scope, audience and actor."""
    revision: int


class HeldBack(_Placed):
    @classmethod
    def of(cls, item: Item, revision: int) -> "HeldBack":
        return cls(item=item, label=item.kind.title(), site=item.partition[:4], revision=revision)


class HeldBackParams(Input):
    rows: list[HeldBack]


class Saved(_Placed):
    """One new version of an item."""

    version: Version
    slot: str
    cuts: list[int] | None
    vectors: bytes | None
    same_text_as: str | None
    """A stored version to take the cuts and vectors from."""


class SaveParams(Input):
    rows: list[Saved]


class CreateParams(SaveParams):
    def model_dump(self, **options: Any) -> dict[str, Any]:
        """A new node has no property for a null to remove, and half of an item's are null."""
        return super().model_dump(exclude_none=True, **options)


class PastParams(Input):
    partitions: Sequence[StoredPartition]
    as_of: Instant
    now: Instant


class Strand(Input):
    id: str
    items: Sequence[str]


class FollowParams(Input):
    threads: Sequence[Strand]


class SlotsParams(Input):
    slots: Sequence[str]
    now: Instant


class Stamp(Input):
    id: str
    revision: int


class StampsParams(Input):
    stamps: Sequence[Stamp]


class StatusParams(StampsParams):
    status: KnowledgeStatus
    reason: str | None
    now: Instant


class PartitionsParams(Input):
    partitions: Sequence[StoredPartition]


class GuidelinesParams(Input):
    commons: str
    now: Instant


class VersionsParams(ByIds):
    below: str
    limit: int


class Shelved(Value):
    id: str
    partition: StoredPartition
    revision: int
    item: Item | None = None
    cuts: tuple[int, ...] = ()
    vectors: bytes | None = None


class Target(Input):
    workflow: str
    itself: bool
    """Whether the items that are attached to no step are wanted."""
    steps: Sequence[str]


class AttachedParams(Input):
    targets: Sequence[Target]


class EmbedderParams(Input):
    identity: str


ITEMS = Read("knowledge/items", params=ByIds, row=Item)
IN_SLOTS = Read("knowledge/in_slots", params=SlotsParams, row=Item)
UNAPPROVED = Read("knowledge/unapproved", params=PartitionsParams, row=Item)
ATTACHED = Read("knowledge/attached", params=AttachedParams, row=Item)
GUIDELINE_TOKENS = Read("knowledge/guideline_tokens", params=GuidelinesParams, row=int)
VERSIONS = Read("knowledge/versions", params=ByIds, row=Version)
HISTORY = Read("knowledge/history", params=VersionsParams, row=Version)
CHANGES = Read("knowledge/changes", params=StampsParams, row=Shelved)
PAST = Read("knowledge/past", params=PastParams, row=Shelved)

CREATE = Write("knowledge/create", params=CreateParams, row=int)
HOLD_BACK = Write("knowledge/hold_back", params=HeldBackParams, row=str)
ADMIT = Write("knowledge/admit", params=SaveParams, row=int)
REVISE = Write("knowledge/revise", params=SaveParams, row=str)
LINK_OVERRIDES = Write("knowledge/link_overrides", params=ByIds, row=str)
FOLLOW = Write("knowledge/follow", params=FollowParams, row=str)
SET_STATUS = Write("knowledge/set_status", params=StatusParams, row=Item)
FORGET = Write("knowledge/forget", params=StampsParams, row=str)
CLAIM_EMBEDDER = Write("knowledge/claim_embedder", params=EmbedderParams, row=str)
