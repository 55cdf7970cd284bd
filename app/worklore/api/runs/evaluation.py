"""Agent evaluation."""

from datetime import datetime
from typing import Annotated, Any

import strawberry

from worklore import knowledge
from worklore.api.base import Mirror, link, mirrors, paging
from worklore.api.context import Info
from worklore.api.lazy import ActorRef
from worklore.api.runs.types import model_field
from worklore.core.values import parse
from worklore.runs import evaluation, rates
from worklore.runs.evaluation import Dimension, Measure, PeriodLength
from worklore.runs.inputs import Trend


@strawberry.type
class Rate(Mirror[rates.Rate]):
    """A share of runs, with Wilson's 95% interval."""

    value: float | None
    """From 0 to 1. Null for an empty sample."""
    count: int
    """The runs that it holds for."""
    sample_size: int
    """The runs for which it is known."""
    low: float
    """The interval's lower end. Rank by this, so that a lucky few runs do not win."""
    high: float
    """The interval's upper end."""


@strawberry.type
class RateChange(Mirror[rates.Change]):
    """How far a rate moved, with Newcombe's 95% interval."""

    difference: float
    """The rate after, less the rate before."""
    low: float
    """The interval's lower end."""
    high: float
    """The interval's upper end."""
    significant: bool
    """Whether the interval leaves out zero. That does not say what caused the change."""


@strawberry.type
class Spread(Mirror[evaluation.Spread]):
    """An amount, over the runs that gave it."""

    sample_size: int
    """How many runs gave it."""
    total: float
    """The sum."""
    mean: float | None
    """The mean."""
    median: float | None
    """Half of the runs are at or below this."""
    p95: float | None
    """95% of the runs are at or below this."""


@strawberry.type
class CorrectedField:
    """A field of the output that reviewers changed."""

    field: str
    """Its path, such as `lines[].amount`."""
    runs: int
    """In how many runs."""


@strawberry.type
class EvaluationGroup(Mirror[evaluation.Group]):
    """Runs that are alike in the dimensions asked for. The other dimensions are null."""

    agent: ActorRef | None = link(lambda group: group.key.agent)
    """Who recorded them."""
    language_model: str | None = model_field(lambda group: group.key.model)
    """Their language model."""

    @strawberry.field
    def step(self) -> str | None:
        """Their step."""
        return self.model.key.step

    @strawberry.field
    def evaluation(self) -> "AgentEvaluation":
        """How they did."""
        return AgentEvaluation.of(self.model.evaluation)


@strawberry.type
class EvaluationPeriod(Mirror[evaluation.Span]):
    """The runs started in one day, week or month."""

    since: datetime
    """When it begins."""
    before: datetime
    """When the next begins."""

    @strawberry.field
    def evaluation(self) -> "AgentEvaluation":
        """How they did."""
        return AgentEvaluation.of(self.model.evaluation)


@strawberry.type
class EvaluationComparison(Mirror[evaluation.Comparison]):
    """Runs on the two sides of a moment."""

    at: datetime
    """The moment."""

    @strawberry.field
    def before(self) -> "AgentEvaluation":
        """The runs started before it."""
        return AgentEvaluation.of(self.model.before)

    @strawberry.field
    def after(self) -> "AgentEvaluation":
        """The runs started since."""
        return AgentEvaluation.of(self.model.after)

    @strawberry.field
    def change(
        self, of: Annotated[Measure, strawberry.argument(description="Which rate.")]
    ) -> RateChange | None:
        """How far a rate moved. Null if either side has no sample."""
        moved = rates.change(self.model.before.rate(of), self.model.after.rate(of))
        return RateChange.of(moved) if moved else None


def _rate(measure: Measure) -> Any:
    def resolve(root: Any) -> Any:
        return Rate.of(root.model.rate(measure))

    return strawberry.field(resolver=resolve)


def _spread(name: str) -> Any:
    def resolve(root: Any) -> Any:
        return Spread.of(root.model.spread(name))

    return strawberry.field(resolver=resolve)


def _most(first: int) -> int:
    return paging(first, None).first


@strawberry.type
class AgentEvaluation(Mirror[evaluation.Evaluation]):
    """How some runs went. Every rate counts a run once, and every slice can be sliced again."""

    runs: int
    """How many there are."""
    success_rate: Rate = _rate(Measure.SUCCESS)
    """Those that succeeded, of those that were not cancelled."""
    schema_pass_rate: Rate = _rate(Measure.SCHEMA_PASS)
    """Those that failed no schema check, of those that had one."""
    guideline_pass_rate: Rate = _rate(Measure.GUIDELINE_PASS)
    """Those that broke no guideline, of those checked against one."""
    other_pass_rate: Rate = _rate(Measure.OTHER_PASS)
    """Those that failed no other check, of those that had one."""
    unchecked_guidelines: int
    """How often a guideline applied and nothing checked it."""
    confirm_rate: Rate = _rate(Measure.CONFIRM)
    """Those whose verdict is CONFIRMED, of those reviewed."""
    correction_rate: Rate = _rate(Measure.CORRECTION)
    """Those whose verdict is CORRECTED, of those reviewed."""
    rejection_rate: Rate = _rate(Measure.REJECTION)
    """Those whose verdict is REJECTED, of those reviewed."""
    duration_ms: Spread = _spread("duration_ms")
    """Latency."""
    input_tokens: Spread = _spread("input_tokens")
    """The tokens sent to the model."""
    output_tokens: Spread = _spread("output_tokens")
    """The tokens that the model wrote."""

    @strawberry.field
    def corrected_fields(self, first: int = 10) -> list[CorrectedField]:
        """The fields most corrected, the most first."""
        counts = self.model.corrected_fields(_most(first))
        return [CorrectedField(field=field, runs=runs) for field, runs in counts]

    @strawberry.field
    def groups(
        self,
        by: Annotated[list[Dimension], strawberry.argument(description="What a group shares.")],
        first: int = 20,
    ) -> list[EvaluationGroup]:
        """The largest groups, the largest first."""
        return mirrors(self.model.by(by, _most(first)), EvaluationGroup.of)

    @strawberry.field
    def periods(
        self,
        length: Annotated[
            PeriodLength, strawberry.argument(description="How long each is.")
        ] = PeriodLength.WEEK,
        first: int = 12,
    ) -> list[EvaluationPeriod]:
        """The latest periods that hold a run, the latest first."""
        return mirrors(self.model.periods(length, _most(first)), EvaluationPeriod.of)

    @strawberry.field
    def trend(
        self,
        days: Annotated[int, strawberry.argument(description="The length of a period.")] = 7,
        earlier: Annotated[
            int, strawberry.argument(description="How many periods to compare with.")
        ] = 4,
    ) -> EvaluationComparison:
        """The last days, up to now or to the end of the filter's period, against those before."""
        window = parse(Trend, {"days": days, "earlier": earlier})
        return EvaluationComparison.of(self.model.trend(window.days, window.earlier))

    @strawberry.field
    async def around(
        self,
        info: Info,
        item: Annotated[
            strawberry.ID,
            strawberry.argument(name="knowledge", description="A learning, or any other item."),
        ],
    ) -> EvaluationComparison | None:
        """The runs before and after an item arrived. Null if the caller may not read it."""
        found = await info.context.load(knowledge.get_items, str(item))
        return EvaluationComparison.of(self.model.around(found.created_at)) if found else None
