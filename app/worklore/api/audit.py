"""The audit log."""

from datetime import datetime
from typing import Annotated

import strawberry

from worklore import access, audit
from worklore.api.base import Mirror, PageInfo, link, mirrors, paging
from worklore.api.context import Info
from worklore.api.jobs import JobQueries
from worklore.api.lazy import ActorRef, ScopeRef


@strawberry.type
class AuditEntry(Mirror[audit.AuditEntry]):
    """One change. It holds ids, never text."""

    id: strawberry.ID
    """Later entries have greater ids."""
    at: datetime
    """When it happened."""
    action: str
    """What happened, such as `knowledge.retire` or `role.grant.writer`."""
    targets: list[strawberry.ID]
    """What it happened to."""
    environment: access.Environment | None
    """Null for a change that all environments share."""
    scope: ScopeRef | None = link(lambda entry: entry.scope)
    """Where it happened, unless that scope is gone."""
    actor: ActorRef | None = link(lambda entry: entry.actor)
    """Who did it. Null for a deleted actor, and to a tenant for the operator."""
    acting_for: ActorRef | None = link(lambda entry: entry.acting_for)
    """The user that an agent did it for."""

    @strawberry.field
    def actor_id(self) -> strawberry.ID:
        """The id of who did it, which outlives them."""
        return strawberry.ID(self.model.actor)

    @strawberry.field
    def key_id(self) -> strawberry.ID:
        """The id of the key that was used."""
        return strawberry.ID(self.model.key)


@strawberry.type
class AuditEntryConnection:
    """One page of the audit log."""

    nodes: list[AuditEntry]
    """What is on this page."""
    page_info: PageInfo
    """How to get the next page."""


@strawberry.type
class AuditQueries(JobQueries):
    @strawberry.field
    async def audit_log(
        self,
        info: Info,
        scope: Annotated[
            str | None,
            strawberry.argument(
                description="The top of the subtree. By default, the organization."
            ),
        ] = None,
        first: int = 20,
        after: str | None = None,
    ) -> AuditEntryConnection:
        """The changes at or beneath a scope, newest first, for its admins and auditors. Changes to
        other environments and to other people's private items are left out."""
        page = await info.context.read(access.audit_log, scope, paging(first, after))
        return AuditEntryConnection(
            nodes=mirrors(page.nodes, AuditEntry.of), page_info=PageInfo.of(page)
        )
