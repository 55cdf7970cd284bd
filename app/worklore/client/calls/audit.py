"""The audit log."""

from datetime import datetime
from typing import TypedDict, Unpack

from worklore.client.methods import call, listing
from worklore.client.operations import Operation, Pages, Plan, paged
from worklore.client.results import ActorRef, Page, Ref, Result, ScopeRef


class AuditEntry(Result, frozen=True):
    id: str
    at: datetime
    action: str
    actor: ActorRef | None
    actor_id: str
    acting_for: ActorRef | None
    key_id: str
    environment: str | None
    scope: ScopeRef | None
    targets: list[str]


class Verification(Result, frozen=True):
    intact: bool
    head: str | None
    problem: str | None
    last_sound: Ref | None


class AuditFilter(TypedDict, total=False):
    action: str | None
    actor: str | None
    target: str | None
    since: datetime | None
    before: datetime | None


LOG = paged(
    "auditLog($page, scope: $scope, filter: $filter) {...}",
    Page[AuditEntry],
    scope="String",
    filter="AuditFilter",
)
VERIFY = Operation("query($kept: String) { auditVerification(kept: $kept) {...} }", Verification)


class AuditCalls:
    @listing
    def audit_log(
        self, scope: str | None = None, **filter: Unpack[AuditFilter]
    ) -> Pages[AuditEntry]:
        """The changes at or beneath a scope, by default the organization, newest first."""
        return Pages(LOG, {"scope": scope, "filter": filter})

    @call
    def verify_audit_log(self, kept: str | None = None) -> Plan[Verification]:
        """Check the log's chain of hashes, and that it still holds a `head` from earlier."""
        return VERIFY(kept=kept)
