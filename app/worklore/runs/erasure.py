"""Erasing a user from runs: their own go whole, and their reviews of others' keep the verdict."""

from collections.abc import Sequence

from worklore.access import Actor
from worklore.core.values import Input
from worklore.graph import ById, ByIds, Read, Write, WriteTx
from worklore.runs import signals
from worklore.runs.models import Run
from worklore.runs.statements import DESTROY


class SomeParams(ById):
    limit: int


class SignalsParams(Input):
    rows: Sequence[tuple[str, bytes]]


RUNS = Read("runs/erasure_runs", params=SomeParams, row=str)
REVIEWS = Write("runs/erasure_reviews", params=SomeParams, row=tuple[Run, int, list[str]])
SIGNALS = Write("runs/erasure_signals", params=SignalsParams, row=str)


def erase_runs(tx: WriteTx, user: Actor, limit: int) -> int:
    """Destroy some of the runs recorded by or for a user, with their traces and reviews."""
    ids = tx.all(RUNS, SomeParams(id=user.id, limit=limit))
    return len(tx.run(DESTROY, ByIds(ids=sorted(ids)))) if ids else 0


def erase_reviews(tx: WriteTx, user: Actor, limit: int) -> int:
    """Destroy some of a user's notes and corrections. Even a corrected field's name is theirs."""
    changed = tx.run(REVIEWS, SomeParams(id=user.id, limit=limit))
    if rows := [(run.id, signals.pack(run, fields)) for run, _, fields in changed]:
        tx.run(SIGNALS, SignalsParams(rows=rows))
    return sum(reviews for _, reviews, _ in changed)
