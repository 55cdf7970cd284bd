"""Invocations, as callers read them."""

from datetime import datetime
from typing import Annotated, Any

import strawberry

from worklore import invocations
from worklore.api.base import Connection, Mirror, Node, connect, link, node, paging
from worklore.api.context import Info
from worklore.api.invocations.permissions import InvocationLimits
from worklore.api.lazy import ActorRef, ScopeRef
from worklore.api.runs.types import Run
from worklore.invocations.models import InvocationStatus, Standing, StopReason


@node("invocation", invocations.get_invocations)
class Invocation(Node, Mirror[Standing]):
    """An agent's work in progress. It ends as a run, and is itself deleted a day later."""

    status: InvocationStatus
    """Where it is in its life."""
    stop_reason: StopReason | None
    """Once this is set, every call is denied, and its run cannot be a success."""
    autonomous: bool
    """Whether it works toward a goal on its own."""
    step: str | None
    """The key of its step."""
    turns: int
    """The replies of the model so far."""
    tool_calls: int
    """The calls that it has asked to make."""
    input_tokens: int
    """The tokens sent to the model so far."""
    output_tokens: int
    """The tokens that the model has written so far."""
    seconds: float
    """Its working time so far, by the server's clock."""
    limits: InvocationLimits
    """What it may spend, as the agent's permissions stand now."""
    created_at: datetime
    """When it started."""
    scope: ScopeRef | None = link(lambda one: one.invocation.scope)
    """Where it works."""
    agent: ActorRef | None = link(lambda one: one.invocation.agent)
    """Who works."""
    user: ActorRef | None = link(lambda one: one.invocation.user)
    """For whom."""
    run: Run | None = link(lambda one: one.invocation.run)
    """Its record, once it has ended, unless capture is off."""

    @strawberry.field
    def run_id(self) -> strawberry.ID | None:
        """The id of `run`, which costs no lookup."""
        id = self.model.invocation.run
        return strawberry.ID(id) if id else None

    def __getattr__(self, name: str) -> Any:
        return getattr(self.model if name == "limits" else self.model.invocation, name)


@strawberry.type
class OpenInvocationQueries:
    @strawberry.field
    async def invocations(
        self,
        info: Info,
        scope: Annotated[
            str | None, strawberry.argument(description="Only those at or beneath this scope.")
        ] = None,
        first: int = 20,
        after: str | None = None,
    ) -> Connection[Invocation]:
        """The running and waiting invocations whose runs the caller could read, newest first."""
        page = await info.context.read(invocations.list_invocations, scope, paging(first, after))
        return connect(page, Invocation.of)
