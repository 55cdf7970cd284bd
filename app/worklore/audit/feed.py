"""The sealed order as a feed of changes, and the cursors that mark a place in it."""

import base64
import hashlib
import secrets
import struct
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV

from worklore.audit.models import Author, Chain, SealedEntry, Site
from worklore.audit.statements import FEED, TOMBSTONES, FeedParams
from worklore.core.errors import InvalidInput
from worklore.graph import ByIds, Tx

_ENTRIES = 50
_WINDOW = 10_000
_WHOLE = 2**32 - 1
_LAYOUT = struct.Struct(">QI8s")


class ChangeTopic(StrEnum):
    """What a change is to."""

    KNOWLEDGE = "KNOWLEDGE"
    """Items of every kind."""
    WORKFLOW = "WORKFLOW"
    """Workflows."""
    PROPOSAL = "PROPOSAL"
    """Proposals."""


class Place(NamedTuple):
    """Just after one target of one entry. By default, after the whole entry."""

    position: int
    target: int = _WHOLE


class Change(NamedTuple):
    place: Place
    entry: SealedEntry
    topic: ChangeTopic
    node: str


def changes(
    tx: Tx, reader: Author, scope: Site, topics: Sequence[ChangeTopic], after: Place, head: int
) -> tuple[list[Change], Place]:
    """The next changes at or beneath `scope`, and the place that they bring the reader to.

    Whether the reader may see each node is still to be decided.
    """
    params = FeedParams(
        organization=scope.organization,
        after=after.position - (after.target != _WHOLE),
        through=min(head, after.position + _WINDOW),
        scope=scope.id,
        topics=[topic.lower() for topic in topics],
        environment=reader.environment,
        owners=list(filter(None, (reader.actor_id, reader.acting_for))),
        limit=_ENTRIES,
    )
    entries = tx.all(FEED, params)
    found = [change for entry in entries for change in _changes_in(entry) if change.place > after]
    return found, Place(entries[-1].position if len(entries) == _ENTRIES else params.through)


def _changes_in(entry: SealedEntry) -> Iterator[Change]:
    topic = ChangeTopic(entry.action.partition(".")[0].upper())
    # Knowledge is written in batches. Elsewhere, further targets only say what was involved.
    nodes = entry.targets if topic is ChangeTopic.KNOWLEDGE else entry.targets[:1]
    for number, node in enumerate(nodes):
        yield Change(Place(entry.position, number), entry, topic, node)


def tombstones(tx: Tx, ids: Sequence[str]) -> dict[str, str]:
    """The partition that each of these forgotten items was in."""
    return dict(tx.all(TOMBSTONES, ByIds(ids=ids)))


class Cursors:
    """Places, encrypted: the distance between two would count the changes that are hidden."""

    def __init__(self, chain: Chain, epoch: str) -> None:
        self._cipher = AESSIV(hashlib.sha512(f"{chain.secret}/{epoch}".encode()).digest())
        self._head = chain.position

    def write(self, place: Place) -> str:
        # The nonce keeps two cursors from showing that nothing happened between them.
        plain = _LAYOUT.pack(*place, secrets.token_bytes(8))
        return base64.urlsafe_b64encode(self._cipher.encrypt(plain, None)).decode()

    def read(self, cursor: str) -> Place:
        with suppress(ValueError, InvalidTag):
            plain = self._cipher.decrypt(base64.urlsafe_b64decode(cursor), None)
            place = Place(*_LAYOUT.unpack(plain)[:2])
            if place.position <= self._head:
                return place
        raise InvalidInput(
            "This is no cursor of this organization, or the database was restored since. "
            "Take a new `changeCursor`, and read afresh.",
            field="after",
        )
