"""What DLP stops and what consolidation retires: python -m benchmarks.screening DATA_FOLDER

The folder holds `pii` (microsoft/presidio-research), `locomo`, `or-sharc`, `paws` and `semantoneg`.
No server is needed. The harmless rewordings are generated here, by rule.
"""

import argparse
import csv
import re
import time
import tracemalloc
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import orjson
from stdnum import luhn
from stdnum.us import ssn
from threadpoolctl import threadpool_limits

from benchmarks.harness import Report, median, timed
from worklore.gate.upkeep.likeness import clusters, near_duplicates
from worklore.gate.upkeep.sameness import normal_form, same_groups
from worklore.policy import dlp

DEFAULTS = dlp.rules_for(dlp.DlpActions())
REWORDINGS: dict[str, Callable[[str], str]] = {
    "case": str.lower,
    "punctuation": lambda text: re.sub(r",(?= )|[.!]$", "", text),
    "articles": lambda text: re.sub(r"\b(?:[Tt]he|an?) ", "", text),
    "contractions": lambda text: re.sub(r"\b(do|does|did|is|are) not\b", r"\1n't", text),
    "fillers": lambda text: f"Um, basically, {text}",
}


def _json(path: Path) -> Any:
    return orjson.loads(path.read_bytes())


def _lines(path: Path) -> list[Any]:
    return [orjson.loads(line) for line in path.read_bytes().splitlines()]


def stopped(data: Path, entity: str, rules: dlp.Rules = DEFAULTS) -> list[bool]:
    """For each valid marked value of this type, whether a finding covers its start."""
    valid = {"CREDIT_CARD": luhn.is_valid, "US_SSN": ssn.is_valid}.get(entity, bool)
    return [
        any(
            found.start <= span["start_position"] < found.end
            for found in dlp.scan(row["full_text"], rules).findings
        )
        for row in _json(data / "pii/texts.json")
        for span in row["spans"]
        if span["entity_type"] == entity and valid(span["entity_value"])
    ]


def turns(data: Path) -> Iterator[str]:
    for sample in _json(data / "locomo/conversations.json"):
        for session in sample["conversation"].values():
            for turn in session if isinstance(session, list) else ():
                yield f"{turn['speaker']}: {turn['text']} {turn.get('blip_caption', '')}"


def rule_texts(data: Path) -> list[str]:
    return list(_json(data / "or-sharc/id2snippet.json").values())


def questions(data: Path) -> list[str]:
    return [f"{row['question']} {row['scenario']}" for row in _lines(data / "or-sharc/dev.jsonl")]


def refused(texts: Iterable[str]) -> list[str]:
    return [text for text in texts if dlp.scan(text, DEFAULTS).findings]


def paws_differing(data: Path) -> list[tuple[str, str]]:
    with (data / "paws/dev.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [(row["sentence1"], row["sentence2"]) for row in rows if row["label"] == "0"]


def semantoneg(data: Path) -> list[tuple[str, str]]:
    rows = _lines(data / "semantoneg/pairs.jsonl")
    return [(row["input"], other) for row in rows for other in row["sentences"]]


def equated(pairs: Iterable[tuple[str, str]]) -> float:
    return 100 * fmean(normal_form(a) == normal_form(b) for a, b in pairs)


def _dlp(report: Report, data: Path) -> None:
    for name, entity in (("cards", "CREDIT_CARD"), ("SSNs", "US_SSN")):
        hits = stopped(data, entity)
        report.add(f"Valid {name} stopped, of {len(hits)}", 100 * fmean(hits), "%", at_least=95)
    for entity in ("IBAN_CODE", "EMAIL_ADDRESS", "PHONE_NUMBER"):
        hits = stopped(data, entity, DEFAULTS.blocking_everything)
        report.add(f"{entity} found if watched, of {len(hits)}", 100 * fmean(hits), "%")
    talk = list(turns(data))
    for name, texts in (("LoCoMo", talk), ("OR-ShARC", rule_texts(data) + questions(data))):
        report.add(f"{name} texts refused, of {len(texts):,}", len(refused(texts)), at_most=0)

    def scan(text: str) -> object:
        return dlp.scan(text, DEFAULTS)

    report.add("Scanning a turn, median", 1000 * median(scan, talk), "µs", at_most=30)
    report.add("Scanning 1 MB of prose", median(scan, [(" ".join(talk) * 9)[: 10**6]] * 3), "ms")
    bait = ("1", "1 ", "4242 ", "ssn 123456789 ", "token:", "\uff11\u200b", "123-45-6789, ")
    worst = max(
        timed(scan, [(unit * 10**6).encode()[: 10**6].decode(errors="ignore") for unit in bait])
    )
    report.add("Scanning 1 MB of near-matches, worst", worst, "ms")


def _sameness(report: Report, data: Path) -> None:
    report.add("PAWS pairs that differ, retired", equated(paws_differing(data)), "%", at_most=1)
    report.add("SemAntoNeg pairs retired", equated(semantoneg(data)), "%", at_most=0)
    texts = sorted({row["scenario"] for row in _lines(data / "or-sharc/dev.jsonl")} - {""})
    for name, reword in REWORDINGS.items():
        pairs = [(text, reword(text)) for text in texts if reword(text) != text]
        report.add(f"Differing only in {name}, retired, of {len(pairs)}", equated(pairs), "%")


def _scale(report: Report, data: Path, count: int) -> None:
    talk = list(turns(data))
    started = time.perf_counter()
    same_groups(f"{talk[at % len(talk)]} {at}" for at in range(count))
    report.add(f"Grouping {count:,} texts", time.perf_counter() - started, "s")

    # Random directions have no topics for buckets to follow, which makes them a hard case.
    random, twins = np.random.default_rng(0), count // 100
    vectors = random.standard_normal((count, 384), np.float32)
    vectors[-twins:] = vectors[:twins] + 0.4 * vectors[-twins:]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    tracemalloc.start()
    with threadpool_limits(1):
        (seconds,) = timed(clusters, [vectors])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    report.add(f"Clustering {count:,} vectors, one thread", seconds / 1000, "s")
    report.add("Memory beyond the vectors", peak / 1e6, "MB")
    report.add("Planted near-duplicates found", 100 * len(near_duplicates(vectors)) / twins, "%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--items", type=int, default=100_000, help="the size of the scale run")
    arguments = parser.parse_args()
    report = Report("DLP and consolidation")
    _dlp(report, arguments.data)
    _sameness(report, arguments.data)
    _scale(report, arguments.data, arguments.items)
    report.finish()


if __name__ == "__main__":
    main()
