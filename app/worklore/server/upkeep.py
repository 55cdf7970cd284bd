"""Everything that a server does in the background."""

from datetime import timedelta

from worklore import audit, invocations, jobs, privacy, runs
from worklore.api import Services
from worklore.core.values import Value
from worklore.gate.upkeep.consolidation import Consolidator
from worklore.gate.upkeep.rounds import Rounds
from worklore.graph import WriteTx
from worklore.knowledge import retention


def create_worker(services: Services) -> jobs.Worker:
    handlers: dict[str, jobs.Handler] = {**privacy.HANDLERS}
    schedules = [
        jobs.Schedule("seal", timedelta(seconds=5), _seal, lambda tx: bool(audit.waiting(tx))),
        privacy.RECHECKING,
        runs.EXPIRY,
        retention.EXPIRY,
        invocations.SWEEP,
        Rounds(Consolidator(services.graph, services.catalog)).schedule,
    ]
    return jobs.Worker(services.graph, handlers, schedules)


def _seal(tx: WriteTx, job: jobs.Job) -> jobs.Step:
    return jobs.more(Value()) if audit.seal_some(tx) else jobs.done()
