"""The systems take short turns, so that a slow spell of the machine falls on all of them alike."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil

from benchmarks.peers.environments import Failure
from benchmarks.peers.protocol import WRITERS
from benchmarks.peers.results import Row
from benchmarks.peers.systems import Running, System
from benchmarks.peers.workload import VIEW, Size, Workload
from worklore.core.errors import StartupError

IDLE_CORES = 0.15
_GLANCE_SECONDS = 0.3


def steps(size: Size) -> Iterator[tuple[str, tuple[object, ...]]]:
    """What to call each step, and its order. All systems take one before any takes the next."""
    yield "loading LoCoMo, and asking its questions", ("examine",)
    for start in range(0, len(VIEW), WRITERS):
        scopes = VIEW[start : start + WRITERS]
        yield f"writing to {' and '.join(scope.name for scope in scopes)}", ("write", scopes)
    yield "warming up", ("warm",)
    for round in range(size.rounds):
        yield f"timing recall, round {round + 1} of {size.rounds}", ("recall", round)


def measure(systems: Sequence[System], workload: Workload, logs: Path) -> dict[str, list[Row]]:
    """By name, the figures of each system that took every step."""
    running: dict[str, Running] = {}

    @contextmanager
    def dropping(name: str) -> Iterator[None]:
        try:
            yield
        except (Failure, StartupError) as failure:
            running.pop(name, None)
            print(f"{failure}\n{name} failed; any figures for it below are from an earlier run.")

    with ExitStack() as started:
        for system in systems:
            _say(f"starting {system.label()}")
            with dropping(system.name):
                log = logs / f"{system.name}.log"
                running[system.name] = started.enter_context(system.started(workload, log))
        for title, order in steps(workload.size):
            if running:
                _say(title)
            for name, one in list(running.items()):
                _settle(workload.size.patience)
                with dropping(name):
                    one.order(*order)
        return {name: one.rows() for name, one in running.items()}


def _settle(patience: float) -> None:
    """Wait until no system has work left in the background."""
    deadline = time.monotonic() + patience
    while time.monotonic() < deadline:
        if sum(psutil.cpu_percent(_GLANCE_SECONDS, percpu=True)) < 100 * IDLE_CORES:
            return


def _say(step: str) -> None:
    print(f"{time.strftime('%X')} {step}", flush=True)
