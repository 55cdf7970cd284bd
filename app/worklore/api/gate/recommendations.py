"""Recommendations, which only ever become proposals."""

import asyncio
from typing import Annotated

import strawberry

from worklore import gate
from worklore.api.base import Connection, Mirror, connect, given, link, mirrors, paging
from worklore.api.context import Info
from worklore.api.gate.lineage import Under
from worklore.api.gate.types import Proposal, matcher
from worklore.api.gate.writes import Proposed
from worklore.api.knowledge import Knowledge
from worklore.api.lazy import ScopeRef
from worklore.api.runs.types import Review
from worklore.api.workflows.shared import WorkflowRef
from worklore.core.values import parse
from worklore.gate import RecommendationKind
from worklore.knowledge import KnowledgeKind


@strawberry.type
class RecommendationDraft(Mirror[gate.Wording]):
    """Suggested text."""

    text: str
    """What the item would say."""
    by_model: bool
    """Whether the operator's chat model wrote it. If not, it is taken from notes and items."""


async def _word(info: Info, recommendation: gate.Recommendation) -> gate.Wording:
    return await asyncio.to_thread(gate.word, info.context.services.chat, recommendation)


@strawberry.type
class Recommendation(Mirror[gate.Recommendation]):
    """Something worth proposing, worked out from what the caller may read."""

    id: strawberry.ID
    """For `recommendationAccept`. It stays the same while the pattern holds."""
    kind: RecommendationKind
    """The pattern."""
    reason: str
    """The pattern, in a sentence."""
    support: int
    """How many runs or workspaces show it."""
    scope: ScopeRef = link(lambda one: one.scope)
    """The destination of the proposal."""
    workflow: WorkflowRef | None = link(lambda one: one.workflow)
    """The workflow that a learning would be attached to."""
    step: str | None
    """The step that a learning would be attached to."""

    @strawberry.field
    def knowledge_kind(self) -> KnowledgeKind:
        """What the item would be."""
        return self.model.item_kind

    @strawberry.field
    def knowledge(self) -> list[Knowledge]:
        """The items that it concerns. The first is the one to promote or change."""
        return mirrors(self.model.items, Knowledge.of)

    @strawberry.field
    def reviews(self) -> list[Review]:
        """Up to 100 of the reviews that show it."""
        return mirrors(self.model.reviews, Review.of)

    @strawberry.field
    async def draft(self, info: Info) -> RecommendationDraft:
        """Text for the proposal. With a chat model configured, each draft is one call to it."""
        return RecommendationDraft.of(await _word(info, self.model))


@given
class RecommendationAcceptInput:
    """A recommendation to make a proposal of."""

    recommendation: strawberry.ID
    """The recommendation."""
    scope: str | None
    """The scope that it was listed for. By default, the organization."""
    text: str | None
    """The text to propose. By default, a fresh draft."""


@strawberry.type
class RecommendationAcceptPayload(Proposed):
    """The result of `recommendationAccept`."""


@strawberry.type
class RecommendationQueries:
    @strawberry.field
    async def recommendations(
        self,
        info: Info,
        scope: Under = None,
        kinds: Annotated[
            list[RecommendationKind] | None,
            strawberry.argument(
                description="Of these kinds. By default, all. `SHARED_BY_SIBLINGS` alone takes "
                "longer as the items grow in number."
            ),
        ] = None,
        first: int = 20,
        after: str | None = None,
    ) -> Connection[Recommendation]:
        """What the latest reviews and items at or beneath a scope suggest, best supported first."""
        wanted = set(RecommendationKind if kinds is None else kinds)
        page = paging(first, after)
        found = await info.context.read(gate.recommendations, matcher(info), scope, wanted, page)
        return connect(found, Recommendation.of)


@strawberry.type
class RecommendationMutations:
    @strawberry.mutation
    async def recommendation_accept(
        self, info: Info, input: RecommendationAcceptInput
    ) -> RecommendationAcceptPayload | None:
        """Make the proposal that a recommendation suggests. Somebody else still decides it."""
        wanted, tools = parse(gate.Acceptance, input), matcher(info)
        found = await info.context.read(gate.recommendation, tools, wanted)
        text = wanted.text or (await _word(info, found)).text
        made = await info.context.write(gate.accept, tools, found, text)
        return RecommendationAcceptPayload(proposal=Proposal.of(made))
