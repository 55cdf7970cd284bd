"""Erasing an actor from proposals. Who decided what, and when, stays under their id."""

from worklore.access import PLATFORM, Actor
from worklore.graph import ById, ByIds, Read, Tx, Write, WriteTx


class SomeParams(ById):
    limit: int


class RedactParams(SomeParams):
    person: bool


class CopiesParams(ByIds):
    platform: str


REDACT = Write("proposals/erasure_redact", params=RedactParams, row=int)
NOTES = Write("proposals/erasure_notes", params=SomeParams, row=int)
UNAPPROVED = Read("proposals/erasure_unapproved", params=SomeParams, row=str)
PUBLISHED = Read("proposals/erasure_published", params=ById, row=str)
COPIES = Read("proposals/erasure_copies", params=CopiesParams, row=str)


def redact(tx: WriteTx, actor: Actor, limit: int) -> int:
    """Destroy the text of some of an actor's proposals, and withdraw those that are open."""
    return sum(tx.run(REDACT, RedactParams(id=actor.id, person=not actor.is_agent, limit=limit)))


def erase_notes(tx: WriteTx, user: Actor, limit: int) -> int:
    return sum(tx.run(NOTES, SomeParams(id=user.id, limit=limit)))


def unapproved(tx: Tx, actor: Actor, limit: int) -> list[str]:
    """Some of the items that a user offered and nobody accepted."""
    return [] if actor.is_agent else tx.all(UNAPPROVED, SomeParams(id=actor.id, limit=limit))


def copies(tx: Tx, user: Actor) -> list[str]:
    """Every item that was ever promoted from the user's private ones, however indirectly.

    Proposals outlive the items at both ends, so a forgotten link breaks no chain. What the platform
    took is a rewriting that names nobody, and is left out.
    """
    found: set[str] = set()
    sources = tx.all(PUBLISHED, ById(id=user.id))
    while sources:
        sources = list(set(tx.all(COPIES, CopiesParams(ids=sources, platform=PLATFORM))) - found)
        found.update(sources)
    return sorted(found)
