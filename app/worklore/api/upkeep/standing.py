"""What an item shows of its upkeep."""

from datetime import date, datetime
from typing import Any

import strawberry

from worklore.api.base import Mirror
from worklore.api.context import Info
from worklore.gate.upkeep import models, queue


@strawberry.type
class KnowledgeUsage(Mirror[models.Usage]):
    """How much an item is used. Who used it is never recorded."""

    recalls: float
    """How often recall has served it: a whole number, which may pass 32 bits. Up to 30 s behind."""
    last_used_on: date | None
    """The last day on which it was served, in UTC."""


def _standing(name: str) -> Any:
    async def resolve(root: Any, info: Info) -> Any:
        return getattr(await info.context.load(queue.standings, root.model.id), name, None)

    return strawberry.field(resolver=resolve)


@strawberry.type
class Kept:
    review_due_at: datetime | None = _standing("review_due_at")
    """When it is next due for review, counted from its last revision or confirmation."""
    confirmed_at: datetime | None = _standing("confirmed_at")
    """When someone last said that it still holds."""
    usage: KnowledgeUsage | None = _standing("usage")
    """How much it is used. Shown to its scope's reviewers and auditors, or to its owner."""
