"""Keeping each system's figures, and the table and verdict that are drawn from them."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from rich import box
from rich.table import Table

from benchmarks.harness import Report
from benchmarks.peers.protocol import CLIENTS


@dataclass(frozen=True)
class Row:
    label: str
    role: Literal["worklore", "peer", "unscoped"]
    median: float
    p99: float
    throughput: float
    served: float  # items in an answer, on average
    strays: int  # items served from outside the scopes asked for
    writes: float | None = None
    locomo: float | None = None


@dataclass(frozen=True)
class Column:
    field: str
    title: str
    format: str

    def value(self, row: Row) -> float | None:
        return getattr(row, self.field)

    def text(self, row: Row) -> str:
        return "" if (value := self.value(row)) is None else format(value, self.format)


COLUMNS = (
    Column("median", "Median recall, ms", ",.1f"),
    Column("p99", "p99, ms", ",.1f"),
    Column("throughput", f"Recalls a second, {CLIENTS} clients", ",.0f"),
    Column("writes", "Bulk writes a second", ",.0f"),
    Column("locomo", "LoCoMo recall@10", ".3f"),
    Column("served", "Items an answer", ".1f"),
    Column("strays", "Items out of scope", ","),
)


@dataclass(frozen=True)
class Results:
    """A folder with one file for each system. Figures from another workload are not read."""

    folder: Path
    workload: str

    def save(self, system: str, rows: Sequence[Row]) -> None:
        content = {"workload": self.workload, "rows": [asdict(row) for row in rows]}
        (self.folder / f"{system}.json").write_text(json.dumps(content, indent=2))

    def read(self, systems: Iterable[str]) -> list[Row]:
        files = (self.folder / f"{system}.json" for system in systems)
        saved = (json.loads(file.read_text()) for file in files if file.is_file())
        current = (one for one in saved if one["workload"] == self.workload)
        return [Row(**row) for one in current for row in one["rows"]]


def table(rows: Sequence[Row]) -> Table:
    """In Markdown, so that it can be pasted into a page."""
    drawn = Table("", box=box.MARKDOWN)
    for column in COLUMNS:
        drawn.add_column(column.title, justify="right")
    for row in rows:
        drawn.add_row(row.label, *(column.text(row) for column in COLUMNS))
    return drawn


def judge(rows: Sequence[Row], report: Report) -> None:
    """Each ratio is against whichever peer is best at that measure. Targets bind the default."""
    peers = [row for row in rows if row.role == "peer"]
    unscoped = [row for row in rows if row.role == "unscoped"]
    for ours in (row for row in rows if row.role == "worklore"):
        default = "default" in ours.label
        for what, field, rivals, target in (
            ("Median", "median", peers, 5),
            ("Median", "median", unscoped, 2),
            ("Throughput", "throughput", peers, 5),
            ("Bulk writes", "writes", peers, 3),
            ("LoCoMo", "locomo", peers, 1),
        ):
            ratios = {rival.label: _advantage(ours, rival, field) for rival in rivals}
            if ratios:
                best = min(ratios, key=ratios.__getitem__)
                what = f"{what}{'' if default else ' in fp32'}, against {best}"
                report.add(what, ratios[best], "times", at_least=target if default else None)
    strays = sum(row.strays for row in rows if row.role != "unscoped")
    report.add("Items out of scope, in all scoped searches", strays, at_most=0)


def _advantage(ours: Row, rival: Row, field: str) -> float:
    mine, theirs = getattr(ours, field), getattr(rival, field)
    more, less = (theirs, mine) if field == "median" else (mine, theirs)
    return more / less if less else float("inf")
