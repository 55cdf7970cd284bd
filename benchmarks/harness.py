"""What every benchmark shares: a real server in its own process, a lean client, and a report."""

import http.client
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import orjson
import psutil
from rich.console import Console
from rich.table import Table


class Caller:
    """One kept-alive connection of the standard library, so that timings show the server."""

    def __init__(self, url: str, key: str, user: str | None = None) -> None:
        self.url, self.key = url, key
        self._connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=600)
        self._headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        self._headers |= {"Worklore-User": user} if user else {}
        self._used = time.monotonic()

    def ask(self, query: str, /, **variables: object) -> Any:
        """The value of the operation's one field."""
        if time.monotonic() - self._used > 60:
            self._connection.close()  # the server may have; the next request reconnects
        body = orjson.dumps({"query": query, "variables": variables})
        self._connection.request("POST", "/graphql", body, self._headers)
        answer = orjson.loads(self._connection.getresponse().read())
        self._used = time.monotonic()
        if "errors" in answer:
            raise RuntimeError(answer["errors"][0]["message"])
        (value,) = answer["data"].values()
        return value

    def do(self, mutation: str, selection: str = "__typename", /, **input: object) -> Any:
        kind = f"{mutation[0].upper()}{mutation[1:]}Input"
        query = f"mutation($input: {kind}!) {{ {mutation}(input: $input) {{ {selection} }} }}"
        return self.ask(query, input=input)

    def remember(self, items: list[dict[str, Any]]) -> list[str]:
        batches = (items[start : start + 500] for start in range(0, len(items), 500))
        stored = (self.do("remember", "items { id }", items=batch)["items"] for batch in batches)
        return [item["id"] for batch in stored for item in batch]

    def as_actor(self, handle: str) -> "Caller":
        return Caller(self.url, self.do("keyCreate", "secret", actor=handle)["secret"])


@dataclass
class Server:
    url: str
    folder: Path
    process: psutil.Process
    start_seconds: float

    def operator(self) -> Caller:
        return Caller(self.url, (self.folder / "operator.key").read_text().strip())

    def organization(self, slug: str) -> Caller:
        """Create a tenant, and return its admin."""
        created = self.operator().do("organizationCreate", "secret", slug=slug)
        return Caller(self.url, created["secret"])

    def megabytes(self) -> float:
        """Resident memory of Worklore and its Neo4j together."""
        family = [self.process, *self.process.children(recursive=True)]
        return sum(process.memory_info().rss for process in family) / 1e6


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="worklore-benchmark-") as folder:
        yield Path(folder)


@contextmanager
def serving(folder: Path, **environment: str) -> Iterator[Server]:
    """`worklore serve` with default settings, and never on a configured database."""
    command = [sys.executable, "-m", "worklore", "serve", "--data-dir", str(folder), "--port", "0"]
    started = time.perf_counter()
    environment = os.environ | {"WORKLORE_NEO4J_URI": ""} | environment
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            ready = next(line for line in process.stdout or () if "is serving" in line)
            url = ready.split()[-1].removesuffix("/graphql")
            yield Server(url, folder, psutil.Process(process.pid), time.perf_counter() - started)
        finally:
            process.terminate()


def timed(call: Callable[[Any], object], inputs: Iterable[Any]) -> list[float]:
    """Milliseconds for each input."""
    times = []
    for input in inputs:
        started = time.perf_counter()
        call(input)
        times.append((time.perf_counter() - started) * 1000)
    return times


def median(call: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    return statistics.median(timed(call, inputs))


@dataclass
class Report:
    """Prints what was measured beside each target. A missed target is a failing exit code."""

    title: str
    rows: list[tuple[str, str, str, bool]] = field(default_factory=list)

    def add(
        self,
        what: str,
        value: float,
        unit: str = "",
        *,
        at_most: float | None = None,
        at_least: float | None = None,
    ) -> None:
        met = (at_most is None or value <= at_most) and (at_least is None or value >= at_least)
        bounds = (("≤", at_most), ("≥", at_least))
        target = " ".join(f"{sign} {bound:g}" for sign, bound in bounds if bound is not None)
        shown = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
        self.rows.append((what, f"{shown} {unit}".strip(), target, met))

    def finish(self) -> None:
        table = Table("", "Measured", "Target", "", title=self.title)
        for what, shown, target, met in self.rows:
            table.add_row(what, shown, target, target and ("met" if met else "[red]MISSED"))
        Console().print(table)
        sys.exit(0 if all(met for *_, met in self.rows) else 1)
