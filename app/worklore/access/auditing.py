"""Who may look at what has happened: the audit log, and jobs."""

from collections.abc import Sequence

from worklore import audit, jobs
from worklore.access import rules
from worklore.access.lookup import get_scope
from worklore.access.models import Caller, Role
from worklore.core.paging import Page, Paging
from worklore.graph import Tx


def audit_log(tx: Tx, caller: Caller, ref: str | None, paging: Paging) -> Page[audit.AuditEntry]:
    scope = get_scope(tx, caller, ref or caller.organization)
    rules.require(caller, Role.AUDITOR, scope, "read the audit log")
    return audit.page(tx, caller, scope, paging)


def get_jobs(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, jobs.Job]:
    """A job is seen by whoever asked for it, and by the admins and auditors of its scope."""
    audited = _audited(caller)
    return {
        id: job
        for id, job in jobs.load(tx, ids).items()
        if (job.organization, job.environment) == (caller.organization, caller.environment)
        and (
            (job.actor, job.acting_for) == (caller.actor_id, caller.acting_for)
            or audited.intersection(job.within)
        )
    }


def list_jobs(tx: Tx, caller: Caller, kind: str | None, paging: Paging) -> Page[jobs.Job]:
    return jobs.page(tx, caller, list(_audited(caller)), kind, paging)


def _audited(caller: Caller) -> set[str]:
    """The tops of the subtrees that the caller audits."""
    grants = caller.actor.grants + (caller.represented.grants if caller.represented else ())
    return {grant.scope for grant in grants if rules.holds(caller, Role.AUDITOR, grant.lineage)}
