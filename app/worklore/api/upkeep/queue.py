"""The review queue."""

from collections.abc import Sequence
from typing import Annotated

import strawberry

from worklore.access import Caller
from worklore.api.base import Mirror, PageInfo, given, link, mirrors, paging
from worklore.api.context import Info
from worklore.api.knowledge import Knowledge
from worklore.core.values import parse
from worklore.gate.upkeep import models, queue
from worklore.gate.upkeep.models import QueueFilter, ReviewReason, Tally
from worklore.graph import Tx


@strawberry.type
class ReviewFinding(Mirror[models.Finding]):
    """One reason to look at an item."""

    reason: ReviewReason
    """What was found."""
    other: Knowledge | None = link(lambda finding: finding.other)
    """For a duplicate or a suspected conflict, the other item."""
    similarity: float | None
    """The cosine between the two."""


@strawberry.type
class ReviewQueueEntry:
    """An item that needs a look. Revise it, retire it, or `confirm` it."""

    knowledge: Knowledge
    """The item."""
    findings: list[ReviewFinding]
    """Every reason that it is here, whichever were asked for."""


@strawberry.type
class ReviewReasonCount:
    """How many items are in the queue for one reason."""

    reason: ReviewReason
    """The reason."""
    count: int
    """How many."""


def _tallies(tx: Tx, caller: Caller, filters: Sequence[QueueFilter]) -> dict[QueueFilter, Tally]:
    return {wanted: queue.tally(tx, caller, wanted) for wanted in filters}


@strawberry.type
class ReviewQueueConnection:
    """One page of the review queue."""

    nodes: list[ReviewQueueEntry]
    """What is on this page."""
    page_info: PageInfo
    """How to get the next page."""
    filter: strawberry.Private[QueueFilter]

    @strawberry.field
    async def total_count(self, info: Info) -> int:
        """How many there are on all pages. Unlike a page, this reads every item."""
        return (await self._tally(info)).total

    @strawberry.field
    async def counts(self, info: Info) -> list[ReviewReasonCount]:
        """The same by reason. An item counts once for each reason that it has."""
        by_reason = (await self._tally(info)).by_reason
        return [ReviewReasonCount(reason=reason, count=n) for reason, n in by_reason.items()]

    async def _tally(self, info: Info) -> Tally:
        return await info.context.load(_tallies, self.filter) or Tally(0, {})


@given
class ConfirmInput:
    """Items that still hold as they are."""

    ids: list[strawberry.ID]
    """At most 1,000."""


@strawberry.type
class ConfirmPayload:
    """What was confirmed."""

    items: list[Knowledge]
    """The items, with their new review dates."""


@strawberry.type
class QueueQueries:
    @strawberry.field
    async def review_queue(
        self,
        info: Info,
        scope: Annotated[
            str | None,
            strawberry.argument(description="At or beneath this scope. By default, all of them."),
        ] = None,
        reasons: Annotated[
            list[ReviewReason] | None,
            strawberry.argument(description="With one of these reasons. By default, any."),
        ] = None,
        first: int = 20,
        after: str | None = None,
    ) -> ReviewQueueConnection:
        """Items that need a look, oldest first: shared ones where the caller reviews or audits,
        and its own private ones."""
        wanted = parse(QueueFilter, {"scope": scope, "reasons": reasons})
        page = await info.context.read(queue.review_queue, wanted, paging(first, after))
        nodes = [
            ReviewQueueEntry(knowledge=Knowledge.of(item), findings=mirrors(why, ReviewFinding.of))
            for item, why in page.nodes
        ]
        return ReviewQueueConnection(nodes=nodes, page_info=PageInfo.of(page), filter=wanted)


@strawberry.type
class QueueMutations:
    @strawberry.mutation
    async def confirm(self, info: Info, input: ConfirmInput) -> ConfirmPayload | None:
        """Reset the items' review dates, clear their flags, and dismiss what the queue says of
        them until something changes. Needs REVIEWER, or for a private item, to own it."""
        items = await info.context.write(queue.confirm, parse(models.Confirmation, input))
        return ConfirmPayload(items=mirrors(items, Knowledge.of))
