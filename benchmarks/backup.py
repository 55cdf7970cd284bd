"""How long a backup and a restore take, and how long writes wait meanwhile.

python -m benchmarks.backup [ITEMS]
"""

import json
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count, takewhile
from pathlib import Path
from typing import Any

from benchmarks.harness import Caller, Report, Server, scratch_folder, serving, timed
from worklore.graph import Graph
from worklore.graph.managed import running_in

BATCH = 5_000
# Copies of one real item, each with a version and its vector, since embedding would take minutes.
MULTIPLY = """
MATCH (first:KnowledgeVersion {id: $version})-[:VERSION_OF]->(model)-[:IN_SCOPE]->(scope)
UNWIND range($start, $end - 1) AS number
WITH first, model, scope, replace(randomUUID(), '-', '') AS id, model.text + number AS text
CREATE (version:KnowledgeVersion)-[:VERSION_OF]->(item:Knowledge:Memory)-[:IN_SCOPE]->(scope)
SET item = model { .*, id: 'item_' + id, versionId: 'version_' + id, slot: id, text: text },
    version = first { .*, id: 'version_' + id, knowledge: 'item_' + id, text: text }
"""


def remember(admin: Caller, text: str) -> Any:
    items = [{"text": text, "scope": "acme"}]
    return admin.do("remember", "items { id }", items=items)["items"][0]


def fill(server: Server, admin: Caller, items: int) -> None:
    remember(admin, "Invoices above the limit pass a second check before they are paid. " * 3)
    login = running_in(server.folder / "neo4j")
    assert login
    with closing(Graph(*login)) as graph:
        (model,) = graph.script("MATCH (version:KnowledgeVersion) RETURN version.id AS version")
        for start in range(1, items, BATCH):
            graph.script(MULTIPLY, start=start, end=min(start + BATCH, items), **model)


def worklore(verb: str, folder: Path, file: Path) -> tuple[dict[str, Any], float]:
    line = [sys.executable, "-m", "worklore", verb, "--json", "--data-dir", str(folder), str(file)]
    started = time.perf_counter()
    said = subprocess.check_output(line, env=os.environ | {"WORKLORE_NEO4J_URI": ""})
    return json.loads(said), time.perf_counter() - started


def main(items: int) -> None:
    report, finished = Report(f"Backing up {items:,} items"), threading.Event()
    with scratch_folder() as folder:
        file = folder / "vault" / "worklore.backup"
        with serving(folder / "old") as server, ThreadPoolExecutor(1) as pool:
            admin = server.organization("acme")
            fill(server, admin, items)
            # Twenty a second. One that fails ends the benchmark.
            numbers = takewhile(lambda _: not finished.wait(0.05), count())
            writing = pool.submit(timed, lambda n: remember(admin, f"Note {n}."), numbers)
            try:
                taken, seconds = worklore("backup", server.folder, file)
            finally:
                finished.set()
            report.add("Backup, beside a writer", seconds, "s")
            report.add("Writes were held for", taken["pausedSeconds"], "s")
            report.add("The slowest write", max(writing.result()) / 1000, "s", at_most=30)
            report.add("The file", file.stat().st_size / 1e6, "MB")
        report.add("Restore, into a new folder", worklore("restore", folder / "new", file)[1], "s")
    report.finish()


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
