"""Consolidation on a schedule: of shared items only, and where `consolidationDays` asks for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import NamedTuple

from worklore import access, jobs, policy
from worklore.access import PLATFORM, Partition, Scope
from worklore.core.values import Value
from worklore.gate.upkeep.consolidation import Consolidator, Mandate
from worklore.gate.upkeep.statements import (
    CONSOLIDATED,
    PARTITIONS,
    PartitionsParams,
    VisitParams,
)
from worklore.graph import WriteTx
from worklore.knowledge import KnowledgeKind

_PAGE = 500


class _Service(NamedTuple):
    environment: str
    actor_id: str = PLATFORM
    acting_for: str | None = None
    key: str = PLATFORM


class _Plan(Value):
    after: str = ""
    size: int = _PAGE


class _Stop(NamedTuple):
    partition: Partition
    scope: Scope
    epoch: str


@dataclass(frozen=True)
class Rounds:
    consolidator: Consolidator

    @property
    def schedule(self) -> jobs.Schedule:
        return jobs.Schedule("knowledge.consolidate", timedelta(hours=1), self._step)

    def _step(self, tx: WriteTx, job: jobs.Job) -> jobs.Step:
        """Look through a page of partitions. One that is due gets the next step to itself."""
        plan = job.read(_Plan)
        page = tx.all(PARTITIONS, PartitionsParams(after=plan.after, limit=plan.size))
        scopes = access.load_scopes(tx, (one.partition.scope for one in page))
        in_force = policy.in_force(tx, list(scopes.values()))
        after = plan.after
        for one in page:
            scope, last = scopes.get(one.partition.scope), one.consolidated_at
            days = in_force[scope.id].policy.consolidation_days if scope else None
            if scope and days and (last is None or last + timedelta(days) <= tx.now()):
                if plan.size > 1:
                    return jobs.more(_Plan(after=after, size=1))
                tx.outside(self._visit, [_Stop(one.partition, scope, one.epoch)])
            after = one.partition.id
        return jobs.more(_Plan(after=after)) if page else jobs.done()

    def _visit(self, stops: Sequence[_Stop]) -> Sequence[_Stop]:
        """Notes the visit apart from the job, so that outlasting its lease cannot repeat it."""
        for stop in stops:
            self.consolidator.carry_out(_mandate(stop))
            self.consolidator.graph.write(partial(_note, partition=stop.partition))
        return stops


def _note(tx: WriteTx, partition: Partition) -> None:
    tx.run(CONSOLIDATED, VisitParams(id=partition.id, now=tx.now()))


def _mandate(stop: _Stop) -> Mandate:
    return Mandate(
        *stop,
        may_read=lambda _partition: True,
        may_retire=lambda item: item.kind is not KnowledgeKind.GUIDELINE,
        author=lambda _tx: _Service(stop.partition.environment),
    )
