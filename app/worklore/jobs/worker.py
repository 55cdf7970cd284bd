"""The thread that does a server's share of the background work."""

import logging
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from worklore.core.errors import Unavailable
from worklore.graph import ByIds, Graph, Tx, WriteTx
from worklore.jobs import leasing
from worklore.jobs.models import Handler, Job, JobState, Schedule
from worklore.jobs.statements import DUE, JOBS, SCHEDULE, DueParams, SchedulesParams
from worklore.telemetry import log_fault, metrics

log = logging.getLogger(__name__)

THREAD = "upkeep"
_SHORTEST_PAUSE = 0.005
_LONGEST_PAUSE = 2.0
_STOP_SECONDS = 5

_bells: set[threading.Event] = set()


def wake_workers() -> None:
    for bell in _bells.copy():
        bell.set()


class Worker:
    def __init__(
        self, graph: Graph, handlers: Mapping[str, Handler], schedules: Sequence[Schedule] = ()
    ) -> None:
        self._graph = graph
        self._schedules = {schedule.kind: schedule for schedule in schedules}
        self._handlers = {**handlers, **{one.kind: one.handler for one in schedules}}
        self._turn = threading.RLock()
        self._bell = threading.Event()
        self._stopping = False
        self._leased: Job | None = None

    @contextmanager
    def started(self) -> Iterator["Worker"]:
        self._graph.write(self._plan_schedules)
        thread = threading.Thread(target=self._work, name=THREAD, daemon=True)
        _bells.add(self._bell)
        thread.start()
        try:
            yield self
        finally:
            _bells.discard(self._bell)
            self.stop()
            thread.join(_STOP_SECONDS)
            if job := self._leased:  # a slower step is abandoned, for another server to redo
                leaving = threading.Thread(target=self._hand_back, args=(job,), daemon=True)
                leaving.start()
                leaving.join(_STOP_SECONDS)  # the step may hold the job's lock

    def stop(self) -> None:
        """Begin no further step."""
        self._stopping = True
        self._bell.set()

    def _hand_back(self, job: Job) -> None:
        with suppress(Unavailable):  # then the lease runs out, as after a kill
            self._graph.write(lambda tx: leasing.release(tx, job))

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Keep the thread from working, so that a test can look at a job between its steps."""
        with self._turn:
            yield

    def run_due(self) -> None:
        """Do everything that is due by the graph's clock, on the calling thread."""
        with self._turn:
            self._graph.write(self._plan_schedules)
            while self.step():
                pass

    def run_schedule(self, kind: str) -> None:
        """Take a schedule through a whole round on the calling thread, due or not."""
        id = self._schedules[kind].id
        with self._turn:
            self._graph.write(self._plan_schedules)
            found = self._graph.read(lambda tx: tx.one(JOBS, ByIds(ids=[id])))
            # A round that is under way has passed some things by, so a new one follows it.
            for _ in range(2 if found.state is JobState.RUNNING else 1):
                while (job := self._take(id, kind, early=True)) and job.state is JobState.RUNNING:
                    pass

    def step(self) -> bool:
        """Do one step of the job that has waited longest. False if none is due."""
        with self._turn:
            if job := self._graph.read(self._next):
                self._take(job.id, job.kind)
            return job is not None

    def _work(self) -> None:
        pause = _LONGEST_PAUSE
        while not self._stopping:
            try:
                if self.step():
                    continue
            except Unavailable:
                log.debug("Background work waits for the database")
            except Exception as error:
                log_fault(log, "Looking for a job", error)
            # The bell rings before the job's transaction commits, so look again soon, and then
            # less and less often.
            if self._bell.wait(pause):
                self._bell.clear()
                pause = _SHORTEST_PAUSE
            else:
                pause = min(pause * 2, _LONGEST_PAUSE)

    def _next(self, tx: Tx) -> Job | None:
        # Only the kinds that we know: a newer server beside us may know more.
        for job in tx.all(DUE, DueParams(kinds=list(self._handlers), now=tx.now())):
            schedule = self._schedules.get(job.kind)
            if not schedule or job.state is JobState.RUNNING or schedule.needed(tx):
                return job
        return None

    def _take(self, id: str, kind: str, *, early: bool = False) -> Job | None:
        every = self._schedules[kind].every if kind in self._schedules else None
        job = self._graph.write(lambda tx: leasing.claim(tx, id, every, early=early))
        if job is None:
            return None
        self._leased = job
        try:
            handler = self._handlers[kind]
            advanced = self._graph.write(lambda tx: leasing.advance(tx, job, every, handler))
            metrics.job_steps(kind, "done").inc()
            return advanced
        except Exception as error:
            failure = error
        finally:
            self._leased = None
        metrics.job_steps(kind, "failed").inc()
        log_fault(log, f"Attempt {job.attempts} at {id}", failure)
        self._graph.write(lambda tx: leasing.fail(tx, job, every, failure))
        return None

    def _plan_schedules(self, tx: WriteTx) -> None:
        now = tx.now()
        planned = [
            Job(id=schedule.id, kind=kind, created_at=now, due_at=now + schedule.every)
            for kind, schedule in sorted(self._schedules.items())
        ]
        tx.run(SCHEDULE, SchedulesParams(schedules=planned))
