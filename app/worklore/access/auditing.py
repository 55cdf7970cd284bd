"""Who may look at what has happened: the audit log, the feed of changes, and jobs."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from worklore import audit, jobs
from worklore.access import rules
from worklore.access.identity import Credentials, identify
from worklore.access.lookup import get_actor, get_scope, organization_of, readable
from worklore.access.models import Caller, Partition, Role
from worklore.access.statements import KEYS
from worklore.core.errors import Forbidden
from worklore.core.ids import prefix_of
from worklore.core.paging import Page, Paging
from worklore.graph import ByIds, Graph, Tx, WriteTx


def audit_log(
    tx: Tx, caller: Caller, ref: str | None, filter: audit.Filter, paging: Paging
) -> Page[audit.AuditEntry]:
    scope = get_scope(tx, caller, ref or caller.organization)
    rules.require(caller, Role.AUDITOR, scope, "read the audit log")
    if filter.actor is not None and not prefix_of(filter.actor):  # an id may be of someone gone
        actor = get_actor(tx, caller, filter.actor, "filter.actor")
        filter = filter.model_copy(update={"actor": actor.id})
    return audit.page(tx, caller, scope, filter, paging)


def verify_audit_log(graph: Graph, caller: Caller, kept: str | None) -> audit.Verification:
    organization = graph.read(lambda tx: organization_of(tx, caller))
    rules.require(caller, Role.AUDITOR, organization, "verify the audit log")
    return audit.verify(graph, caller, organization.id, kept)


def record_denials(graph: Graph, credentials: Credentials, denials: Sequence[str]) -> None:
    def record(tx: WriteTx) -> None:
        try:
            caller = identify(tx, credentials)
        except Forbidden:  # naming a user is what was denied
            caller = identify(tx, replace(credentials, user=None))
        if caller.newcomer:  # a refused write makes no guest
            caller = caller.model_copy(update={"represented": None})
        organization = organization_of(tx, caller)
        for denial in denials:
            audit.record_denial(tx, caller, denial, organization)

    graph.write(record)


def once_readable(tx: Tx, caller: Caller, ids: Sequence[str]) -> set[str]:
    """Those of the ids that are of forgotten items which the caller could otherwise read."""
    partitions = {id: Partition.parse(where) for id, where in audit.tombstones(tx, ids).items()}
    allowed = readable(tx, caller, set(partitions.values()))
    return {id for id, partition in partitions.items() if partition in allowed}


def lapsed_keys(tx: Tx, ids: Collection[str]) -> set[str]:
    """The keys that are revoked, expired or gone. A hint to identify their callers again."""
    now = tx.now()
    return set(ids) - {key.id for key in tx.all(KEYS, ByIds(ids=list(ids))) if key.works_at(now)}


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
