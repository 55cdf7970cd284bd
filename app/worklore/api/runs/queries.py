"""Finding and evaluating runs."""

import strawberry

from worklore import runs
from worklore.api.base import PageInfo, given, mirrors, paging
from worklore.api.context import Info
from worklore.api.filters import Period
from worklore.api.runs.evaluation import AgentEvaluation
from worklore.api.runs.types import Review, Run
from worklore.core.errors import within
from worklore.core.values import V, parse
from worklore.runs import RunStatus, Verdict


@given
class EvaluationFilter:
    """Narrows runs. Every condition that is given must hold."""

    scope: str | None
    """Runs at or beneath this scope. By default, the organization."""
    agent: str | None
    """Runs that this agent or user recorded, by handle or id."""
    workflow: strawberry.ID | None
    """Runs of any version of this workflow."""
    step: str | None
    """Runs of this step."""
    model: str | None
    """Runs on this model."""
    period: Period | None
    """Runs started then."""


@given
class RunFilter(EvaluationFilter):
    """Narrows runs. Every condition that is given must hold."""

    run_key: str | None
    """Runs with this key."""
    status: RunStatus | None
    """Runs that ended so."""
    verdict: Verdict | None
    """Runs with this verdict."""
    reviewed: bool | None
    """Runs with a review, or those still without one."""


@given
class ReviewFilter(EvaluationFilter):
    """Narrows reviews, by themselves and by their runs. Every condition that is given must hold."""

    period: Period | None
    """Reviews given then."""
    reviewer: str | None
    """Reviews by this user or agent, by handle or id."""
    verdict: Verdict | None
    """Reviews with this verdict."""


@strawberry.type
class RunPage:
    """One page of runs. `agentEvaluation` counts them."""

    nodes: list[Run]
    """What is on this page."""
    page_info: PageInfo
    """How to get the next page."""


@strawberry.type
class ReviewPage:
    """One page of reviews."""

    nodes: list[Review]
    """What is on this page."""
    page_info: PageInfo
    """How to get the next page."""


def _parsed(model: type[V], filter: object) -> V:
    with within("filter"):
        return parse(model, filter or {})


@strawberry.type
class RunQueries:
    @strawberry.field
    async def runs(
        self, info: Info, filter: RunFilter | None = None, first: int = 20, after: str | None = None
    ) -> RunPage:
        """The runs that the caller may read, last recorded first."""
        chosen = _parsed(runs.RunFilter, filter)
        page = await info.context.read(runs.list_runs, chosen, paging(first, after))
        return RunPage(nodes=mirrors(page.nodes, Run.of), page_info=PageInfo.of(page))

    @strawberry.field
    async def reviews(
        self,
        info: Info,
        filter: ReviewFilter | None = None,
        first: int = 20,
        after: str | None = None,
    ) -> ReviewPage:
        """The reviews of the runs that the caller may read, newest first."""
        chosen = _parsed(runs.ReviewFilter, filter)
        page = await info.context.read(runs.list_reviews, chosen, paging(first, after))
        return ReviewPage(nodes=mirrors(page.nodes, Review.of), page_info=PageInfo.of(page))

    @strawberry.field
    async def agent_evaluation(
        self, info: Info, filter: EvaluationFilter | None = None
    ) -> AgentEvaluation:
        """How agents are doing, over the runs that the caller may read."""
        chosen = _parsed(runs.Selection, filter)
        return AgentEvaluation.of(await info.context.read(runs.evaluate, chosen))
