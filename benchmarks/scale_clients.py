"""Many clients at once. Each sends its next request as soon as it has its answer."""

import statistics
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count, cycle, islice
from typing import Any, NamedTuple

import psutil

from benchmarks.harness import Caller, timed
from benchmarks.recall import RECALL

CLIENTS = 16
_BULK_BATCH = 100
"""Small enough that batches are stored, and not only embedded, while the clients are timed."""


class Crowd(NamedTuple):
    rate: float
    median: float
    p99: float
    cores: float
    """How many of the machine's were busy."""

    @classmethod
    def typical(cls, turns: Sequence["Crowd"]) -> "Crowd":
        return cls(*map(statistics.median, zip(*turns, strict=True)))


def crowd(url: str, keys: Sequence[str], question: Callable[[], str], seconds: float) -> Crowd:
    psutil.cpu_percent(percpu=True)  # the next call measures from here
    started = time.perf_counter()

    def client(key: str) -> list[float]:
        caller, times = Caller(url, key), []
        while time.perf_counter() < started + seconds:
            times += timed(lambda query: caller.ask(RECALL, query=query), [question()])
        return times

    with ThreadPoolExecutor(CLIENTS) as pool:
        times = [one for some in pool.map(client, islice(cycle(keys), CLIENTS)) for one in some]
    rate = len(times) / (time.perf_counter() - started)
    p99, cores = statistics.quantiles(times, n=100)[-1], sum(psutil.cpu_percent(percpu=True)) / 100
    return Crowd(rate, statistics.median(times), p99, cores)


@contextmanager
def bulk_load(
    writer: Caller, scope: str, items: Sequence[dict[str, Any]]
) -> Iterator[Callable[[], float]]:
    """Write batches over two connections, without a pause. Yields a way to read their rate."""
    stopping, batches, written = threading.Event(), count(), []
    started = time.perf_counter()

    def load() -> None:
        caller = Caller(writer.url, writer.key)
        while not stopping.is_set():
            first = next(batches) * _BULK_BATCH
            turns = (items[n % len(items)] for n in range(first, first + _BULK_BATCH))
            batch = [one | {"scope": scope, "text": f"{one['text']} {first}"} for one in turns]
            written.extend(caller.remember(batch))

    with ThreadPoolExecutor(2) as pool:
        loaders = [pool.submit(load) for _ in range(2)]
        try:
            yield lambda: len(written) / (time.perf_counter() - started)
        finally:
            stopping.set()
        for loader in loaders:
            loader.result()
