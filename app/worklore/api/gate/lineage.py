"""An item's lineage, and the copies that wait for reassessment."""

from datetime import datetime
from typing import Annotated

import strawberry

from worklore import gate
from worklore.api.base import (
    Connection,
    Mirror,
    Node,
    PageInfo,
    connect,
    field_of,
    given,
    link,
    mirrors,
    paging,
)
from worklore.api.context import Info
from worklore.api.knowledge import Knowledge
from worklore.core.paging import Page
from worklore.gate import LineageDirection, LineageKind

Under = Annotated[
    str | None,
    strawberry.argument(description="The top of the subtree. By default, the organization."),
]


@strawberry.type
class LineageNode(Mirror[gate.Landmark]):
    """One end of an edge."""

    id: strawberry.ID
    """As edges name it."""
    kind: LineageKind
    """What it is."""
    summary: str | None
    """Enough to label it with. `LineageKind` says what each kind gives."""
    at: datetime
    """When it came to be."""
    node: Node | None = link(lambda landmark: landmark.id)
    """All of it. Null for an evaluation or a decision, which its proposal holds."""


@strawberry.type
class LineageEdge(Mirror[gate.Edge]):
    """A relationship, as the graph holds it."""

    source: strawberry.ID
    """Where it points from."""
    target: strawberry.ID
    """Where it points to."""
    type: str
    """Back: PROMOTED_FROM, SUMMARIZES, PRODUCED, PROMOTES, PROPOSED_BY, EVALUATES, DECIDES,
    DECIDED_BY, CITES or OF. Forward: PROMOTED_FROM, SUMMARIZES, APPLIES_TO, VERSION_OF or USED."""


@strawberry.type
class Lineage:
    """One page of a lineage."""

    edges: list[LineageEdge]
    """Nearest first, and last those to reviews and runs, newest first."""
    nodes: list[LineageNode]
    """The item, then the ends of this page's edges, each once."""
    page_info: PageInfo
    """How to get the next page."""


@given
class FlagClearInput:
    """A flagged copy that still holds as it is."""

    id: strawberry.ID
    """The item."""


@strawberry.type
class FlagClearPayload:
    """The result of `flagClear`."""

    knowledge: Knowledge
    """The item, with no flag."""


@strawberry.type
class LineageQueries:
    @strawberry.field
    async def lineage(
        self,
        info: Info,
        knowledge: Annotated[strawberry.ID, strawberry.argument(description="The item.")],
        direction: Annotated[
            LineageDirection, strawberry.argument(description="Which way to walk.")
        ] = LineageDirection.BACK,
        first: int = 20,
        after: str | None = None,
    ) -> Lineage | None:
        """Why an item is believed, or what it touched. What the caller may not read ends the trail
        silently. Null if that is the item itself."""
        found = await info.context.read(gate.lineage, knowledge, direction, paging(first, after))
        if found is None:
            return None
        return Lineage(
            edges=mirrors(found.edges, LineageEdge.of),
            nodes=mirrors(found.nodes, LineageNode.of),
            page_info=PageInfo.of(Page(found.edges, found.has_next_page, found.end_cursor)),
        )

    @strawberry.field
    async def flagged(
        self, info: Info, scope: Under = None, first: int = 20, after: str | None = None
    ) -> Connection[Knowledge]:
        """The active copies whose sources have changed, where the caller oversees, newest first."""
        page = await info.context.read(gate.flagged, scope, paging(first, after))
        return connect(page, Knowledge.of)


@strawberry.type
class LineageMutations:
    @strawberry.mutation
    async def flag_clear(self, info: Info, input: FlagClearInput) -> FlagClearPayload | None:
        """Take the flag off a copy. Needs REVIEWER on its scope, and ADMIN for a guideline."""
        item = await info.context.write(gate.clear_flag, field_of(input, "id"))
        return FlagClearPayload(knowledge=Knowledge.of(item))
