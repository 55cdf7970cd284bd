"""The systems take short turns, so that a slow spell of the machine falls on all of them alike."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

import psutil

from benchmarks.peers.environments import Failure
from benchmarks.peers.protocol import WRITERS
from benchmarks.peers.results import Results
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


def measure(systems: Sequence[System], workload: Workload, results: Results) -> int:
    """Save the figures of each system that takes every step. Returns how many did not."""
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
                log = results.folder / f"{system.name}.log"
                running[system.name] = started.enter_context(system.started(workload, log))
        for number, (title, order) in enumerate(steps(workload.size)):
            if running:
                _say(title)
            turns = deque(running.items())
            turns.rotate(number)
            for name, one in turns:
                _settle(workload.size.patience)
                with dropping(name):
                    one.order(*order)
        for name, one in list(running.items()):
            with dropping(name):
                results.save(name, one.rows())
    return len(systems) - len(running)


def _settle(patience: float) -> None:
    """Wait until no system has work left in the background."""
    deadline = time.monotonic() + patience
    while patience and sum(psutil.cpu_percent(_GLANCE_SECONDS, percpu=True)) > 100 * IDLE_CORES:
        if time.monotonic() > deadline:
            _say("  the machine is still busy, which slows the next turn")
            return


def _say(step: str) -> None:
    print(f"{time.strftime('%X')} {step}", flush=True)
