"""One inbox for every sort of proposal."""

import strawberry

from worklore import proposals
from worklore.api.base import PageInfo, given, mirrors, paging
from worklore.api.context import Info
from worklore.api.gate.types import Proposal
from worklore.core.errors import within
from worklore.core.values import parse
from worklore.proposals import ProposalKind, ProposalState


@given
class ProposalFilter:
    """Which proposals to list."""

    states: list[ProposalState] | None
    """In one of these states. By default, OPEN."""
    kinds: list[ProposalKind] | None
    """Of one of these kinds."""
    scope: str | None
    """For this scope or one beneath it. One for the platform counts as its organization's."""
    mine: bool | None
    """True for those made by or for the caller, and false for everybody else's."""


@strawberry.type
class ProposalConnection:
    """One page of the inbox."""

    nodes: list[Proposal]
    """What is on this page."""
    page_info: PageInfo
    """How to get the next page."""
    filter: strawberry.Private[proposals.InboxFilter]

    @strawberry.field
    async def total_count(self, info: Info) -> int:
        """How many there are on all pages. Unlike a page, this reads every one of them."""
        return await info.context.read(proposals.count, self.filter)


@strawberry.type
class InboxQueries:
    @strawberry.field
    async def inbox(
        self,
        info: Info,
        filter: ProposalFilter | None = None,
        first: int = 20,
        after: str | None = None,
    ) -> ProposalConnection:
        """The caller's own proposals and those for scopes that it oversees, newest first."""
        with within("filter"):
            wanted = parse(proposals.InboxFilter, filter or {})
        page = await info.context.read(proposals.inbox, wanted, paging(first, after))
        nodes = mirrors(page.nodes, Proposal.of)
        return ProposalConnection(nodes=nodes, page_info=PageInfo.of(page), filter=wanted)
