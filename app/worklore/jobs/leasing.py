"""One step of one job: taking its lease, doing it, and recording how it went.

A step's changes and the job's progress commit together, under the job's lock and only while the
lease is still ours. So whoever is killed, and whenever, each step takes effect exactly once.
"""

import secrets
from collections import Counter
from datetime import timedelta
from typing import Any

from worklore.core.errors import Conflict, Unavailable, WorkloreError
from worklore.graph import ById, WriteTx
from worklore.jobs.models import Handler, Job, JobState
from worklore.jobs.statements import LOCK, SAVE, JobParams

LEASE = timedelta(minutes=2)
ATTEMPTS = 12
"""The waits between them double from two seconds, which makes a little over an hour."""


def claim(tx: WriteTx, id: str, every: timedelta | None, *, early: bool = False) -> Job | None:
    """Lease a job, unless another worker was quicker. `every` is set for a schedule."""
    job = _lock(tx, id)
    if not (job and job.due_at and (job.due_at <= tx.now() or (early and not job.lease))):
        return None
    if job.attempts >= ATTEMPTS:  # each one ended with its server, so none could be recorded
        _end(tx, job, every, JobState.FAILED, error="The server stopped during every attempt.")
        return None
    return _save(
        tx,
        job,
        state=JobState.RUNNING,
        lease=secrets.token_hex(8),
        due_at=tx.now() + LEASE,
        attempts=job.attempts + 1,
        progress=job.progress if job.state is JobState.RUNNING else {},
    )


def advance(tx: WriteTx, job: Job, every: timedelta | None, handler: Handler) -> Job | None:
    """Do the step and give the lease back, so that long jobs take turns with short ones."""
    if not _still_held(tx, job):
        return None
    step = handler(tx, job)
    progress = Counter(job.progress)
    progress.update(step.counts)
    job = job.model_copy(update={"progress": dict(progress), "error": None})
    if step.plan is None:
        receipt = step.receipt.model_dump(mode="json") if step.receipt else None
        return _end(tx, job, every, JobState.DONE, receipt=receipt)
    plan = step.plan.model_dump(mode="json")
    return _save(tx, job, plan=plan, lease=None, attempts=0, due_at=tx.now())


def fail(tx: WriteTx, job: Job, every: timedelta | None, error: Exception) -> None:
    """Try again later, unless the step was refused for a reason that waiting will not change."""
    if not _still_held(tx, job):
        return
    ours = isinstance(error, WorkloreError)
    reason = str(error) if ours else f"Something failed on our side. The log has {job.id}."
    if job.attempts >= ATTEMPTS or (ours and not isinstance(error, Unavailable | Conflict)):
        _end(tx, job, every, JobState.FAILED, error=reason)
    else:
        due_at = tx.now() + timedelta(seconds=2**job.attempts)
        _save(tx, job, error=reason, lease=None, due_at=due_at)


def release(tx: WriteTx, job: Job) -> None:
    """Give up a step, which then has no effect and does not count as an attempt."""
    if _still_held(tx, job):
        _save(tx, job, lease=None, attempts=job.attempts - 1, due_at=tx.now())


def _lock(tx: WriteTx, id: str) -> Job | None:
    return next(iter(tx.run(LOCK, ById(id=id))), None)


def _still_held(tx: WriteTx, job: Job) -> bool:
    current = _lock(tx, job.id)
    return current is not None and current.lease == job.lease


def _end(tx: WriteTx, job: Job, every: timedelta | None, state: JobState, **outcome: Any) -> Job:
    now = tx.now()
    outcome |= {"state": state, "finished_at": now, "due_at": now + every if every else None}
    return _save(tx, job, plan={}, lease=None, attempts=0, **outcome)


def _save(tx: WriteTx, job: Job, **changes: Any) -> Job:
    changed = job.model_copy(update=changes)
    tx.run(SAVE, JobParams(job=changed))
    return changed
