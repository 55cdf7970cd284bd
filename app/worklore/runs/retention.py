"""Destroying runs that are past their retention. Readers hide them without waiting for this."""

from datetime import timedelta

from worklore import jobs, policy
from worklore.core.values import Input
from worklore.graph import ByIds, Tx, WriteTx
from worklore.runs import limits, rules
from worklore.runs.statements import DESTROY, EXPIRED, ExpiredParams, Retention


def expire(tx: WriteTx, most: int = limits.EXPIRY_BATCH) -> int:
    """Destroy up to `most` runs, of any tenant, with their traces and reviews. Returns how many."""
    return len(tx.run(DESTROY, ByIds(ids=sorted(_expired(tx, most)))))


def _expired(tx: Tx, most: int) -> list[str]:
    governed, now = policy.governed(tx), tx.now()
    retentions = [
        Retention(scope=id, kept_since=rules.kept_since(in_force, now))
        for id, in_force in governed.items()
        if in_force.run_retention_days is not None
    ]
    held = [id for id, in_force in governed.items() if in_force.legal_hold]
    return tx.all(EXPIRED, ExpiredParams(limits=retentions, held=held, most=most))


def _expire_some(tx: WriteTx, _job: jobs.Job) -> jobs.Step:
    gone = expire(tx)
    return jobs.more(Input(), runs=gone) if gone else jobs.done()


EXPIRY = jobs.Schedule(
    "runs.expire", timedelta(minutes=10), _expire_some, needed=lambda tx: bool(_expired(tx, 1))
)
