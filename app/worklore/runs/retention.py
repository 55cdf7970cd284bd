"""Destroying runs that are past their retention. Readers hide them without waiting for this."""

from worklore import access, policy
from worklore.core.values import Input
from worklore.graph import ByIds, WriteTx
from worklore.runs import limits, rules
from worklore.runs.statements import DESTROY, EXPIRED, GOVERNED, ExpiredParams, Retention


def expire(tx: WriteTx, most: int = limits.EXPIRY_BATCH) -> int:
    """Destroy up to `most` runs, of any tenant, with their traces and reviews. Returns how many."""
    scopes = access.load_scopes(tx, tx.all(GOVERNED, Input()))
    now = tx.now()
    retentions = [
        Retention(scope=id, kept_since=rules.kept_since(in_force.policy, now))
        for id, in_force in policy.in_force(tx, scopes.values()).items()
        if in_force.policy.run_retention_days is not None
    ]
    expired = tx.all(EXPIRED, ExpiredParams(limits=retentions, most=most))
    return len(tx.run(DESTROY, ByIds(ids=sorted(expired))))
