"""What Consolidation retires on public data, and what it and the review queue cost at scale.

python -m benchmarks.upkeep DATA_FOLDER [--items 100000] [--pairs N]

The rates go through the API with the real model. The scale run stores synthetic vectors.
"""

import argparse
import threading
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import psutil

from benchmarks import screening
from benchmarks.harness import Caller, Report, Server, median, scratch_folder, serving
from worklore import access, knowledge
from worklore.graph import Graph, WriteTx
from worklore.graph.managed import ManagedNeo4j
from worklore.providers import Passages, Query
from worklore.server import Settings

PAGE = """query($reasons: [ReviewReason!]) { reviewQueue(reasons: $reasons) {
  nodes { knowledge { id text reviewDueAt } findings { reason other { text } } } } }"""
COUNTS = "{ reviewQueue(first: 0) { totalCount counts { reason count } } }"


class SyntheticVectors:
    """Random directions, except that texts which open with one number point much the same way."""

    identity, dimensions = "synthetic", 384

    def embed(self, texts: Sequence[str]) -> list[Passages]:
        return [Passages(((0, len(text)),), self.embed_query(text).vector[None]) for text in texts]

    def embed_query(self, text: str) -> Query:
        topic, wording = (
            np.random.default_rng(zlib.crc32(part.encode())).standard_normal(384, np.float32)
            for part in (text.split()[0], text)
        )
        vector = topic + 0.2 * wording
        return Query(vector / np.linalg.norm(vector), 1.0)

    def close(self) -> None:
        pass


def _rates(report: Report, server: Server, data: Path, most: int | None) -> None:
    questions = sorted(set(screening.questions(data)))[::5]
    reworded = [
        (text, reword(text))
        for text, reword in zip(questions, cycle(screening.REWORDINGS.values()))
        if reword(text) != text
    ]
    sets = (
        ("PAWS pairs that differ", screening.paws_differing(data)[:most], 1),
        ("SemAntoNeg pairs", sorted(set(screening.semantoneg(data)))[:most], 0),
        ("OR-ShARC questions reworded by rule", reworded[:most], None),
    )
    for number, (name, pairs, at_most) in enumerate(sets):
        slug = f"pairs-{number}"
        admin = server.organization(slug)
        # A binding of its own makes each pair a place, where it meets no other pair.
        admin.remember(
            [
                {"text": text, "scope": slug, "document": str(at)}
                for at, pair in enumerate(pairs)
                for text in pair
            ]
        )
        retired = admin.do("consolidate", "retiredCount", scope=slug)["retiredCount"]
        rate = 100 * retired / len(pairs)
        report.add(f"{name}, retired, of {len(pairs):,}", rate, "%", at_most=at_most)


def _seed(graph: Graph, admin: Caller, texts: Sequence[str]) -> None:
    def write(tx: WriteTx, batch: Sequence[str]) -> None:
        items = tuple(knowledge.NewItem(text=text, scope="scale") for text in batch)
        caller = access.identify(tx, access.Credentials.of(admin.key))
        knowledge.remember(tx, caller, embedder, knowledge.NewItems(items=items))

    embedder = SyntheticVectors()
    for start in range(0, len(texts), 1000):
        graph.write(partial(write, batch=texts[start : start + 1000]))


@contextmanager
def _peaks(process: psutil.Process) -> Iterator[list[int]]:
    seen, done = [process.memory_info().rss], threading.Event()

    def watch() -> None:
        while not done.wait(0.05):
            seen.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    yield seen
    done.set()


def _scale(report: Report, server: Server, graph: Graph, data: Path, count: int) -> None:
    admin, planted = server.organization("scale"), count // 100
    turns = islice(cycle(screening.turns(data)), count - 2 * planted)
    texts = [f"{number} Noted {turn}" for number, turn in enumerate(turns)]
    texts += [f"{text} Um." for text in texts[:planted]]
    texts += [f"{text} Indeed." for text in texts[-2 * planted : -planted]]
    _seed(graph, admin, texts)

    def page(reasons: list[str] | None) -> object:
        return admin.ask(PAGE, reasons=reasons)

    what = f"Queue of {count:,} items"
    report.add(f"{what}, first page, none queued", median(page, [None] * 7), "ms", at_most=1000)
    admin.ask('{ scope(path: "scale") { knowledge { totalCount } } }')  # loads the index
    started = time.perf_counter()
    with _peaks(server.process) as memory:
        done = admin.do("consolidate", "retiredCount suggestedCount", scope="scale")
    report.add("Consolidating them, synthetic vectors", time.perf_counter() - started, "s")
    report.add("Memory beyond the index", (max(memory) - memory[0]) / 1e6, "MB")
    report.add("Planted repeats retired", 100 * done["retiredCount"] / planted, "%")
    report.add("Planted look-alikes suggested", 100 * done["suggestedCount"] / planted, "%")
    report.add(f"{what}, first page, 1% queued", median(page, [None] * 7), "ms", at_most=1000)
    report.add(f"{what}, counts", median(admin.ask, [COUNTS] * 5), "ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--items", type=int, default=100_000, help="the size of the scale run")
    parser.add_argument("--pairs", type=int, help="take only so many pairs of each set")
    arguments = parser.parse_args()
    report, defaults = Report("Upkeep"), Settings.model_construct()
    with (
        scratch_folder() as folder,
        ManagedNeo4j(folder / "neo4j", defaults.neo4j_heap, defaults.neo4j_page_cache) as neo4j,
        closing(Graph(neo4j.uri, neo4j.user, neo4j.password)) as graph,
        serving(folder, WORKLORE_NEO4J_URI=neo4j.uri, WORKLORE_NEO4J_PASSWORD=neo4j.password) as up,
    ):
        _rates(report, up, arguments.data, arguments.pairs)
        _scale(report, up, graph, arguments.data, arguments.items)
    report.finish()


if __name__ == "__main__":
    main()
