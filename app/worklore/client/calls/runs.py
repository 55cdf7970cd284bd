"""Recording runs, reviewing them, and how well they go."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal, Required, TypedDict, Unpack

from worklore.client.calls.knowledge import Period
from worklore.client.methods import call, listing
from worklore.client.operations import Mutation, Operation, Pages, Plan, camel_keys, node, paged
from worklore.client.results import ActorRef, Page, Ref, Result, ScopeRef

RunStatus = Literal["SUCCEEDED", "FAILED", "CANCELLED"]
Verdict = Literal["CONFIRMED", "CORRECTED", "REJECTED"]


class RunSummary(Result, frozen=True):
    id: str
    run_key: str | None
    scope: ScopeRef
    status: str
    verdict: str | None
    recorder: ActorRef | None
    user: ActorRef | None
    step: str | None
    model: str | None
    started_at: datetime
    duration_ms: float | None


class Served(Result, frozen=True):
    id: str
    text: str
    knowledge: Ref


class Check(Result, frozen=True):
    kind: str
    name: str | None
    result: str
    detail: str | None


class ToolAction(Result, frozen=True):
    name: str
    status: str
    arguments: Any
    result: Any


class Run(RunSummary, frozen=True):
    input: Any
    output: Any
    failure: str | None
    workflow_version: Ref | None
    used: list[Served]
    checks: list[Check]
    tools: list[ToolAction]


class Review(Result, frozen=True):
    id: str
    run: Ref | None
    verdict: str
    reviewer: ActorRef | None
    note: str | None
    correction: Any
    superseded: bool
    created_at: datetime


class Rate(Result, frozen=True):
    value: float | None
    low: float
    high: float
    count: int
    sample_size: int


class Spread(Result, frozen=True):
    median: float | None
    p95: float | None


class Evaluation(Result, frozen=True):
    runs: int
    success_rate: Rate
    confirm_rate: Rate
    correction_rate: Rate
    rejection_rate: Rate
    schema_pass_rate: Rate
    guideline_pass_rate: Rate
    duration_ms: Spread


class NewCheck(TypedDict, total=False):
    kind: Required[Literal["SCHEMA", "GUIDELINE", "OTHER"]]
    result: Required[Literal["PASSED", "FAILED", "UNCHECKED"]]
    name: str | None
    guideline: str | None
    detail: str | None


class NewToolAction(TypedDict, total=False):
    name: Required[str]
    status: Literal["SUCCEEDED", "FAILED", "DENIED"]
    arguments: Any
    result: Any
    duration_ms: float


class Trace(TypedDict, total=False):
    run_key: str | None
    input: Any
    output: Any
    used: Sequence[str] | None
    status: RunStatus | None
    failure: str | None
    workflow_version: str | None
    step: str | None
    model: str | None
    started_at: datetime | None
    duration_ms: float | None
    model_ms: float | None
    input_tokens: int | None
    output_tokens: int | None
    checks: Sequence[NewCheck]
    tools: Sequence[NewToolAction]


class Sample(TypedDict, total=False):
    scope: str | None
    agent: str | None
    workflow: str | None
    step: str | None
    model: str | None
    period: Period | None


class RunFilter(Sample, total=False):
    run_key: str | None
    status: RunStatus | None
    verdict: Verdict | None
    reviewed: bool | None


class ReviewFilter(Sample, total=False):
    reviewer: str | None
    verdict: Verdict | None


GET = node("Run", Run, "run")
LIST = paged("runs($page, filter: $filter) {...}", Page[RunSummary], filter="RunFilter")
REVIEWS = paged("reviews($page, filter: $filter) {...}", Page[Review], filter="ReviewFilter")
EVALUATE = Operation(
    "query($filter: EvaluationFilter) { agentEvaluation(filter: $filter) {...} }", Evaluation
)
RECORD = Mutation("runRecord.run", RunSummary)
RECORD_ONCE = Mutation("runRecord.run", RunSummary, repeatable=True)
REVIEW = Mutation("runReview.review", Review)


class RunCalls:
    @call
    def record_run(self, scope: str, **trace: Unpack[Trace]) -> Plan[RunSummary]:
        """Record what happened. `used` is a view's `used`. A `run_key` makes retries safe."""
        tools = [camel_keys(action) for action in trace.get("tools", ())]
        record = RECORD_ONCE if trace.get("run_key") else RECORD
        return record(scope=scope, **{**trace, "tools": tools})

    @call
    def get_run(self, id: str) -> Plan[Run]:
        """One run, with its input, its output and the knowledge that it was served."""
        return GET(id=id)

    @listing
    def runs(self, **filter: Unpack[RunFilter]) -> Pages[RunSummary]:
        """The runs that the caller may read, newest first."""
        return Pages(LIST, {"filter": camel_keys(filter)})

    @call
    def review_run(
        self, run: str, verdict: Verdict, *, correction: Any = None, note: str | None = None
    ) -> Plan[Review]:
        """Judge a run. That counts for or against the knowledge that it used."""
        return REVIEW(run=run, verdict=verdict, correction=correction, note=note)

    @listing
    def reviews(self, **filter: Unpack[ReviewFilter]) -> Pages[Review]:
        """The reviews that the caller may read, newest first."""
        return Pages(REVIEWS, {"filter": filter})

    @call
    def evaluate(self, **sample: Unpack[Sample]) -> Plan[Evaluation]:
        """How often runs succeed and are confirmed, each rate with its interval."""
        return EVALUATE(filter=sample)
