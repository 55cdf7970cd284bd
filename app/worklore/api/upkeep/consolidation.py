"""Consolidation on demand."""

import strawberry

from worklore.api.base import Mirror, field_of, given
from worklore.api.context import Info
from worklore.gate.upkeep.consolidation import Consolidator
from worklore.gate.upkeep.models import Consolidated


@given
class ConsolidateInput:
    """Where to look for duplicates."""

    scope: str
    """By path or id. Every scope beneath it is consolidated too, each by itself."""


@strawberry.type
class ConsolidatePayload(Mirror[Consolidated]):
    """What consolidation did."""

    retired_count: int
    """How many items it retired as duplicates. `restore` brings one back to stay."""
    suggested_count: int
    """How many pairs it left in the review queue, as duplicates or suspected conflicts."""


@strawberry.type
class ConsolidationMutations:
    @strawberry.mutation
    async def consolidate(self, info: Info, input: ConsolidateInput) -> ConsolidatePayload | None:
        """Retire the items that surely repeat another in their place, and queue those that only
        look alike. Covers shared items where the caller is a REVIEWER, and its own private ones."""
        context, scope = info.context, field_of(input, "scope")
        await context.caller()
        done = await context.on_graph(
            lambda graph: Consolidator(graph, context.services.catalog).on_demand(
                context.credentials, scope
            )
        )
        context.refresh()
        return ConsolidatePayload.of(done)
