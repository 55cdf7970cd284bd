"""The systems, and how one of them is started and given its orders."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any

from benchmarks.harness import scratch_folder
from benchmarks.peers import databases, environments
from benchmarks.peers.environments import Failure
from benchmarks.peers.protocol import Setup
from benchmarks.peers.results import Row
from benchmarks.peers.workload import Workload
from worklore.providers import ModelSettings
from worklore.providers.files import find_files

_FP32 = "model.onnx"
_NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "GRAPHITI_TELEMETRY_ENABLED": "false",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_OFFLINE": "1",
    "LANGSMITH_TRACING": "false",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "MEM0_TELEMETRY": "False",
    "ORT_DISABLE_TELEMETRY": "1",
}


@dataclass(frozen=True)
class System:
    name: str
    title: str
    adapter: str
    database: Callable[[], AbstractContextManager[str]] | None = None  # only a peer is given one
    settings: Mapping[str, str] = field(default_factory=dict)

    def install(self) -> tuple[Path, dict[str, str]]:
        """Its interpreter, and the variables that it runs with."""
        if not self.database:
            return Path(sys.executable), dict(self.settings)
        if self.database is databases.postgresql:
            environments.postgresql()
        # One BLAS thread, as in Worklore: more only fight the database for the cores.
        variables = _NO_TELEMETRY | {"OPENBLAS_NUM_THREADS": "1"}
        if self.adapter == "mem0":
            variables["PYTHONPATH"] = str(environments.spacy_model())
        return environments.python(self.name), variables

    def label(self) -> str:
        if not self.database:
            return self.title
        wanted = (environments.REQUIREMENTS / f"{self.name}.in").read_text()
        return f"{self.title} {re.findall(r'==(.+)', wanted)[0]}"

    @contextmanager
    def started(self, workload: Workload, log: Path) -> Iterator["Running"]:
        """On a new database, and in a process of its own."""
        python, variables = self.install()
        model = find_files(ModelSettings(embedding_file=_FP32))
        with scratch_folder() as scratch, (self.database or nullcontext)() as url:
            setup = Setup(
                scratch, model.folder / model.graph, model.folder, url or "", workload.scopes
            )
            with _trial(python, variables | {"MEM0_DIR": str(scratch)}, log) as orders:
                running = Running(self, orders, log)
                running.order(self.adapter, setup, workload)
                yield running


@dataclass(frozen=True)
class Running:
    system: System
    orders: Connection
    log: Path

    def order(self, *order: object) -> Any:
        """Take one step of `trial.Trial`, and wait until it is done."""
        try:
            self.orders.send(order)
            return self.orders.recv()
        except (EOFError, ConnectionError):
            last = "\n".join(self.log.read_text().splitlines()[-8:])
            raise Failure(f"{last}\nThe rest is in {self.log}.") from None

    def rows(self) -> list[Row]:
        system, measured = self.system, self.order("figures")
        role = "peer" if system.database else "worklore"
        rows = [Row(system.label(), role, **measured["scoped"])]
        if "unscoped" in measured:
            rows.append(Row(f"{system.title}, unscoped", "unscoped", **measured["unscoped"]))
        return rows


@contextmanager
def _trial(python: Path, variables: Mapping[str, str], log: Path) -> Iterator[Connection]:
    ours, theirs = Pipe()
    with theirs, log.open("w") as errors:
        trial = subprocess.Popen(
            [python, "-m", "benchmarks.peers.trial", str(theirs.fileno())],
            cwd=Path(__file__).parents[2],
            env={**os.environ, **variables},
            stderr=errors,
            pass_fds=[theirs.fileno()],
            process_group=0,
        )
    with trial, ours:
        try:
            yield ours
            with suppress(ConnectionError):
                ours.send(None)
            trial.wait()
        finally:
            with suppress(ProcessLookupError):  # a trial that is cut short leaves its server
                os.killpg(trial.pid, signal.SIGTERM)


_ALL = (
    System("worklore", "Worklore (int8, its default)", "worklore"),
    System(
        "worklore-fp32", "Worklore (fp32)", "worklore", None, {"WORKLORE_EMBEDDING_FILE": _FP32}
    ),
    System("langgraph", "LangGraph store", "langgraph", databases.postgresql),
    System("graphiti", "Graphiti", "graphiti", databases.neo4j),
    System("neo4j-agent-memory", "neo4j-agent-memory", "agent_memory", databases.neo4j),
    System("mem0", "mem0", "mem0", databases.postgresql),
    System("hindsight", "Hindsight", "hindsight", databases.postgresql),
)
SYSTEMS = {system.name: system for system in _ALL}
