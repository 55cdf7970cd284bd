"""Writes over HTTP, in batches of 500 and one at a time, against the embedder's own rate.

python -m benchmarks.writes DATA_FOLDER [ITEMS]
"""

import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from typing import Any, TypeVar

from benchmarks import data
from benchmarks.harness import Caller, Report, Server, median, scratch_folder, serving
from worklore.providers import ModelSettings, open_embedder

T = TypeVar("T")

FIRST = 2_000


def rate(work: Callable[[list[T]], object], inputs: list[T]) -> float:
    started = time.perf_counter()
    work(inputs)
    return len(inputs) / (time.perf_counter() - started)


def embedding_rate(texts: list[str]) -> float:
    """The default embedder, warm and with every core to itself, given all texts in one call."""
    with closing(open_embedder(ModelSettings())) as embedder:
        embedder.embed(texts[:50])
        return rate(embedder.embed, texts)


def writing_rate(
    server: Server, tenant: str, items: Sequence[dict[str, Any]], connections: int = 1
) -> float:
    key = server.organization(tenant).key

    def write(placed: list[dict[str, Any]]) -> None:
        shares = (placed[number::connections] for number in range(connections))
        with ThreadPoolExecutor(connections) as pool:
            stored = pool.map(lambda share: Caller(server.url, key).remember(share), shares)
            assert len({id for ids in stored for id in ids}) == len(placed)

    return rate(write, [item | {"scope": tenant} for item in items])


def main(folder: Path, count: int) -> None:
    turns = [item for conversation in data.locomo(folder) for item in conversation.items]
    items = [
        turn | {"text": f"{turn['text']} ({number})"}
        for number, turn in enumerate(islice(cycle(turns), count))
    ]
    texts = [item["text"] for item in items]
    before = embedding_rate(texts)
    with scratch_folder() as scratch, serving(scratch) as server:
        # A new JVM plans and compiles as it goes, so this load is reported apart.
        cold = writing_rate(server, "first", items[:FIRST])
        single = writing_rate(server, "one", items)
        paired = writing_rate(server, "two", items, connections=2)
        admin = server.organization("acme")
        one = median(lambda item: admin.remember([item | {"scope": "acme"}]), items[:300])
        viewer = median(lambda _: admin.ask("{ viewer { environment } }"), range(300))
    alone = max(before, embedding_rate(texts))

    report = Report(f"Writes over HTTP, {count:,} turns of conversations")
    report.add("The embedder alone, the better of two runs", alone, "a second")
    report.add("Bulk writes, one connection", single, "a second")
    report.add("  over the embedder", 100 * single / alone, "%", at_least=70)
    report.add("Bulk writes, two connections", paired, "a second")
    report.add("  over the embedder", 100 * paired / alone, "%", at_least=70)
    report.add(f"Bulk writes, the first {FIRST:,} of a new server", cold, "a second")
    report.add("Writing one item, median", one, "ms")
    report.add("A bare viewer query, median", viewer, "ms")
    report.finish()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 5_000)
