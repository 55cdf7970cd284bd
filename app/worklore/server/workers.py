"""Several server processes on one port, and the process that keeps them running.

Workers are spawned, never forked, so every platform runs the same code. Each holds one end of a
pipe. It is told its settings there, answers when it serves, and stops when the pipe closes, which
also happens if the supervisor is killed.
"""

import logging
import multiprocessing
import multiprocessing.connection
import signal
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path

from worklore.core.errors import StartupError
from worklore.server.running import DRAIN_SECONDS, address_of, listen, running_on
from worklore.server.settings import Settings
from worklore.server.startup import OPERATOR_KEY, configure_logging, with_database
from worklore.telemetry import metrics_of_children

log = logging.getLogger(__name__)

_STOP_SECONDS = 2 * DRAIN_SECONDS
_LONGEST_PAUSE_SECONDS = 30


class _Worker:
    def __init__(self, listener: socket.socket) -> None:
        spawning = multiprocessing.get_context("spawn")
        self._pipe, theirs = spawning.Pipe()
        self.process = spawning.Process(target=_work, args=(listener, theirs))
        with theirs:
            self.process.start()

    def begin(self, settings: Settings) -> None:
        with suppress(OSError):  # `await_serving` reports a death
            self._pipe.send(settings)

    def await_serving(self) -> None:
        try:
            refusal = self._pipe.recv()
        except (EOFError, OSError):
            refusal = "A worker stopped while starting. See the log above."
        if refusal:
            raise StartupError(refusal)

    def dismiss(self) -> None:
        self._pipe.close()

    def end(self) -> None:
        self.dismiss()
        try:
            self.process.join(_STOP_SECONDS)
        finally:
            self.process.kill()
            self.process.join()


class Supervisor:
    def __init__(self, settings: Settings, listener: socket.socket) -> None:
        self.url = address_of(listener)
        self.operator_key_file: Path = settings.data_dir / OPERATOR_KEY
        self._settings = settings
        self._listener = listener
        self._workers: list[_Worker] = []

    @contextmanager
    def started(self) -> Iterator["Supervisor"]:
        with ExitStack() as stack:
            try:
                # They load their code while the database starts.
                self._workers += (_Worker(self._listener) for _ in range(self._settings.workers))
                self._settings = stack.enter_context(with_database(self._settings))
                # One goes first, since it may have a model to fetch and migrations to apply.
                self._begin(self._workers[:1])
                self._begin(self._workers[1:])
                yield self
            finally:
                self._stop()

    def wait(self) -> None:
        """Replace each worker that ends, until interrupted."""
        while True:
            # In steps, because Windows cannot interrupt a wait.
            multiprocessing.connection.wait([w.process.sentinel for w in self._workers], 1)
            for place, worker in enumerate(self._workers):
                if (status := worker.process.exitcode) is not None:
                    log.warning("Worker %s ended with status %d", worker.process.pid, status)
                    self._replace(place)

    def _replace(self, place: int) -> None:
        pause = 1
        while True:
            self._workers[place].end()
            self._workers[place] = worker = _Worker(self._listener)
            try:
                self._begin([worker])
                return
            except StartupError as error:
                log.error("A new worker cannot start. %s", error)
            time.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    def _begin(self, workers: list[_Worker]) -> None:
        for worker in workers:
            worker.begin(self._settings)
        for worker in workers:
            worker.await_serving()

    def _stop(self) -> None:
        self._listener.close()  # or connections would queue for workers that no longer accept
        with ExitStack() as ending:
            for worker in self._workers:
                worker.dismiss()
                ending.callback(worker.end)


@contextmanager
def supervising(settings: Settings) -> Iterator[Supervisor]:
    """Serve from `settings.workers` processes. Leaving drains them, then stops the database."""
    with (
        listen(settings) as listener,
        metrics_of_children(),
        Supervisor(settings, listener).started() as supervisor,
    ):
        yield supervisor


def _work(listener: socket.socket, pipe: Connection) -> None:
    # A terminal signals every process at once, but the order of stopping is the supervisor's.
    for name in signal.Signals.__members__.keys() & {"SIGINT", "SIGHUP"}:
        signal.signal(signal.Signals[name], signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt, EOFError, ConnectionError):
        settings: Settings = pipe.recv()
        configure_logging(settings)
        try:
            with running_on(listener, settings) as server:
                pipe.send(None)
                while server.thread.is_alive() and not pipe.poll(1):
                    pass
        except StartupError as error:
            pipe.send(str(error))
