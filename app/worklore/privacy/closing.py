"""Deleting an organization. Its keys stop at once, and a job removes all that it has."""

from typing import NamedTuple

from worklore import access, audit, jobs
from worklore.access import PLATFORM, Caller, Environment, Scope, rules
from worklore.access.statements import CHANGE_SCOPE, LOCK_SCOPE, ChangeParams
from worklore.core.errors import InvalidInput, NotFound
from worklore.core.time import iso
from worklore.core.values import Input, Ref, Value
from worklore.graph import ById, WriteTx
from worklore.knowledge import erasure as items
from worklore.privacy import holds
from worklore.privacy.statements import (
    MARK,
    PARTITIONS,
    PURGE_ACTORS,
    PURGE_CONTENTS,
    PURGE_JOBS,
    PURGE_SCOPES,
    ContentsParams,
    PartitionsParams,
    SomeParams,
)

DELETE_ORGANIZATION = "organization.delete"
BATCH = 5_000
_WHOLES = 500


class OrganizationDeletion(Input):
    organization: Ref
    confirm: Ref


class Plan(Value):
    organization: str


class _OnPlatform(NamedTuple):
    """The job and its audit entry are the operator's, which must name no tenant's actor or key."""

    actor_id: str = PLATFORM
    key: str = PLATFORM
    acting_for: str | None = None
    organization: str = PLATFORM
    environment: str = Environment.PRODUCTION


def delete_organization(
    tx: WriteTx, caller: Caller, deletion: OrganizationDeletion
) -> tuple[str, jobs.Job]:
    """For the operator, or one of its own admins. Returns its id, and the operator's job."""
    scopes = access.load_scopes(tx, [deletion.organization, PLATFORM])
    tenant, platform = scopes.get(deletion.organization), scopes[PLATFORM]
    if not tenant or tenant.parent != PLATFORM or caller.organization not in (tenant.id, PLATFORM):
        raise NotFound("organization", field="organization")
    by_operator = caller.organization == PLATFORM
    rules.require_admin(caller, platform if by_operator else tenant, "delete an organization")
    if deletion.confirm != tenant.path:
        raise InvalidInput(
            f"This destroys all that {tenant.path} has, for good. To go on, repeat its slug here.",
            field="confirm",
        )
    tx.run(LOCK_SCOPE, ById(id=tenant.id))
    holds.refuse(caller, holds.held(tx, tenant.id).values(), "deleting the organization")
    author = _OnPlatform(caller.actor_id, caller.key) if by_operator else _OnPlatform()
    return tenant.id, begin_deletion(tx, author, tenant.id, platform)


def begin_deletion(tx: WriteTx, author: _OnPlatform | Caller, id: str, platform: Scope) -> jobs.Job:
    """Whoever calls this has decided that it may be done."""
    tx.run(CHANGE_SCOPE, ChangeParams(id=id, changes={"deletedAt": iso(tx.now())}))
    plan = Plan(organization=id)
    job = jobs.enqueue(tx, author, DELETE_ORGANIZATION, plan, within=(PLATFORM,), once=id)
    audit.record(tx, author, "organization.delete", platform, id, every_environment=True)
    return job


def delete_some(tx: WriteTx, job: jobs.Job) -> jobs.Step:
    """Each step looks afresh from the start, so it also finds what a late write has left."""
    plan = job.read(Plan)
    id = plan.organization
    some = SomeParams(id=id, limit=BATCH)
    contents = ContentsParams(id=id, limit=BATCH, wholes=_WHOLES, platform=PLATFORM)
    partitions = PartitionsParams(id=id, limit=_WHOLES, environments=list(Environment))
    gone = (
        sum(tx.run(PURGE_JOBS, some))
        or audit.purge(tx, id, BATCH)
        or sum(tx.run(PURGE_CONTENTS, contents))
        or items.clear(tx, tx.all(PARTITIONS, partitions), BATCH)
        or sum(tx.run(PURGE_ACTORS, some))
        or sum(tx.run(PURGE_SCOPES, some))
    )
    if gone or access.load_scopes(tx, [id]):
        return jobs.more(plan, nodes=gone)
    tx.run(MARK, Input())
    return jobs.done(plan)
