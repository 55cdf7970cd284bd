from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, Field

from worklore.access import Environment
from worklore.core.time import Instant
from worklore.core.values import Input, Label, Note, Ref, Value, json_text
from worklore.invocations import limits
from worklore.invocations.permissions import Approver, Limits, Permissions
from worklore.runs import limits as run_limits
from worklore.runs.inputs import NewRun, Tokens


class InvocationStatus(StrEnum):
    """Where an invocation is in its life."""

    RUNNING = "RUNNING"
    """A process is working on it."""
    WAITING = "WAITING"
    """Paused, until a process resumes it."""
    ENDED = "ENDED"
    """Over, and recorded as a run."""


class StopReason(StrEnum):
    """Why the server lets an invocation do nothing more."""

    CANCELLED = "CANCELLED"
    """Somebody cancelled it, or an admin ended the agent's autonomy."""
    TURNS = "TURNS"
    """It went past its limit on turns."""
    TOOL_CALLS = "TOOL_CALLS"
    """It went past its limit on tool calls."""
    TOKENS = "TOKENS"
    """It went past its limit on tokens."""
    TIME = "TIME"
    """It went past its limit on time."""


class ApprovalStatus(StrEnum):
    """Where a request for approval stands."""

    PENDING = "PENDING"
    """Nobody has decided."""
    APPROVED = "APPROVED"
    """The call may run, once."""
    REJECTED = "REJECTED"
    """The call may not run."""
    USED = "USED"
    """It was approved, and the call was let through."""
    EXPIRED = "EXPIRED"
    """Its time ran out, or its invocation stopped, before it was used."""


class ToolDecision(StrEnum):
    """The server's answer to one call."""

    ALLOWED = "ALLOWED"
    """Run it now."""
    DENIED = "DENIED"
    """Do not run it."""
    WAITING = "WAITING"
    """Ask again with the same call once a person has decided."""


class Owned(Value):
    id: str
    organization: str
    scope: str
    environment: Environment
    agent: str
    user: str | None = None
    created_at: Instant


class Invocation(Owned):
    key: str
    status: InvocationStatus = InvocationStatus.RUNNING
    stop_reason: StopReason | None = None
    autonomous: bool
    workflow_version: str | None = None
    step: str | None = None
    model: str | None = None
    used: tuple[str, ...] = ()
    turns: int = 0
    tool_calls: int = 0
    asked: bool = False
    """Whether it has any approvals."""
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0
    """Its working time up to `updated_at`. Waiting does not count."""
    updated_at: Instant
    due_at: Instant
    """When the server closes it if it is still open, and deletes it if it has ended."""
    run: str | None = None

    def at(self, now: datetime, permissions: Permissions) -> "Invocation":
        """With its clock read, and stopped if it is past what the agent is allowed today."""
        if self.status is InvocationStatus.ENDED:
            return self
        running = self.status is InvocationStatus.RUNNING
        seconds = self.seconds + running * max(0, (now - self.updated_at).total_seconds())
        most = permissions.limits_for(self.autonomous)
        passed = {
            StopReason.CANCELLED: self.autonomous and not permissions.autonomous,
            StopReason.TURNS: self.turns > most.turns,
            StopReason.TOOL_CALLS: self.tool_calls > most.tool_calls,
            StopReason.TOKENS: self.input_tokens + self.output_tokens > most.tokens,
            StopReason.TIME: seconds > most.seconds,
        }
        reason = self.stop_reason or next((why for why, past in passed.items() if past), None)
        return self.but(seconds=seconds, updated_at=now, stop_reason=reason)

    def but(self, **changes: Any) -> "Invocation":
        return self.model_copy(update=changes)


class Approval(Owned):
    invocation: str
    slot: str
    """A digest of the invocation, the call's id, its tool and its arguments."""
    tool: str
    arguments: str | None = None
    redacted: bool = False
    approver: Approver
    status: ApprovalStatus = ApprovalStatus.PENDING
    """As stored. Expiry needs no write, so ask `status_at`."""
    expires_at: Instant
    decider: str | None = None
    decided_at: Instant | None = None
    note: str | None = None

    def status_at(self, now: datetime) -> ApprovalStatus:
        open = self.status in (ApprovalStatus.PENDING, ApprovalStatus.APPROVED)
        return ApprovalStatus.EXPIRED if open and self.expires_at <= now else self.status


class Standing(NamedTuple):
    invocation: Invocation
    limits: Limits


class Authorization(NamedTuple):
    decision: ToolDecision
    reason: str | None
    approval: Approval | None
    standing: Standing


def _arguments(value: Any) -> Any:
    if not isinstance(value, dict):
        raise ValueError("must be a JSON object")
    json_text(value, run_limits.PAYLOAD_BYTES)
    return value


class Report(Input):
    """Totals so far. The server keeps the highest that it has been told."""

    invocation: Ref
    turns: Tokens = 0
    input_tokens: Tokens = 0
    output_tokens: Tokens = 0


class Call(Report):
    call_id: Label
    tool: Label
    arguments: Annotated[Mapping[str, Any], BeforeValidator(_arguments)] = Field(
        default_factory=dict
    )


class Pause(Report):
    state: Annotated[str, BeforeValidator(lambda v: json_text(v, limits.STATE_BYTES))] | None = None


class Finish(NewRun):
    """A run, less what the invocation already knows."""

    scope: Ref = ""
    invocation: Ref
    turns: Tokens = 0


class Decision(Input):
    approval: Ref
    approve: bool
    note: Note | None = None


class ApprovalFilter(Input):
    scope: Ref | None = None
    status: ApprovalStatus | None = None
    invocation: Ref | None = None
