"""Ingest's rate against the embedder's own, and the client's memory as a file grows.

python -m benchmarks.ingest DATA_FOLDER [PARAGRAPHS]
"""

import os
import subprocess
import sys
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import psutil

from benchmarks import data
from benchmarks.harness import Caller, Report, scratch_folder, serving
from benchmarks.writes import embedding_rate
from worklore import Worklore


def ingest_rate(admin: Caller, file: Path, texts: list[str]) -> float:
    """From opening the file to the last answer, with the reading and the checks."""
    file.write_text("\n\n".join(texts), encoding="utf-8")
    with Worklore(admin.url, admin.key) as lore:
        started = time.perf_counter()
        (result,) = lore.ingest(file, scope="acme")
        seconds = time.perf_counter() - started
    assert result.created + result.unchanged == len(texts), result
    return len(texts) / seconds


def peak_megabytes(admin: Caller, file: Path, texts: list[str], size: int) -> float:
    """The command's memory while it reads a file of `size` megabytes and sends all of it."""
    with file.open("w", encoding="utf-8") as opened:
        for number, text in enumerate(cycle(texts)):
            opened.write(f"{number}: {text * 4}\n\n")
            if number % 500 == 0 and opened.tell() > size * 1e6:
                break
    command = [sys.executable, "-m", "worklore", "ingest", "--scope=acme", "--dry-run", str(file)]
    environment = os.environ | {"WORKLORE_URL": admin.url, "WORKLORE_KEY": admin.key}
    peak = 0
    with psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
    assert process.returncode == 0
    return peak / 1e6


def main(folder: Path, count: int) -> None:
    rules = [" ".join(item["text"].split()) for item in next(data.or_sharc(folder)).items]
    texts = [f"({n}) {rule.rstrip(':')}" for n, rule in enumerate(islice(cycle(rules), count))]
    report = Report(f"Ingest, {count:,} paragraphs")
    with scratch_folder() as scratch, serving(scratch / "server") as server:
        admin, file = server.organization("acme"), scratch / "rules.txt"
        ingest_rate(admin, scratch / "warm-up.txt", [f"Warm {text}" for text in texts[:1000]])
        alone, first = embedding_rate(texts), ingest_rate(admin, file, texts)
        report.add("The embedder alone", alone, "a second")
        report.add("A first load", first, "a second")
        report.add("Share of the embedder's rate", first / alone, at_least=0.7)
        again = ingest_rate(admin, file, ["A new first paragraph.", *texts])
        report.add("Again, with a paragraph put at the top", again, "a second")

        small = peak_megabytes(admin, scratch / "small.txt", texts, 5)
        before = server.process.memory_info().rss
        large = peak_megabytes(admin, scratch / "large.txt", texts, 100)
        report.add("The command's memory, checking 5 MB", small, "MB")
        report.add("The command's memory, checking 100 MB", large, "MB", at_most=round(small + 30))
        grown = (server.process.memory_info().rss - before) / 1e6
        report.add("The server's growth meanwhile", grown, "MB", at_most=100)
    report.finish()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 10_000)
