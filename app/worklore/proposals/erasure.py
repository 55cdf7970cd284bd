"""Erasing an actor from proposals. Who decided what, and when, stays under their id."""

from collections.abc import Sequence

from worklore.access import PLATFORM, Actor
from worklore.core.values import Input, Value
from worklore.graph import ById, Read, Tx, Write, WriteTx


class SomeParams(ById):
    limit: int


class RedactParams(SomeParams):
    person: bool


class Copy(Value):
    id: str
    versions: tuple[str, ...] | None = None
    """Those that were copied, if the item is older than they are. None for all of it."""
    stands: bool = False
    """It has not been destroyed yet."""


class CopiesParams(Input):
    sources: Sequence[Copy]
    platform: str


REDACT = Write("proposals/erasure_redact", params=RedactParams, row=int)
NOTES = Write("proposals/erasure_notes", params=SomeParams, row=int)
UNAPPROVED = Read("proposals/erasure_unapproved", params=SomeParams, row=str)
PUBLISHED = Read("proposals/erasure_published", params=ById, row=str)
COPIES = Read("proposals/erasure_copies", params=CopiesParams, row=Copy)


def redact(tx: WriteTx, actor: Actor, limit: int) -> int:
    """Destroy the text of some of an actor's proposals, and withdraw those that are open."""
    return sum(tx.run(REDACT, RedactParams(id=actor.id, person=not actor.is_agent, limit=limit)))


def erase_notes(tx: WriteTx, user: Actor, limit: int) -> int:
    return sum(tx.run(NOTES, SomeParams(id=user.id, limit=limit)))


def unapproved(tx: Tx, actor: Actor, limit: int) -> list[str]:
    """Some of the items that a user offered and nobody accepted."""
    return [] if actor.is_agent else tx.all(UNAPPROVED, SomeParams(id=actor.id, limit=limit))


def copies(tx: Tx, user: Actor) -> dict[str, set[str] | None]:
    """What stands of all that was promoted from the user's private items, however indirectly.

    Each item comes with the versions that were copied into it, or None if it began as a copy.
    Proposals outlive the items at both ends, so a forgotten link breaks no chain. What the platform
    took is a rewriting that names nobody, and is left out.
    """
    seen: set[Copy] = set()
    sources = [Copy(id=id) for id in tx.all(PUBLISHED, ById(id=user.id))]
    while sources:
        sources = list(set(tx.all(COPIES, CopiesParams(sources=sources, platform=PLATFORM))) - seen)
        seen.update(sources)
    found: dict[str, set[str] | None] = {}
    for copy in seen:
        if copy.stands and (versions := found.get(copy.id, set())) is not None:
            found[copy.id] = None if copy.versions is None else versions.union(copy.versions)
    return found
