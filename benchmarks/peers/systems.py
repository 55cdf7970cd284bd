"""The systems, and how one of them is put through its trial."""

import json
import os
import pickle
import re
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path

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

    def measure(self, workload: Workload, log: Path) -> list[Row]:
        python, variables = self.install()
        model = find_files(ModelSettings(embedding_file=_FP32))
        with scratch_folder() as scratch, (self.database or nullcontext)() as url:
            job, result = scratch / "job", scratch / "result"
            setup = Setup(
                scratch, model.folder / model.graph, model.folder, url or "", workload.scopes
            )
            job.write_bytes(pickle.dumps((self.adapter, setup, workload)))
            command = [python, "-m", "benchmarks.peers.trial", job, result]
            _run(command, variables | {"MEM0_DIR": str(scratch)}, log)
            measured = json.loads(result.read_text())
        role = "peer" if self.database else "worklore"
        rows = [Row(self.label(), role, **measured["scoped"])]
        if "unscoped" in measured:
            rows.append(Row(f"{self.title}, unscoped", "unscoped", **measured["unscoped"]))
        return rows


def _run(command: Sequence[str | Path], variables: Mapping[str, str], log: Path) -> None:
    root, environment = Path(__file__).parents[2], {**os.environ, **variables}
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command, cwd=root, env=environment, stderr=errors, process_group=0
        ) as trial,
    ):
        try:
            trial.wait()
        finally:
            with suppress(ProcessLookupError):  # a trial that is cut short leaves its server
                os.killpg(trial.pid, signal.SIGTERM)
    if trial.returncode:
        last = "\n".join(log.read_text().splitlines()[-8:])
        raise Failure(f"{last}\nThe rest is in {log}.")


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
