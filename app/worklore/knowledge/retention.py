"""Destroying what is past its retention, and what belonged to a session that is over."""

from collections.abc import Sequence
from datetime import timedelta

from worklore import index, jobs, policy
from worklore.access import PLATFORM, Actor, Caller, Environment, StoredPartition
from worklore.core.time import Instant
from worklore.core.values import Input, Label
from worklore.graph import Read, Tx, WriteTx
from worklore.knowledge import pipeline
from worklore.knowledge.lifecycle import destroy, require_no_hold
from worklore.knowledge.models import Item, KnowledgeKind

BATCH = 500
GRACE = timedelta(days=7)
"""How long an expired session or run item can still be revived, but in session-only mode."""


class Limit(Input):
    scope: str
    kind: KnowledgeKind
    kept_since: Instant


class OverdueParams(Input):
    limits: Sequence[Limit]
    held: Sequence[str]
    session_only: Sequence[str]
    lapsed_by: Instant
    now: Instant
    most: int


class Ending(Input):
    session: Label


class SessionParams(Ending):
    partitions: Sequence[StoredPartition]


OVERDUE = Read("knowledge/overdue", params=OverdueParams, row=Item)
IN_SESSION = Read("knowledge/in_session", params=SessionParams, row=Item)


def end_session(tx: WriteTx, caller: Caller, ending: Ending) -> int:
    """Destroy the caller's own items that are bound to the session. Returns how many."""
    own = [
        partition
        for actor in caller.selves
        for partition in index.held_by(tx, actor)
        if partition.owner and partition.environment is caller.environment
    ]
    revisions = index.advance(tx, own)
    items = tx.all(IN_SESSION, SessionParams(session=ending.session, partitions=own))
    scopes = policy.load_scopes(tx, (item.partition.scope for item in items))
    sited = [(scopes[item.partition.scope], item) for item in items]
    for scope, _ in sited:
        require_no_hold(tx, scope, "session")
    destroy(tx, caller, items, revisions)
    pipeline.record(tx, caller, "knowledge.forget", sited)
    return len(items)


def expire(tx: WriteTx, most: int = BATCH) -> int:
    """Destroy up to `most` items, of any tenant. Returns how many."""
    revisions = index.advance(tx, (item.partition for item in _overdue(tx, most)))
    # Again, now that none of them can be revised.
    items = [item for item in _overdue(tx, most) if item.partition in revisions]
    scopes = policy.load_scopes(tx, (item.partition.scope for item in items))
    for environment in {item.partition.environment for item in items}:
        server = _server(tx, environment)
        gone = [item for item in items if item.partition.environment is environment]
        destroy(tx, server, gone, revisions)
        sited = [(scopes[item.partition.scope], item) for item in gone]
        pipeline.record(tx, server, "knowledge.expire", sited)
    return len(items)


def _overdue(tx: Tx, most: int) -> list[Item]:
    governed, now = policy.governed(tx), tx.now()
    params = OverdueParams(
        limits=[
            Limit(scope=id, kind=kind, kept_since=now - timedelta(days=days))
            for id, rules in governed.items()
            for kind in KnowledgeKind
            if (days := rules.kept_days(kind))
        ],
        held=[id for id, rules in governed.items() if rules.legal_hold],
        session_only=[id for id, rules in governed.items() if rules.session_only],
        lapsed_by=now - GRACE,
        now=now,
        most=most,
    )
    return tx.all(OVERDUE, params)


def _server(tx: Tx, environment: Environment) -> Caller:
    """Whom the audit log names. It holds no role."""
    actor = Actor(id=PLATFORM, organization=PLATFORM, handle="worklore", created_at=tx.now())
    return Caller(key=PLATFORM, environment=environment, actor=actor, epoch="")


def _expire_some(tx: WriteTx, _job: jobs.Job) -> jobs.Step:
    gone = expire(tx)
    return jobs.more(Input(), items=gone) if gone else jobs.done()


EXPIRY = jobs.Schedule("knowledge.expire", timedelta(hours=1), _expire_some)
