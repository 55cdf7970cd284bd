"""Items are slotted dataclasses, not pydantic models, because the index holds millions."""

import hashlib
from dataclasses import dataclass, fields
from datetime import datetime
from enum import StrEnum
from operator import attrgetter
from typing import Any, NamedTuple

import orjson
from pydantic import with_config

from worklore.access import Partition, StoredPartition, WriteScope
from worklore.core.time import Instant
from worklore.core.values import CAMEL_CASE
from worklore.policy import KnowledgeKind as KnowledgeKind

DEFAULT_CONFIDENCE = 0.7


class KnowledgeStatus(StrEnum):
    """Where an item is in its life. Only an active one is recalled."""

    ACTIVE = "ACTIVE"
    """Live."""
    PENDING = "PENDING"
    """Waiting for the approval of its `proposal`, and read only by those who may read that."""
    REJECTED = "REJECTED"
    """Its proposal was rejected or withdrawn."""
    RETIRED = "RETIRED"
    """Taken out of recall. `restore` brings it back."""
    EXPIRED = "EXPIRED"
    """Past its `expiresAt`."""


class Flag(StrEnum):
    """Why a promoted copy should be reassessed. The copy is served all the same."""

    SOURCE_REVISED = "SOURCE_REVISED"
    """An item that it derives from has a new version."""
    SOURCE_RETIRED = "SOURCE_RETIRED"
    """An item that it derives from was retired."""
    SOURCE_FORGOTTEN = "SOURCE_FORGOTTEN"
    """An item that it derives from was forgotten."""


class Binding(NamedTuple):
    to: WriteScope
    name: str


class Place(NamedTuple):
    """Holds one live item for each key."""

    partition: Partition
    kind: KnowledgeKind
    binding: Binding | None
    workflow: str | None
    step: str | None


@with_config(CAMEL_CASE)
@dataclass(frozen=True, slots=True, kw_only=True)
class Content:
    """What may differ from one version of an item to the next."""

    text: str
    confidence: float = DEFAULT_CONFIDENCE
    pinned: bool = False
    tags: tuple[str, ...] = ()
    metadata: str | None = None
    overrides: tuple[str, ...] = ()
    thread: str | None = None
    source: str | None = None
    observed_at: Instant | None = None
    valid_from: Instant | None = None
    valid_until: Instant | None = None
    expires_at: Instant | None = None


_SAID = tuple(field.name for field in fields(Content) if field.name != "expires_at")
_SAYING = attrgetter(*_SAID)


def values_of(value: Content, of: type[Content] = Content) -> dict[str, Any]:
    """The fields that `value` has by being an `of`."""
    return {name: getattr(value, name) for name in of.__dataclass_fields__}


def digest(*parts: object) -> str:
    encoded = orjson.dumps(parts, default=list, option=orjson.OPT_UTC_Z)
    return hashlib.blake2b(encoded, digest_size=16).hexdigest()


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft(Content):
    """Content with a place: what a write asks for."""

    partition: StoredPartition
    kind: KnowledgeKind
    key: str | None = None
    session: str | None = None
    run_key: str | None = None
    document: str | None = None
    workflow: str | None = None
    step: str | None = None

    @property
    def binding(self) -> Binding | None:
        if self.run_key is not None:
            return Binding(WriteScope.RUN, self.run_key)
        if self.session is not None:
            return Binding(WriteScope.SESSION, self.session)
        return None if self.document is None else Binding(WriteScope.DOCUMENT, self.document)

    @property
    def lapses(self) -> bool:
        """It expires by default."""
        return self.session is not None or self.run_key is not None

    @property
    def place(self) -> Place:
        return Place(self.partition, self.kind, self.binding, self.workflow, self.step)

    @property
    def slot(self) -> str:
        """Shared by writes that mean one item: by key, or without one by all that they say."""
        # Slots are stored. Leaving out what is empty lets a later release add a field.
        said = self.key or {name: v for name, v in zip(_SAID, _SAYING(self), strict=True) if v}
        return digest(self.place, said)

    def says_the_same(self, other: Content) -> bool:
        """Equal in every field but the expiry, whose default moves with the clock."""
        return bool(_SAYING(self) == _SAYING(other))


@dataclass(frozen=True, slots=True, kw_only=True)
class Item(Draft):
    id: str
    status: KnowledgeStatus = KnowledgeStatus.ACTIVE
    """As stored. Expiry needs no write, so ask `status_at`."""
    version: int
    version_id: str
    tokens: int
    author: str
    unreviewed: bool = False
    """An agent wrote this text, and no person has approved it."""
    origin: str | None = None
    """For a promoted copy, the item that the first promotion started from."""
    created_at: Instant
    updated_at: Instant
    retired_reason: str | None = None
    outcome: float = 0.0
    """How far the reviews of runs that used it have moved its confidence."""
    awaits: str | None = None
    """For a pending or rejected item, its proposal."""
    as_of: Instant | None = None
    """Set when this is the item as it stood at some earlier time."""

    @property
    def trust(self) -> float:
        return round(min(1.0, max(0.0, self.confidence + self.outcome)), 6)

    @property
    def observed(self) -> datetime:
        return self.observed_at or self.updated_at

    def status_at(self, now: datetime) -> KnowledgeStatus:
        expired = self.expires_at is not None and self.expires_at <= (self.as_of or now)
        if expired and self.status is KnowledgeStatus.ACTIVE:
            return KnowledgeStatus.EXPIRED
        return self.status

    def is_live(self, now: datetime) -> bool:
        return self.status_at(now) is KnowledgeStatus.ACTIVE


@dataclass(frozen=True, slots=True, kw_only=True)
class Version(Content):
    id: str
    number: int
    knowledge: str
    tokens: int
    author: str
    unreviewed: bool
    created_at: Instant
