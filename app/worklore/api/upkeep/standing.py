"""What an item shows of its upkeep."""

import asyncio
from datetime import date, datetime
from typing import Any

import strawberry

from worklore import knowledge
from worklore.api.base import Mirror
from worklore.api.context import Info
from worklore.api.lazy import KnowledgeRef
from worklore.gate.upkeep import folding, models, queue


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


async def _summarizes(root: Any, info: Info) -> Any:
    ids = await info.context.load(folding.sources, root.model.id) or []
    info.context.spend(len(ids))
    items = await asyncio.gather(*(info.context.load(knowledge.get_items, id) for id in ids))
    return [root.of(item) for item in items if item]


@strawberry.type
class Kept:
    review_due_at: datetime | None = _standing("review_due_at")
    """When it is next due for review, counted from its last revision or confirmation."""
    confirmed_at: datetime | None = _standing("confirmed_at")
    """When someone last said that it still holds."""
    usage: KnowledgeUsage | None = _standing("usage")
    """How much it is used. Shown to its scope's reviewers and auditors, or to its owner."""
    summarizes: list[KnowledgeRef] = strawberry.field(resolver=_summarizes)
    """For a summary, the items that were folded into it."""
