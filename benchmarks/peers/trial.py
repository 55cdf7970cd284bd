"""One system's steps. This runs in the system's own environment, on the standard library alone."""

import os
import statistics
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection
from threading import Lock

from benchmarks.peers.protocol import CLIENTS, WRITERS, Item, Scope, Search, Store, Unscoped
from benchmarks.peers.workload import SIBLING, VIEW, Workload

BATCH = 500
SERVED = 20


@dataclass
class Inspector:
    """Sees every answer of a search, and counts what should not be there."""

    answers: list[int] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)

    def watch(self, search: Search, permitted: Iterable[Item]) -> Search:
        ids = {item.id for item in permitted}

        def watched(query: str) -> list[str]:
            answer = search(query)
            self.answers.append(len(answer))
            self.strays.extend([id for id in answer if id not in ids])
            return answer

        return watched


def load(store: Store, items: Mapping[Scope, Sequence[Item]]) -> float:
    """The seconds that it takes. Writers never share a scope, so none waits for another's lock."""

    def fill(scope: Scope) -> None:
        for start in range(0, len(items[scope]), BATCH):
            store.write(scope, items[scope][start : start + BATCH])

    started = time.perf_counter()
    with ThreadPoolExecutor(WRITERS) as pool:
        list(pool.map(fill, items))
    return time.perf_counter() - started


def quality(store: Store, workload: Workload, inspector: Inspector) -> float:
    """The mean share of a question's evidence that is among the first ten items."""

    def within(scope: Scope) -> Search:
        items = workload.conversations[scope]
        return inspector.watch(lambda query: store.search(query, [scope], 10), items)

    searches = {scope: within(scope) for scope in workload.conversations}
    with ThreadPoolExecutor(WRITERS) as pool:
        shares = pool.map(
            lambda q: len(q.evidence.intersection(searches[q.scope](q.text))) / len(q.evidence),
            workload.questions,
        )
        return statistics.mean(shares)


def throughput(search: Search, queries: Iterator[str], seconds: float, fewest: int) -> float:
    """Answers a second, when each client asks again as soon as it is answered.

    A slow system goes on until each has had `fewest`, or starting and stopping would be most of it.
    """
    started, lock = time.perf_counter(), Lock()

    def client(_: int) -> int:
        answered = 0
        while answered < fewest or time.perf_counter() - started < seconds:
            with lock:
                query = next(queries)
            search(query)
            answered += 1
        return answered

    with ThreadPoolExecutor(CLIENTS) as pool:
        return sum(pool.map(client, range(CLIENTS))) / (time.perf_counter() - started)


@dataclass
class Timings:
    """Of one search, gathered round by round."""

    search: Search
    inspector: Inspector
    timed: Sequence[str]
    rates: list[float] = field(default_factory=list)
    times: list[float] = field(default_factory=list)

    def time(self, queries: Iterable[str]) -> None:
        for query in queries:
            started = time.perf_counter()
            self.search(query)
            self.times.append((time.perf_counter() - started) * 1000)

    def figures(self) -> dict[str, float]:
        return {
            "median": statistics.median(self.times),
            "p99": statistics.quantiles(self.times, n=100, method="inclusive")[-1],
            "throughput": statistics.median(self.rates),
            "served": statistics.mean(self.inspector.answers),
            "strays": len(self.inspector.strays),
        }


def refresh_statistics(url: str) -> None:
    """Do now what a database does by itself some time after a load, so that plans fit the data."""
    if url.startswith("postgresql:"):
        import psycopg

        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute("VACUUM ANALYZE")
    elif url.startswith("bolt:"):
        from neo4j import GraphDatabase

        from benchmarks.peers.adapters.shared import bolt_login

        uri, *auth = bolt_login(url)
        with GraphDatabase.driver(uri, auth=tuple(auth)) as driver:
            driver.execute_query("CALL db.prepareForReplanning()")


class Trial:
    """Its methods are the steps, in the order in which `rounds` asks for them."""

    def __init__(self, store: Store, database: str, workload: Workload) -> None:
        self._store, self._database, self._workload = store, database, workload
        self._queries = workload.more_queries()
        self._examiner = Inspector()
        self._writing = self._locomo = 0.0
        visible = [item for items in workload.visible.values() for item in items]

        def timings(search: Search, timed: Sequence[str], inspector: Inspector) -> Timings:
            return Timings(inspector.watch(search, visible), inspector, timed)

        scoped = Inspector(strays=self._examiner.strays)
        self._searches = {
            "scoped": timings(lambda q: store.search(q, VIEW, SERVED), workload.timed, scoped)
        }
        if isinstance(store, Unscoped):
            unasked = [f"{query}?" for query in workload.timed]
            everything = partial(store.search_everything, limit=SERVED)
            self._searches["unscoped"] = timings(everything, unasked, Inspector())

    def examine(self) -> None:
        """LoCoMo is scored before its turns are copied into the view, where the copies would crowd
        an approximate index. It then stays, as another tenant's data."""
        load(self._store, self._workload.conversations)
        refresh_statistics(self._database)
        self._locomo = quality(self._store, self._workload, self._examiner)
        load(self._store, {SIBLING: self._workload.decoys})

    def write(self, scopes: Sequence[Scope]) -> None:
        self._writing += load(self._store, {one: self._workload.visible[one] for one in scopes})

    def warm(self) -> None:
        """So that pools are full, and a JVM has compiled."""
        refresh_statistics(self._database)
        for one in self._searches.values():
            throughput(one.search, self._queries, self._workload.size.seconds, 1)

    def recall(self, round: int) -> None:
        size = self._workload.size
        for one in self._searches.values():
            seconds = size.seconds / size.rounds
            one.rates.append(throughput(one.search, self._queries, seconds, size.answers))
            one.time(one.timed[round :: size.rounds])

    def figures(self) -> dict[str, dict[str, float]]:
        """Of the scoped search, and of the unscoped one if the system has one."""
        rows = {name: one.figures() for name, one in self._searches.items()}
        writes = self._workload.size.items / self._writing
        return rows | {"scoped": rows["scoped"] | {"locomo": self._locomo, "writes": writes}}


def main(orders: Connection) -> None:
    adapter, setup, workload = orders.recv()
    with import_module(f"benchmarks.peers.adapters.{adapter}").connect(setup) as store:
        trial = Trial(store, setup.database, workload)
        orders.send(None)
        for step, *arguments in iter(orders.recv, None):
            orders.send(getattr(trial, step)(*arguments))


if __name__ == "__main__":
    os.set_inheritable(int(sys.argv[1]), False)  # or a server would hold it open after a crash
    main(Connection(int(sys.argv[1])))
