"""Asking for jobs, and reading them back."""

from collections.abc import Sequence

from worklore.core.ids import new_id
from worklore.core.paging import Page, Paging, cut
from worklore.core.values import Value
from worklore.graph import ByIds, Tx, WriteTx
from worklore.jobs.models import Job, Requester
from worklore.jobs.statements import ENQUEUE, JOBS, PAGE, EnqueueParams, PageParams
from worklore.jobs.worker import wake_workers


def enqueue(
    tx: WriteTx,
    requester: Requester | None,
    kind: str,
    plan: Value,
    *,
    within: tuple[str, ...] = (),
    once: str | None = None,
) -> Job:
    """Add a job, which exists only if `tx` commits. Its plan holds ids, never text.

    The requester may read it, and so may the admins and auditors of the scope whose lineage is
    `within`. While a job of this kind with the same `once` is unfinished, that one is returned.
    """
    job = Job(
        id=new_id("job"),
        kind=kind,
        organization=requester.organization if requester else None,
        environment=requester.environment if requester else None,
        actor=requester.actor_id if requester else None,
        acting_for=requester.acting_for if requester else None,
        within=within,
        plan=plan.model_dump(mode="json"),
        created_at=tx.now(),
        due_at=tx.now(),
    )
    (stored,) = tx.run(ENQUEUE, EnqueueParams(job=job, slot=f"{kind}/{once or job.id}"))
    wake_workers()
    return stored


def load(tx: Tx, ids: Sequence[str]) -> dict[str, Job]:
    """Jobs by id, whoever asks. `access.get_jobs` is for showing."""
    return {job.id: job for job in tx.all(JOBS, ByIds(ids=ids))}


def page(
    tx: Tx, reader: Requester, audited: Sequence[str], kind: str | None, paging: Paging
) -> Page[Job]:
    """The reader's own jobs and those at or beneath the `audited` scopes, newest first."""
    params = PageParams(
        organization=reader.organization,
        environment=reader.environment,
        actor=reader.actor_id,
        acting_for=reader.acting_for,
        audited=audited,
        kind=kind,
        before=paging.after or "~",
        limit=paging.first + 1,
    )
    return cut(tx.all(PAGE, params), paging)
