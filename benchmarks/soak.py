"""Whether memory stays flat under a steady load.

    python -m benchmarks.soak [--minutes 60] [--rate 4] [--items 3000]

Three tenants recall, list, remember, revise and forget, and visitors come, record runs, get a
learning approved and are erased. As much is forgotten as is written, so the live data keeps its
size, while history (the audit log, tombstones) grows as it does in production. No text or query
repeats, so a cache without a ceiling would show. Neo4j gets a page cache smaller than the data:
with the default it would still be filling after an hour, which would look like a leak.

The first third is warm-up. Memory is flat if the line fitted to the rest rises by at most 5% of
the mean in an hour. A run of a few minutes is all warm-up, and tells nothing.
"""

import argparse
import random
import statistics
import time
from collections import deque
from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

import psutil

from benchmarks.harness import Report, Server, scratch_folder, serving

TENANTS = ("acme", "globex", "initech")
WORKSPACES = ("payables", "claims", "legal")
SUBJECTS = ("invoice", "claim", "refund", "contract", "order", "payment", "audit", "renewal")
STATES = ("is overdue", "needs two approvals", "was disputed", "goes to legal", "is paid in euros")
SAMPLE_SECONDS = 10
FLAT_PERCENT_AN_HOUR = 5

RECALL = "query($input: RecallInput!) { recall(input: $input) { prompt used } }"
LIST = "query($path: String!) { scope(path: $path) { knowledge { totalCount nodes { text } } } }"


class Tenant:
    def __init__(self, server: Server, slug: str, items: int, draw: random.Random) -> None:
        self._draw = draw
        self._admin = server.organization(slug)
        self._scopes = [f"{slug}/{name}" for name in WORKSPACES]
        for name in WORKSPACES:
            self._admin.do("scopeCreate", parent=slug, level="WORKSPACE", slug=name)
        self._live = deque(self._admin.remember([self._item() for _ in range(items)]))
        self._visits = self._visiting()

    def recall(self) -> None:
        asked = {"scope": self._draw.choice(self._scopes), "query": self._sentence()}
        self._admin.ask(RECALL, input=asked)

    def browse(self) -> None:
        self._admin.ask(LIST, path=self._draw.choice(self._scopes))

    def replace(self) -> None:
        size = self._draw.randint(1, 4)
        self._live += self._admin.remember([self._item() for _ in range(size)])
        self._admin.do("forget", ids=[self._live.popleft() for _ in range(size)])

    def revise(self) -> None:
        self._admin.do("revise", id=self._draw.choice(self._live), text=self._sentence())

    def visit(self) -> None:
        next(self._visits)

    def _visiting(self) -> Iterator[None]:
        admin = self._admin
        for number in count():
            handle, scope = f"visitor-{number}", self._draw.choice(self._scopes)
            admin.do("userCreate", handle=handle)
            admin.do("roleGrant", actor=handle, scope=scope, role="WRITER")
            visitor = admin.as_actor(handle)
            for _ in range(8):
                yield
                used = visitor.ask(RECALL, input={"scope": scope, "query": self._sentence()})
                run = visitor.do(
                    "runRecord",
                    "run { id }",
                    scope=scope,
                    input=self._sentence(),
                    used=used["used"],
                )["run"]["id"]
            review = admin.do("runReview", "review { id }", run=run, verdict="CONFIRMED")["review"]
            proposal = visitor.do(
                "learningPropose",
                "proposal { id }",
                scope=scope,
                text=self._sentence(),
                reviews=[review["id"]],
            )["proposal"]["id"]
            decided = admin.do(
                "proposalDecide", "proposal { result { id } }", proposal=proposal, approve=True
            )
            yield
            admin.do("forget", ids=[decided["proposal"]["result"]["id"]])
            admin.do("userDelete", user=handle)

    def _item(self) -> dict[str, str]:
        return {"scope": self._draw.choice(self._scopes), "text": self._sentence()}

    def _sentence(self) -> str:
        subject, state = self._draw.choice(SUBJECTS), self._draw.choice(STATES)
        return f"The {subject} {self._draw.getrandbits(32):x} {state}."


MIX: dict[Callable[[Tenant], object], int] = {
    Tenant.recall: 14,
    Tenant.browse: 2,
    Tenant.replace: 2,
    Tenant.revise: 1,
    Tenant.visit: 1,
}


class Sample(NamedTuple):
    minute: float
    worklore: float
    neo4j: float
    cpu_seconds: float


def sample(server: Server, minute: float) -> Sample:
    family = [server.process, *server.process.children(recursive=True)]
    java = [process for process in family if process.name().startswith("java")]

    def megabytes(processes: list[psutil.Process]) -> float:
        return sum(process.memory_info().rss for process in processes) / 1e6

    cpu = sum(sum(process.cpu_times()[:2]) for process in family)
    return Sample(minute, megabytes(family) - megabytes(java), megabytes(java), cpu)


def soak(server: Server, minutes: float, rate: float, items: int) -> tuple[list[Sample], int]:
    draw = random.Random(0)
    tenants = [Tenant(server, slug, items // len(TENANTS), draw) for slug in TENANTS]
    samples: list[Sample] = []
    started = time.monotonic()
    done = 0
    while (seconds := time.monotonic() - started) < minutes * 60:
        if seconds >= len(samples) * SAMPLE_SECONDS:
            samples.append(now := sample(server, seconds / 60))
            if len(samples) % (60 // SAMPLE_SECONDS) == 1:
                memory = f"Worklore {now.worklore:.1f} MB, Neo4j {now.neo4j:.1f} MB"
                print(f"minute {now.minute:3.0f}: {memory}, {done:,} actions", flush=True)
        (action,) = draw.choices(list(MIX), list(MIX.values()))
        action(draw.choice(tenants))  # any error ends the run
        done += 1
        time.sleep(max(0, started + done / rate - time.monotonic()))
    return samples, done


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--rate", type=float, default=4, help="actions a second")
    parser.add_argument("--items", type=int, default=3000, help="live items")
    options = parser.parse_args()
    with scratch_folder() as folder, serving(folder, WORKLORE_NEO4J_PAGE_CACHE="16m") as server:
        samples, done = soak(server, options.minutes, options.rate, options.items)

    warm = samples[len(samples) // 3 :]
    report = Report(f"{options.minutes:g} minutes, {options.items:,} live items")
    report.add("Actions", done)
    busy = (warm[-1].cpu_seconds - warm[0].cpu_seconds) / (warm[-1].minute - warm[0].minute) / 60
    report.add("Load", busy, "cores")
    for name in ("Worklore", "Neo4j"):
        memory = [getattr(one, name.lower()) for one in warm]
        mean = statistics.fmean(memory)
        slope = statistics.linear_regression([one.minute / 60 for one in warm], memory).slope
        report.add(f"{name}: resident, after warm-up", mean, "MB")
        report.add(f"{name}: slope", slope, "MB an hour")
        report.add(f"{name}: growth", 100 * slope / mean, "% an hour", at_most=FLAT_PERCENT_AN_HOUR)
    report.finish()


if __name__ == "__main__":
    main()
