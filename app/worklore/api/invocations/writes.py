"""What a loop tells the server as it works."""

from collections.abc import Callable
from typing import TypeVar

import orjson
import strawberry
from strawberry.scalars import JSON

from worklore import invocations
from worklore.access import Caller
from worklore.api.base import Mirror, field_of, given
from worklore.api.context import Info
from worklore.api.invocations.approvals import Approval
from worklore.api.invocations.context import AgentContext, WorkInput, served
from worklore.api.invocations.types import Invocation
from worklore.api.runs.writes import RunCheckInput, ToolActionInput
from worklore.core.values import parse
from worklore.graph import WriteTx
from worklore.invocations import models
from worklore.invocations.models import ToolDecision
from worklore.runs import RunStatus

T = TypeVar("T")
W = TypeVar("W", models.Call, models.Report, models.Pause, models.Finish)


@given
class InvocationStartInput(WorkInput):
    """A piece of work for the calling agent."""

    autonomous: bool = False
    """Work toward a goal, under the limits for that. An admin must have allowed it."""


@given
class InvocationInput:
    """One invocation."""

    invocation: strawberry.ID
    """Its id."""


@given
class InvocationReportInput(InvocationInput):
    """What an invocation has spent in all. The server keeps the highest that it is told."""

    turns: int | None
    """The replies of the model."""
    input_tokens: int | None
    """The tokens sent to the model."""
    output_tokens: int | None
    """The tokens that the model wrote."""


@given
class ToolAuthorizeInput(InvocationReportInput):
    """A call that is about to run."""

    call_id: str
    """Tells it from other calls with the same arguments. An approval is bound to it."""
    tool: str
    """The tool's name."""
    arguments: JSON | None
    """Exactly what the tool will be given: an object of up to 1 MB."""


@given
class InvocationPauseInput(InvocationReportInput):
    """An invocation to put aside."""

    state: JSON | None
    """What the loop needs to go on, up to 8 MB. If the server has to end the invocation, its run
    takes `input` and `tools` from here."""


@given
class InvocationFinishInput(InvocationReportInput):
    """How an invocation ended. The fields are those of `runRecord`."""

    run_key: str | None
    """Your name for the run."""
    input: JSON | None
    """What it was given."""
    output: JSON | None
    """What it answered."""
    used: list[strawberry.ID] | None
    """The versions that it was served. By default, those of its first context."""
    model: str | None
    """The model that did the work. By default, the assigned one."""
    status: RunStatus | None
    """How it ended. A `stopReason` overrules it."""
    failure: str | None
    """Why it did not succeed."""
    tools: list[ToolActionInput] | None
    """Its calls to tools, in order."""
    checks: list[RunCheckInput] | None
    """What its output was held against."""
    model_ms: float | None
    """How long it waited for the model."""


@strawberry.type
class InvocationPayload:
    """The result of a change to an invocation."""

    invocation: Invocation
    """As it is now."""


@strawberry.type
class InvocationStartPayload(InvocationPayload):
    """The result of `invocationStart`."""

    context: AgentContext
    """What the agent is to be told."""


@strawberry.type
class InvocationPausePayload(InvocationPayload):
    """The result of `invocationPause`."""

    kept: bool
    """False if capture or DLP policy forbids storing the state, which the caller must then keep."""


@strawberry.type
class InvocationResumePayload(InvocationPayload):
    """The result of `invocationResume`."""

    state: JSON | None
    """What it was paused with, if that was kept. The server no longer has it."""


@strawberry.type
class ToolAuthorizePayload(Mirror[models.Authorization]):
    """The result of `toolAuthorize`."""

    decision: ToolDecision
    """Whether to run the call."""
    reason: str | None
    """Why it is denied."""

    @strawberry.field
    def approval(self) -> Approval | None:
        """The request to a person, if one was made for this call."""
        return Approval.of(self.model.approval) if self.model.approval else None

    @strawberry.field
    def invocation(self) -> Invocation:
        """As it is now."""
        return Invocation.of(self.model.standing)


async def _drive(info: Info, service: Callable[[WriteTx, Caller, W], T], word: W) -> T:
    return await info.context.write_after(invocations.opening(word.invocation), service, word)


@strawberry.type
class WorkMutations:
    @strawberry.mutation
    async def invocation_start(
        self, info: Info, input: InvocationStartInput
    ) -> InvocationStartPayload | None:
        """Begin a piece of work, and get its context. Needs an agent's key."""
        new = parse(invocations.NewInvocation, input)
        composer, credentials = info.context.services.composer, info.context.credentials
        started, context = await info.context.writing(
            lambda tx: invocations.start(tx, composer, credentials, new)
        )
        return InvocationStartPayload(
            invocation=Invocation.of(started), context=served(info, new, context)
        )

    @strawberry.mutation
    async def tool_authorize(
        self, info: Info, input: ToolAuthorizeInput
    ) -> ToolAuthorizePayload | None:
        """Ask whether a call may run. Every answer is audited, and a new call is counted."""
        answer = await _drive(info, invocations.authorize, parse(models.Call, input))
        return ToolAuthorizePayload.of(answer)

    @strawberry.mutation
    async def invocation_report(
        self, info: Info, input: InvocationReportInput
    ) -> InvocationPayload | None:
        """Count a turn that made no call, and learn whether to go on."""
        standing = await _drive(info, invocations.report, parse(models.Report, input))
        return InvocationPayload(invocation=Invocation.of(standing))

    @strawberry.mutation
    async def invocation_pause(
        self, info: Info, input: InvocationPauseInput
    ) -> InvocationPausePayload | None:
        """Stop the clock and save the loop's state. One that has a `stopReason` is not paused."""
        standing, state = await _drive(info, invocations.pause, parse(models.Pause, input))
        return InvocationPausePayload(invocation=Invocation.of(standing), kept=state is not None)

    @strawberry.mutation
    async def invocation_resume(
        self, info: Info, input: InvocationInput
    ) -> InvocationResumePayload | None:
        """Take over a paused invocation, in any process. Of two that ask, one gets CONFLICT."""
        standing, state = await info.context.write(
            invocations.resume, field_of(input, "invocation")
        )
        return InvocationResumePayload(
            invocation=Invocation.of(standing), state=orjson.loads(state or "null")
        )

    @strawberry.mutation
    async def invocation_finish(
        self, info: Info, input: InvocationFinishInput
    ) -> InvocationPayload | None:
        """End an invocation, and record it as a run. Sending it again changes nothing."""
        standing = await _drive(info, invocations.finish, parse(models.Finish, input))
        return InvocationPayload(invocation=Invocation.of(standing))

    @strawberry.mutation
    async def invocation_cancel(
        self, info: Info, input: InvocationInput
    ) -> InvocationPayload | None:
        """Deny all further calls and void its approvals. For its agent, its user or a reviewer."""
        standing = await info.context.write(invocations.cancel, field_of(input, "invocation"))
        return InvocationPayload(invocation=Invocation.of(standing))
