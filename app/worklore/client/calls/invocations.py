"""What agents may do, and the people's side of their work. `worklore.agents` has the loop."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal, Required, TypedDict, Unpack

from worklore.client.methods import call, listing
from worklore.client.operations import Mutation, Operation, Pages, Plan, camel_keys, node, paged
from worklore.client.results import ActorRef, Page, Ref, Result, ScopeRef

ApprovalStatus = Literal["PENDING", "APPROVED", "REJECTED", "USED", "EXPIRED"]


class Resources(Result, frozen=True):
    argument: str
    patterns: list[str]


class ToolRule(Result, frozen=True):
    id: str
    tool: str
    effect: str
    resources: list[Resources]
    user_role: str | None
    approver: str | None


class Limits(Result, frozen=True):
    turns: int
    tool_calls: int
    tokens: int
    seconds: int


class Permissions(Result, frozen=True):
    tools: list[ToolRule]
    limits: Limits
    autonomous: bool
    autonomous_limits: Limits
    approval_minutes: int


class Standing(Result, frozen=True):
    id: str
    status: str
    stop_reason: str | None
    turns: int
    tool_calls: int
    input_tokens: int
    output_tokens: int
    seconds: float
    limits: Limits
    run_id: str | None


class Invocation(Standing, frozen=True):
    autonomous: bool
    agent: ActorRef | None
    user: ActorRef | None
    scope: ScopeRef | None
    step: str | None
    created_at: datetime


class Approval(Result, frozen=True):
    id: str
    status: str
    tool: str
    arguments: Any
    redacted: bool
    can_decide: bool
    invocation: Ref | None
    agent: ActorRef | None
    user: ActorRef | None
    scope: ScopeRef | None
    note: str | None
    expires_at: datetime


class NewResources(TypedDict):
    argument: str
    patterns: Sequence[str]


class NewToolRule(TypedDict, total=False):
    tool: Required[str]
    effect: Required[Literal["ALLOW", "ASK", "DENY"]]
    resources: Sequence[NewResources]
    user_role: Literal["READER", "WRITER", "REVIEWER", "ADMIN", "AUDITOR"]
    approver: Literal["REVIEWER", "USER"]


class NewLimits(TypedDict, total=False):
    turns: int
    tool_calls: int
    tokens: int
    seconds: int


class PermissionChanges(TypedDict, total=False):
    tools: Sequence[NewToolRule]
    limits: NewLimits
    autonomous: bool
    autonomous_limits: NewLimits
    approval_minutes: int


PERMISSIONS = Operation(
    "query($agent: String!) { agentPermissions(agent: $agent) {...} }", Permissions, "agent"
)
PERMIT = Mutation("agentPermissionsSet.permissions", Permissions, repeatable=True)
GET = node("Invocation", Invocation, "invocation")
LIST = paged("invocations($page, scope: $scope) {...}", Page[Invocation], scope="String")
CANCEL = Mutation(
    "invocationCancel.invocation", Invocation, input="InvocationInput", repeatable=True
)
APPROVALS = paged(
    "approvals($page, filter: $filter) {...}", Page[Approval], filter="ApprovalFilter"
)
DECIDE = Mutation("approvalDecide.approval", Approval)


class InvocationCalls:
    @call
    def permissions(self, agent: str) -> Plan[Permissions]:
        """An agent's tools, limits and autonomy."""
        return PERMISSIONS(agent=agent)

    @call
    def set_permissions(
        self, agent: str, **changes: Unpack[PermissionChanges]
    ) -> Plan[Permissions]:
        """What is left out stays. `tools` replaces all of the agent's rules."""
        sent: dict[str, Any] = dict(changes)
        for name in sent.keys() & {"limits", "autonomous_limits"}:
            sent[name] = camel_keys(sent[name])
        if "tools" in sent:
            sent["tools"] = [camel_keys(rule) for rule in sent["tools"]]
        return PERMIT(agent=agent, **sent)

    @call
    def invocation(self, id: str) -> Plan[Invocation]:
        """One invocation, until a day after it ends."""
        return GET(id=id)

    @listing
    def invocations(self, scope: str | None = None) -> Pages[Invocation]:
        """Those that are running or waiting, newest first."""
        return Pages(LIST, {"scope": scope})

    @call
    def cancel_invocation(self, id: str) -> Plan[Invocation]:
        """Deny all its further calls, and void its approvals."""
        return CANCEL(invocation=id)

    @listing
    def approvals(
        self, status: ApprovalStatus | None = "PENDING", scope: str | None = None
    ) -> Pages[Approval]:
        """The calls that wait for a person, newest first."""
        return Pages(APPROVALS, {"filter": {"status": status, "scope": scope}})

    @call
    def decide_approval(self, id: str, approve: bool, note: str | None = None) -> Plan[Approval]:
        """Let one call run once, or reject it. The agent is told the note of a rejection."""
        return DECIDE(approval=id, approve=approve, note=note)
