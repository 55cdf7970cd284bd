"""What Prometheus reads. Each label is a word of the schema's or ours, so the series are few."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    ProcessCollector,
    Summary,
    disable_created_metrics,
    generate_latest,
)
from prometheus_client.multiprocess import MultiProcessCollector

MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)

disable_created_metrics()  # type: ignore[no-untyped-call]
_registry = CollectorRegistry()
ProcessCollector(registry=_registry)


def _counter(name: str, meaning: str, *labels: str) -> Counter:
    return Counter(f"worklore_{name}", meaning, labels, registry=_registry)


def _histogram(name: str, meaning: str, *labels: str) -> Histogram:
    return Histogram(f"worklore_{name}", meaning, labels, registry=_registry, buckets=_SECONDS)


def _summary(name: str, meaning: str, *labels: str) -> Summary:
    return Summary(f"worklore_{name}", meaning, labels, registry=_registry)


# Each takes its labels in order. Cached, because finding a series costs more than updating it.
operations = cache(
    _counter("operations", "Operations that ended.", "transport", "field", "outcome").labels
)
operation_seconds = cache(
    _histogram("operation_seconds", "The time of queries and mutations.", "field").labels
)
statement_seconds = cache(
    _summary("statement_seconds", "The time of Cypher statements.", "statement").labels
)
embedding_seconds = cache(
    _histogram("embedding_seconds", "The time to embed a query, or texts.", "of").labels
)
queue_seconds = cache(
    _histogram("queue_seconds", "Waits for a thread, of work that had to wait.", "pool").labels
)
throttled = cache(_counter("throttled", "Requests refused for now.", "limit").labels)
job_steps = cache(_counter("job_steps", "Steps of background jobs.", "kind", "outcome").labels)


def exposition() -> bytes:
    """Of this process, or the sums over all workers, whichever of them is asked."""
    if _SHARED_FOLDER not in os.environ:
        return generate_latest(_registry)
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)


@contextmanager
def metrics_of_children() -> Iterator[None]:
    """Processes spawned within the block keep their metrics in files that all of them read."""
    with tempfile.TemporaryDirectory(prefix="worklore-metrics-") as folder:
        os.environ[_SHARED_FOLDER] = folder
        try:
            yield
        finally:
            del os.environ[_SHARED_FOLDER]
