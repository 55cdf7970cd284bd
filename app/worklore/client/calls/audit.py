"""The audit log."""

from datetime import datetime

from worklore.client.methods import listing
from worklore.client.operations import Pages, paged
from worklore.client.results import ActorRef, Page, Result, ScopeRef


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


LOG = paged("auditLog($page, scope: $scope) {...}", Page[AuditEntry], scope="String")


class AuditCalls:
    @listing
    def audit_log(self, scope: str | None = None) -> Pages[AuditEntry]:
        """The changes at or beneath a scope, by default the organization, newest first."""
        return Pages(LOG, {"scope": scope})
