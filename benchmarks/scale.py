"""How recall holds up as data and traffic grow.

    python -m benchmarks.scale DATA_FOLDER [PART ...] [--fraction 0.1]

The parts are hidden, depth, scopes, users, visible, memory, million and clients, and all run if
none is named. Two servers start with the same 5,000 items over 7 scopes. One stays as it is, and
the other grows with each part. They are timed in turns, so that a ratio is free of the machine's
drift. No server is asked the same question twice, except to compare its answers.
"""

import argparse
import gc
import os
import statistics
import sys
import time
import tracemalloc
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import cached_property
from itertools import count, cycle
from pathlib import Path
from typing import Any

from benchmarks.harness import Caller, Report, Server, scratch_folder, serving, timed
from benchmarks.recall import ITEMS, LEVELS, RECALL, corpus, load
from benchmarks.scale_clients import CLIENTS, Crowd, bulk_load, crowd
from benchmarks.scale_data import Filler, beside, graph_of, private, shared
from worklore import Worklore, knowledge
from worklore.providers import ModelSettings, open_embedder

HOME = "acme/s0/s1/s2/s3/s4"
FLAT, NO_CLIFF = 1.15, 2
TURN, TURNS = 25, 12
WARM_UP = 1_500
"""Recalls, after which the JVM has compiled what they use."""
CROWD_SECONDS, CROWD_TURNS = 1.5, 7
SMALL_CEILING = 32  # megabytes

Ask = Callable[[str], object]


def asking(caller: Caller) -> Ask:
    return lambda question: caller.ask(RECALL, query=question)


class Progress(Report):
    """A whole run takes minutes, so each figure also shows as it comes."""

    def add(self, *row: Any, **targets: Any) -> None:
        super().add(*row, **targets)
        print(*self.rows[-1][:2], sep=": ", file=sys.stderr)


