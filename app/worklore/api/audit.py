"""The audit log."""

import re
from datetime import datetime
from typing import Annotated

import strawberry

from worklore import access, audit
from worklore.api.base import Mirror, PageInfo, given, link, mirrors, paging
from worklore.api.changes import ChangeQueries, Subtree
from worklore.api.context import Info
from worklore.api.jobs import JobQueries
from worklore.api.lazy import ActorRef, ScopeRef
from worklore.core.errors import InvalidInput, within
from worklore.core.values import parse


@strawberry.type
class AuditEntry(Mirror[audit.AuditEntry]):
    """One change, or one denial. It holds ids, never text."""

    id: strawberry.ID
    """Later entries have greater ids."""
    at: datetime
    """When it happened."""
    action: str
    """What happened, such as `role.grant.writer` or `denied.forbidden.retire`."""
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


@given
class AuditFilter:
    """Narrows the audit log. Every condition that is given must hold."""

    actor: str | None
    """Done by or for this actor, given by handle or id."""
    action: str | None
    """This action, or its first words: `role`, `role.grant` and `denied` all work."""
    target: strawberry.ID | None
    """With this id among its targets."""
    since: datetime | None
    """At or after this."""
    before: datetime | None
    """Before this."""


@strawberry.type
class AuditVerification(Mirror[audit.Verification]):
    """The outcome of checking an organization's whole audit log against its hash chain."""

    problem: audit.AuditProblem | None
    """The first thing found wrong, if any."""
    head: str | None
    """The hash of `lastSound`, which covers every entry before it too. Keep it outside the
    database, and pass it as `kept` the next time."""

    @strawberry.field
    def intact(self) -> bool:
        """Whether nothing was found wrong."""
        return self.model.problem is None

    @strawberry.field
    def last_sound(self) -> AuditEntry | None:
        """The last entry that the caller may see before the chain ends or breaks."""
        return AuditEntry.of(self.model.entry) if self.model.entry else None


@strawberry.type
class AuditQueries(ChangeQueries, JobQueries):
    @strawberry.field
    async def audit_log(
        self,
        info: Info,
        scope: Subtree = None,
        filter: AuditFilter | None = None,
        first: int = 20,
        after: str | None = None,
    ) -> AuditEntryConnection:
        """The changes at or beneath a scope, newest first, for its admins and auditors. Changes to
        other environments and to other people's private items are left out."""
        with within("filter"):
            wanted = parse(audit.Filter, filter or {})
        page = await info.context.read(access.audit_log, scope, wanted, paging(first, after))
        return AuditEntryConnection(
            nodes=mirrors(page.nodes, AuditEntry.of), page_info=PageInfo.of(page)
        )

    @strawberry.field
    async def audit_verification(
        self,
        info: Info,
        kept: Annotated[
            str | None,
            strawberry.argument(description="An earlier `head`, which the chain must still hold."),
        ] = None,
    ) -> AuditVerification:
        """Check that no entry was changed, removed or reordered. It reads the whole log, and is for
        the organization's admins and auditors."""
        if kept is not None and not re.fullmatch("[0-9a-f]{64}", kept):
            raise InvalidInput("Pass an earlier `head`, which is 64 hex digits.", field="kept")
        caller = await info.context.caller()
        verified = await info.context.on_graph(access.verify_audit_log, caller, kept)
        return AuditVerification.of(verified)
