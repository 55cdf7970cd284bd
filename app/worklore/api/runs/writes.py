"""Recording and reviewing runs."""

from datetime import datetime

import strawberry
from strawberry.scalars import JSON

from worklore import runs
from worklore.api.base import given, mirrors
from worklore.api.context import Info
from worklore.api.runs.types import Review, Run
from worklore.core.values import parse
from worklore.runs import CheckKind, CheckResult, RunStatus, ToolStatus, Verdict


@given
class ToolActionInput:
    """One call to a tool."""

    name: str
    """The tool."""
    status: ToolStatus | None
    """How the call ended. By default SUCCEEDED."""
    arguments: JSON | None
    """What it was called with. At most 1 MB."""
    result: JSON | None
    """What it answered, or its error. At most 1 MB."""
    duration_ms: float | None
    """How long it took."""


@given
class RunCheckInput:
    """One test of the run's final output."""

    kind: CheckKind
    """What the output was held against."""
    result: CheckResult
    """What was found."""
    guideline: strawberry.ID | None
    """For the kind GUIDELINE, the guideline's id."""
    name: str | None
    """What you call this check."""
    detail: str | None
    """The finding in words. At most 10 kB."""


@given
class RunRecordInput:
    """One finished piece of work."""

    scope: str
    """Where it ran, by path or id."""
    run_key: str | None
    """Your name for it. Recording one key again, in the same scope and for the same user, returns
    the first run unchanged."""
    input: JSON | None
    """What it was given. At most 1 MB."""
    output: JSON | None
    """What it answered. At most 1 MB."""
    used: list[strawberry.ID] | None
    """The versions that it was served: `used` from `recall`. At most 10,000."""
    workflow_version: strawberry.ID | None
    """The version of the workflow that it was part of."""
    step: str | None
    """The key of a step of that version or, without a version, your own name for the task."""
    model: str | None
    """The language model."""
    status: RunStatus | None
    """How it ended. By default FAILED if there is a `failure`, and otherwise SUCCEEDED."""
    failure: str | None
    """Why it did not succeed. At most 10 kB."""
    tools: list[ToolActionInput] | None
    """Its calls to tools, in order. At most 1,000."""
    checks: list[RunCheckInput] | None
    """What its output was held against. At most 1,000."""
    started_at: datetime | None
    """When it began. By default, now."""
    duration_ms: float | None
    """How long it took in all."""
    model_ms: float | None
    """How much of that was spent waiting for the model."""
    input_tokens: int | None
    """The tokens sent to the model."""
    output_tokens: int | None
    """The tokens that the model wrote."""


@given
class RunRecordBatchInput:
    """Runs to record together."""

    runs: list[RunRecordInput]
    """At most 1,000."""


@given
class RunReviewInput:
    """A verdict on a run."""

    run: strawberry.ID
    """The run."""
    verdict: Verdict
    """What you make of it."""
    correction: JSON | None
    """What the output should have been: all of it, or only the keys to change. At most 1 MB."""
    note: str | None
    """Why. At most 10 kB."""


@strawberry.type
class RunRecordPayload:
    """The result of `runRecord`."""

    run: Run
    """The run."""


@strawberry.type
class RunRecordBatchPayload:
    """The result of `runRecordBatch`."""

    runs: list[Run]
    """In the order of the input."""


@strawberry.type
class RunReviewPayload:
    """The result of `runReview`."""

    review: Review
    """The review."""


@strawberry.type
class RunMutations:
    @strawberry.mutation
    async def run_record(self, info: Info, input: RunRecordInput) -> RunRecordPayload | None:
        """Record a run, as far as the scope's capture policy allows. A user needs WRITER there; an
        agent records at or beneath its home and where it has a role."""
        new = parse(runs.NewRun, input)
        run = await info.context.write_after(runs.opening(new), runs.record, new)
        return RunRecordPayload(run=Run.of(run))

    @strawberry.mutation
    async def run_record_batch(
        self, info: Info, input: RunRecordBatchInput
    ) -> RunRecordBatchPayload | None:
        """Record many runs as `runRecord` would: all of them, or none."""
        recorded = await info.context.write(runs.record_all, parse(runs.NewRuns, input))
        return RunRecordBatchPayload(runs=mirrors(recorded, Run.of))

    @strawberry.mutation
    async def run_review(self, info: Info, input: RunReviewInput) -> RunReviewPayload | None:
        """Confirm, correct or reject a run, in place of your earlier review of it. This moves the
        confidence of what it used. Needs REVIEWER there, and no agent reviews its own run."""
        review = await info.context.write(runs.review, parse(runs.NewReview, input))
        return RunReviewPayload(review=Review.of(review))