class Bench:
    def __init__(self, folder: Path, fraction: float, stack: ExitStack) -> None:
        self.report = Progress("Recall over HTTP as data and traffic grow")
        self.items, self._questions = corpus(folder)
        self._fraction, self._stack, self._asked = fraction, stack, count()
        self.small, self.admin, self.reference = self._loaded()

    def _loaded(self) -> tuple[Server, Caller, Caller]:
        server = self._stack.enter_context(serving(self._stack.enter_context(scratch_folder())))
        admin, agent, _ = load(server, self.items)
        timed(asking(agent), [self.question() for _ in range(WARM_UP)])
        return server, admin, agent

    @cached_property
    def large(self) -> tuple[Server, Caller, Caller]:
        """The server that grows, the admin of its first organization, and that one's agent."""
        return self._loaded()

    @cached_property
    def filler(self) -> Filler:
        server, admin, _ = self.large
        return Filler(self._stack.enter_context(graph_of(server)), admin, self.items)

    def size(self, full: int) -> int:
        return max(1, round(full * self._fraction))

    def question(self) -> str:
        lap, place = divmod(next(self._asked), len(self._questions))
        return f"{self._questions[place]} {lap}"

    def in_turns(self, *asks: Ask) -> list[list[float]]:
        times: list[list[float]] = [[] for _ in asks]
        for _ in range(1 + TURNS):
            questions = [self.question() for _ in range(TURN)]
            for ask, own in zip(asks, times, strict=True):
                own += timed(ask, questions)
        return [own[TURN:] for own in times]

    def compare(self, what: str, ask: Ask, at_most: float | None) -> None:
        usual, times = self.in_turns(asking(self.reference), ask)
        typical = statistics.median(times)
        self.report.add(what, typical, "ms")
        self.report.add("  p99", statistics.quantiles(times, n=100)[-1], "ms")
        ratio = typical / statistics.median(usual)
        self.report.add("  over the small server", ratio, "times", at_most=at_most)

    def tower(self, slug: str, levels: Sequence[str], items: int) -> tuple[Caller, list[str]]:
        """An organization of nested scopes, and an agent that sees so many items from the last."""
        admin, paths = self.large[0].organization(slug), [slug]
        for depth, level in enumerate(levels):
            admin.do("scopeCreate", parent=paths[-1], level=level, slug=f"s{depth}")
            paths.append(f"{paths[-1]}/s{depth}")
        admin.do("agentCreate", handle="agent", home=paths[-1], writeScopes=["AGENT"])
        scopes = [self.filler.id_of(path) for path in paths]
        on_the_platform = -(-ITEMS // (len(LEVELS) + 2))
        self.filler.fill([shared(scope) for scope in scopes], items - on_the_platform)
        return admin.as_actor("agent"), scopes

    @cached_property
    def vast(self) -> tuple[Caller, list[str]]:
        return self.tower("vast", LEVELS, self.size(100_000))

    def hide(self, name: str, items: int) -> tuple[Caller, list[str]]:
        """Half beside the agent's home, and half in another tenant, whose admin is returned."""
        names = [f"{name}{n}" for n in range(-(-items // 10_000))]
        stranger = self.large[0].organization(name)
        scopes = [
            id for parent in ("acme/s0", name) for id in self.filler.workspaces(parent, names)
        ]
        self.filler.fill([shared(scope) for scope in scopes], items)
        return stranger, [f"{name}/{one}" for one in names]


def clients(bench: Bench) -> None:
    server, key, add = bench.small, [bench.reference.key], bench.report.add
    cores = os.cpu_count() or 1
    loads = {
        "with one key": (key, bench.question),
        "with a key each": (
            [bench.admin.as_actor("agent").key for _ in range(CLIENTS)],
            bench.question,
        ),
        "with no query, and so no model": (key, str),
    }
    with serving(server.folder, **beside(server), WORKLORE_WORKERS=str(cores)) as several:
        urls = {"one worker": server.url, f"--workers {cores}": several.url}
        for name, (keys, question) in loads.items():
            laps = [
                [crowd(url, keys, question, CROWD_SECONDS) for url in urls.values()]
                for _ in range(1 + CROWD_TURNS)
            ]
            one, more = (Crowd.typical(turns) for turns in zip(*laps[1:], strict=True))
            for workers, found in zip(urls, (one, more), strict=True):
                add(f"{CLIENTS} clients {name}, {workers}", found.rate, "a second")
                add("  median", found.median, "ms")
                add("  p99", found.p99, "ms")
                add("  cores in use, by clients, server and Neo4j", found.cores)
            add("  over one worker", more.rate / one.rate, "times", at_least=1)

        for number, (workers, url) in enumerate(urls.items()):
            alone = crowd(url, key, bench.question, 3 * CROWD_SECONDS)
            writer = Caller(url, server.organization(f"bulk{number}").key)
            with bulk_load(writer, f"bulk{number}", bench.items) as rate:
                crowd(url, key, bench.question, 1)
                loaded = crowd(url, key, bench.question, 3 * CROWD_SECONDS)
                written = rate()
            slower = loaded.median / alone.median
            add(f"Their median beside a bulk load, {workers}", slower, "times", at_most=3)
            add("  which wrote", written, "a second", at_least=1)


def hidden(bench: Bench) -> None:
    items = bench.size(10 * ITEMS)
    stranger, paths = bench.hide("other", items)
    for path in paths:  # so that they crowd the server's index too
        stranger.ask("query($s: String) { recall(input: {scope: $s}) { tokens } }", s=path)
    bench.compare(f"{items:,} hidden items", asking(bench.large[2]), FLAT)


def depth(bench: Bench) -> None:
    agent, _ = bench.tower("deep", ["DEPARTMENT"] * 29 + ["WORKSPACE"], ITEMS)
    bench.compare(f"Depth 30, {ITEMS:,} visible items", asking(agent), NO_CLIFF)


def scopes(bench: Bench) -> None:
    names = [f"team{n}" for n in range(bench.size(10_000))]
    made = bench.filler.workspaces(HOME.rpartition("/")[0], names)
    bench.filler.fill([shared(scope) for scope in made], 2 * len(made))
    bench.compare(f"{len(made):,} scopes with items beside its own", asking(bench.large[2]), FLAT)
    server, admin, _ = bench.large
    with Worklore(server.url, admin.key) as lore:
        (listing,) = timed(lambda _: list(lore.scopes()), [None])
    bench.report.add("  listing them all, page by page", listing / 1000, "s")


def users(bench: Bench) -> None:
    handles = [f"person{n}" for n in range(bench.size(50_000))]
    home, (server, admin, _) = bench.filler.id_of(HOME), bench.large
    bench.filler.fill([private(home, id) for id in bench.filler.users(handles)], 2 * len(handles))
    admin.do("agentCreate", handle="desk", home=HOME, actsForUsers=True)
    desk = admin.as_actor("desk")
    visitors = handles[:: max(1, len(handles) // (TURN * (1 + TURNS)))][: TURN * (1 + TURNS)]
    callers = [Caller(server.url, desk.key, handle) for handle in visitors]
    for caller in callers:
        caller.ask("{ __typename }")  # only to connect
    turns = cycle(callers)
    for visit in ("first", "next"):
        what = f"{len(handles):,} users with private items: each one's {visit} recall"
        bench.compare(what, lambda question: asking(next(turns))(question), NO_CLIFF)


def visible(bench: Bench) -> None:
    (agent, _), add = bench.vast, bench.report.add
    (first,) = timed(asking(agent), [bench.question()])
    with closing(open_embedder(ModelSettings(embedding_file="model.onnx"))) as fp32:
        embedding, times = bench.in_turns(fp32.embed_query, asking(agent))
    stale = []
    for question in (bench.question() for _ in range(30)):
        agent.remember([{"text": f"Asked: {question}"}])
        stale += timed(asking(agent), [question])
    typical = statistics.median(times)
    add(f"{bench.size(100_000):,} visible items", typical, "ms")
    add("  p99", statistics.quantiles(times, n=100)[-1], "ms")
    add("  over the embedding (fp32)", typical / statistics.median(embedding), "times", at_most=4)
    add("  right after a write", statistics.median(stale) / typical, "times")
    add("  the first, which loads them", first / 1000, "s")


def memory(bench: Bench) -> None:
    (_, ids), (server, _, _), add = bench.vast, bench.large, bench.report.add
    catalog, places = knowledge.open_catalog(bench.filler.graph, 2**40), list(map(shared, ids))
    catalog.shelves("", {places[0]: 1})  # which also builds whatever is built only once
    before = catalog.size
    tracemalloc.start()
    held = sum(1 for _ in catalog.shelves("", {places[1]: 1})[places[1]])
    gc.collect()
    allocated, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    add("The index, as allocated", allocated / held, "bytes an item", at_most=3000)
    add("  as counted against its ceiling", (catalog.size - before) / held, "bytes an item")

    stranger, paths = bench.hide("evicting", bench.size(80_000))
    query = RECALL.replace("$query: String!", "$query: String!, $scope: String")
    query = query.replace("query: $query", "query: $query, scope: $scope")
    asked = [{"scope": path, "query": bench.question()} for path in [*paths, *paths[:2]]]
    ceiling = bench.size(SMALL_CEILING)
    tight = {"WORKLORE_INDEX_MEGABYTES": str(ceiling), "WORKLORE_WARM_UP_SECONDS": "0"}
    with scratch_folder() as folder, serving(folder, **beside(server), **tight) as cramped:
        caller, resident = Caller(cramped.url, stranger.key), []
        answers: list[Any] = []
        for variables in asked:
            answers.append(caller.ask(query, **variables))
            resident.append(cramped.megabytes())
    differing = sum(stranger.ask(query, **v) != a for v, a in zip(asked, answers, strict=True))
    growth = max(resident) - resident[0]
    add(f"Growth of a process with a ceiling of {ceiling} MB", growth, "MB", at_most=ceiling)
    add("  answers that differ after eviction", differing, at_most=0)


def million(bench: Bench) -> None:
    (server, _, agent), add = bench.large, bench.report.add
    missing, started = bench.size(1_000_000) - bench.filler.total(), time.perf_counter()
    if missing > 0:
        bench.hide("many", missing)
        add("Copying items into the graph", missing / (time.perf_counter() - started), "a second")
    total = bench.filler.total()
    bench.compare(f"{total:,} items, of which {ITEMS:,} visible", asking(agent), None)
    files = (server.folder / "neo4j" / "data" / "databases").rglob("*")
    add("  on disk", sum(file.stat().st_size for file in files) / total, "bytes an item")
    add("  Worklore and Neo4j, resident", server.megabytes(), "MB")


# Clients come last, since their bulk load makes the small server larger.
PARTS = {
    part.__name__: part
    for part in (hidden, depth, scopes, users, visible, memory, million, clients)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--fraction", type=float, default=1, help="of every large size")
    chosen = parser.parse_args()
    if unknown := set(chosen.parts) - set(PARTS):
        parser.error(f"No such part: {', '.join(sorted(unknown))}")
    with ExitStack() as stack:
        bench = Bench(chosen.folder, chosen.fraction, stack)
        for name, part in PARTS.items():
            if name in (chosen.parts or PARTS):
                started = time.perf_counter()
                part(bench)
                print(f"{name} took {time.perf_counter() - started:.0f} s", file=sys.stderr)
    bench.report.finish()


if __name__ == "__main__":
    main()
