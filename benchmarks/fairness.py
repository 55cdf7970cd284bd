"""What a flooding tenant costs its neighbour: python -m benchmarks.fairness

Each flood has two neighbours. One in its own organization is served in order of arrival, which
shows what the shares spare the one in another organization.
"""

import argparse
import secrets
import statistics
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context

from benchmarks.harness import Caller, Report, scratch_folder, serving, timed
from worklore import telemetry
from worklore.fairness import Holder, Limiter, Rates

RECALL = "query($input: RecallInput!) { recall(input: $input) { prompt } }"


def notes(scope: str, count: int) -> list[dict[str, str]]:
    words = "Invoices over the limit pass three checks before they are paid on Friday."
    return [{"scope": scope, "text": f"{words} {secrets.token_hex(4)}"} for _ in range(count)]


def recall(caller: Caller, scope: str) -> object:
    return caller.ask(RECALL, input={"scope": scope, "query": f"checks {secrets.token_hex(2)}"})


FLOODS: dict[str, tuple[int, Callable[[Caller, str], object]]] = {
    "16 clients asking `viewer`": (16, lambda caller, _: caller.ask("{ viewer { __typename } }")),
    "256 clients recalling": (256, recall),
    "64 clients loading": (64, lambda caller, scope: caller.remember(notes(scope, 20))),
    "256 clients with bad keys": (256, lambda c, _: recall(Caller(c.url, secrets.token_hex()), "")),
}


def flood(name: str, url: str, key: str, scope: str, seconds: float) -> Counter[str]:
    clients, act = FLOODS[name]
    until, outcomes, counting = time.monotonic() + seconds, Counter[str](), threading.Lock()

    def run(_: int) -> None:
        caller = Caller(url, key)
        while time.monotonic() < until:
            try:
                act(caller, scope)
                outcome = "answered"
            except RuntimeError as refusal:
                outcome = "throttled" if "Try again in" in str(refusal) else "refused"
            with counting:
                outcomes[outcome] += 1

    with ThreadPoolExecutor(clients) as threads:
        list(threads.map(run, range(clients)))
    return outcomes


def _until(deadline: float) -> Iterator[None]:
    yield None
    while time.monotonic() < deadline:
        yield None


def neighbour(caller: Caller, scope: str, seconds: float, writes: bool) -> float:
    """The median milliseconds of a recall, or of remembering two notes."""

    def act(_: None) -> object:
        return caller.remember(notes(scope, 2)) if writes else recall(caller, scope)

    return statistics.median(timed(act, _until(time.monotonic() + seconds)))


@contextmanager
def _guarded(limiter: Limiter) -> Iterator[None]:
    with telemetry.operation(), limiter.admit(Holder("key", "organization")):
        telemetry.statement("access/identify", 0.001, None)
        yield


def overhead() -> float:
    """Microseconds to time, count and admit an operation of one statement."""
    limiter, started = Limiter(Rates(1e9, 1e9)), time.thread_time()
    for _ in range(20_000):
        with _guarded(limiter):
            pass
    return (time.thread_time() - started) / 20_000 * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=5, help="of each measurement")
    seconds, report = parser.parse_args().seconds, Report("Beside a flood, median")
    report.add("Counting and admitting a request", overhead(), "µs", at_most=50)
    with (
        scratch_folder() as folder,
        serving(folder) as server,
        ProcessPoolExecutor(1, get_context("spawn")) as elsewhere,
    ):
        noisy, quiet = server.organization("noisy"), server.organization("quiet")
        for admin, slug in ((noisy, "noisy"), (quiet, "quiet")):
            admin.do("scopeCreate", parent=slug, level="WORKSPACE", slug="desk")
            admin.remember(notes(f"{slug}/desk", 50))
        noisy.do("scopeCreate", parent="noisy", level="WORKSPACE", slug="loads")
        elsewhere.submit(notes, "", 0).result()
        for writes in (False, True):
            alone = neighbour(quiet, "quiet/desk", seconds, writes)
            report.add("A write alone" if writes else "A recall alone", alone, "ms")

        for name in FLOODS:
            writes = "loading" in name
            target = "noisy/loads" if writes else "noisy/desk"
            running = elsewhere.submit(flood, name, server.url, noisy.key, target, 2 * seconds + 1)
            time.sleep(1)
            other = neighbour(quiet, "quiet/desk", seconds, writes)
            same = neighbour(noisy, "noisy/desk", seconds, writes)
            outcomes = running.result()
            what = "write" if writes else "recall"
            report.add(f"{name}: another tenant's {what}", other, "ms", at_most=1_000)
            report.add(f"{name}: the same tenant's {what}", same, "ms")
            report.add(
                f"{name}: throttled, of {outcomes.total():,}", outcomes["throttled"], at_most=0
            )
    report.finish()


if __name__ == "__main__":
    main()
