"""Calls that wait for a person."""

from datetime import datetime

import orjson
import strawberry
from strawberry.scalars import JSON

from worklore import invocations
from worklore.api.base import Connection, Mirror, Node, connect, given, link, node, paging
from worklore.api.context import Info
from worklore.api.invocations.types import Invocation
from worklore.api.lazy import ActorRef, ScopeRef
from worklore.core.values import parse
from worklore.invocations import models
from worklore.invocations.models import ApprovalStatus
from worklore.invocations.permissions import Approver


@node("approval", invocations.get_approvals)
class Approval(Node, Mirror[models.Approval]):
    """A request to let one call, with exactly these arguments, run once."""

    tool: str
    """The tool."""
    redacted: bool
    """Whether DLP has masked part of `arguments`. The call would run with the original."""
    approver: Approver
    """Who is asked."""
    note: str | None
    """What the decider said. The agent is told the note of a rejection."""
    created_at: datetime
    """When it was asked for."""
    expires_at: datetime
    """When it can no longer be decided or used."""
    decided_at: datetime | None
    """When it was decided."""
    invocation: Invocation | None = link(lambda approval: approval.invocation)
    """The work that it is part of."""
    scope: ScopeRef | None = link(lambda approval: approval.scope)
    """Where the agent works."""
    agent: ActorRef | None = link(lambda approval: approval.agent)
    """Who asks."""
    user: ActorRef | None = link(lambda approval: approval.user)
    """For whom."""
    decider: ActorRef | None = link(lambda approval: approval.decider)
    """Who decided."""

    @strawberry.field
    def status(self, info: Info) -> ApprovalStatus:
        """Where it stands."""
        return self.model.status_at(info.context.now)

    @strawberry.field
    def arguments(self) -> JSON | None:
        """What the tool would be called with. Null once the invocation has stopped."""
        arguments: JSON | None = orjson.loads(self.model.arguments or "null")
        return arguments

    @strawberry.field
    async def can_decide(self, info: Info) -> bool:
        """Whether it is pending and the caller may decide it."""
        return bool(await info.context.load(invocations.decidable, self.model.id))


@given
class ApprovalFilter:
    """Which approvals to list."""

    scope: str | None
    """Those at or beneath this scope."""
    status: ApprovalStatus | None
    """Those that stand so. PENDING is the inbox."""
    invocation: strawberry.ID | None
    """Those of this invocation."""


@given
class ApprovalDecideInput:
    """A person's answer."""

    approval: strawberry.ID
    """The request."""
    approve: bool
    """Whether the call may run."""
    note: str | None
    """Why. At most 10 kB."""


@strawberry.type
class ApprovalDecidePayload:
    """The result of `approvalDecide`."""

    approval: Approval
    """The request as it is now."""


@strawberry.type
class ApprovalQueries:
    @strawberry.field
    async def approvals(
        self,
        info: Info,
        filter: ApprovalFilter | None = None,
        first: int = 20,
        after: str | None = None,
    ) -> Connection[Approval]:
        """The requests that the caller may read, newest first."""
        wanted = parse(models.ApprovalFilter, filter or {})
        page = await info.context.read(invocations.list_approvals, wanted, paging(first, after))
        return connect(page, Approval.of)


@strawberry.type
class ApprovalMutations:
    @strawberry.mutation
    async def approval_decide(
        self, info: Info, input: ApprovalDecideInput
    ) -> ApprovalDecidePayload | None:
        """Approve or reject a call. Only a person decides, and only once."""
        approval = await info.context.write(invocations.decide, parse(models.Decision, input))
        return ApprovalDecidePayload(approval=Approval.of(approval))
