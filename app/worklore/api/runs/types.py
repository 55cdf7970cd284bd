"""Runs and reviews, as callers read them."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

import orjson
import strawberry
from strawberry.scalars import JSON

from worklore import runs
from worklore.api.base import Connection, Mirror, Node, connect, link, links, node, paging
from worklore.api.context import Info
from worklore.api.lazy import ActorRef, KnowledgeRef, KnowledgeVersionRef, ScopeRef
from worklore.api.workflows.types import Workflow, WorkflowVersion
from worklore.policy import Capture
from worklore.runs import CheckKind, CheckResult, RunStatus, ToolStatus, Verdict


def _decoded(text: str | None) -> Any:
    return text and orjson.loads(text)


def _json(name: str) -> Any:
    """A field for JSON that the value holds as text."""

    def resolve(root: Any) -> Any:
        return _decoded(getattr(root.model, name))

    return strawberry.field(resolver=resolve)


def model_field(name_of: Callable[[Any], str | None]) -> Any:
    """The field `model`, under another name in Python, where that is the mirrored value."""

    def resolve(root: Any) -> Any:
        return name_of(root.model)

    return strawberry.field(name="model", resolver=resolve)


@strawberry.type
class ToolAction(Mirror[runs.ToolAction]):
    """One call to a tool."""

    name: str
    """The tool."""
    status: ToolStatus
    """How the call ended."""
    arguments: JSON | None = _json("arguments")
    """What it was called with, under full capture."""
    result: JSON | None = _json("result")
    """What it answered, or its error, under full capture."""
    duration_ms: float | None
    """How long it took."""


@strawberry.type
class RunCheck(Mirror[runs.Check]):
    """One test of a run's output."""

    kind: CheckKind
    """What the output was held against."""
    result: CheckResult
    """What was found."""
    guideline: KnowledgeRef | None = link(lambda check: check.guideline)
    """The guideline, if the caller may read it."""
    name: str | None
    """What its recorder calls it."""
    detail: str | None
    """The finding in words, under full capture."""


@node("review", runs.get_reviews)
class Review(Node, Mirror[runs.Review]):
    """What a person or another agent made of a run. Whoever reads the run reads it."""

    run: "Run | None" = link(lambda review: review.run)
    """The run."""
    reviewer: ActorRef | None = link(lambda review: review.reviewer)
    """Who gave it. Null for a deleted actor."""
    verdict: Verdict
    """What they made of it."""
    correction: JSON | None = _json("correction")
    """What the output should have been, whole or in part, under full capture."""
    corrected_fields: list[str]
    """Where the correction differs from the output, such as `lines[].amount`."""
    note: str | None
    """The reviewer's words."""
    superseded: bool
    """Its reviewer has reviewed the run again since, so it no longer counts."""
    created_at: datetime
    """When it was given."""


@node("run", runs.get_runs)
class Run(Node, Mirror[runs.Run]):
    """One piece of work, for its recorder, its user and its scope's reviewers. Never recalled."""

    scope: ScopeRef = link(lambda run: run.scope)
    """Where it ran."""
    recorder: ActorRef | None = link(lambda run: run.recorder)
    """The agent or user that recorded it. Null for a deleted actor."""
    user: ActorRef | None = link(lambda run: run.user)
    """The user that the recorder acted for, if the caller may know of them."""
    run_key: str | None
    """Its recorder's name for it."""
    used: list[KnowledgeVersionRef] = links(lambda run: run.used)
    """The versions that it was served, as far as the caller may read them."""
    workflow: Workflow | None = link(lambda run: run.workflow)
    """The workflow that it was part of, if the caller may read it."""
    workflow_version: WorkflowVersion | None = link(lambda run: run.workflow_version)
    """The version of that workflow."""
    step: str | None
    """The step that it carried out."""
    capture: Capture
    """How much of it was recorded. With OFF nothing was, and its id leads nowhere."""
    language_model: str | None = model_field(lambda run: run.model)
    """The language model."""
    status: RunStatus
    """How it ended."""
    verdict: Verdict | None
    """The gravest among each reviewer's latest. Null until it is reviewed."""
    started_at: datetime
    """When it began, or else when it was recorded."""
    created_at: datetime
    """When it was recorded. Retention counts from here."""
    duration_ms: float | None
    """How long it took in all."""
    model_ms: float | None
    """How much of that was spent waiting for the model."""
    input_tokens: int | None
    """The tokens sent to the model."""
    output_tokens: int | None
    """The tokens that the model wrote."""

    async def _trace(self, info: Info) -> runs.Trace:
        return await info.context.load(runs.get_traces, self.model.id) or runs.Trace()

    @strawberry.field
    async def input(self, info: Info) -> JSON | None:
        """What it was given, under full capture."""
        return JSON(_decoded((await self._trace(info)).input))

    @strawberry.field
    async def output(self, info: Info) -> JSON | None:
        """What it answered, under full capture."""
        return JSON(_decoded((await self._trace(info)).output))

    @strawberry.field
    async def failure(self, info: Info) -> str | None:
        """Why it did not succeed, under full capture."""
        return (await self._trace(info)).failure

    @strawberry.field
    async def tools(self, info: Info) -> list[ToolAction]:
        """Its calls to tools, in order."""
        actions = (await self._trace(info)).tools
        info.context.spend(len(actions))
        return [ToolAction.of(action) for action in actions]

    @strawberry.field
    async def checks(self, info: Info) -> list[RunCheck]:
        """What its output was held against."""
        checks = (await self._trace(info)).checks
        info.context.spend(len(checks))
        return [RunCheck.of(check) for check in checks]

    @strawberry.field
    async def reviews(
        self, info: Info, first: int = 20, after: str | None = None
    ) -> Connection[Review]:
        """Its reviews, newest first."""
        page = await info.context.load(runs.reviews_of, self.model.id, paging(first, after))
        return connect(page, Review.of)
