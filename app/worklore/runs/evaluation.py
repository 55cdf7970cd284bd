"""How agents are doing. One statement fetches the figures, and all slicing is done in numpy."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from heapq import nsmallest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from worklore.access import Caller
from worklore.graph import Tx
from worklore.runs import signals
from worklore.runs.inputs import Selection
from worklore.runs.models import CheckResult, RunStatus, Verdict
from worklore.runs.rates import Rate, rate
from worklore.runs.reading import reach
from worklore.runs.statements import SIGNALS

_DAY = 86_400
_DAWN = datetime.min.replace(tzinfo=UTC)


class Dimension(StrEnum):
    """What runs can be grouped by."""

    AGENT = "AGENT"
    """Who recorded them."""
    STEP = "STEP"
    """Their step."""
    MODEL = "MODEL"
    """Their language model."""


class PeriodLength(StrEnum):
    """A unit of the calendar, in UTC."""

    DAY = "DAY"
    """From midnight."""
    WEEK = "WEEK"
    """From Monday."""
    MONTH = "MONTH"
    """From the first."""


class Measure(StrEnum):
    """One of an evaluation's rates."""

    SUCCESS = "SUCCESS"
    """`successRate`."""
    SCHEMA_PASS = "SCHEMA_PASS"
    """`schemaPassRate`."""
    GUIDELINE_PASS = "GUIDELINE_PASS"
    """`guidelinePassRate`."""
    OTHER_PASS = "OTHER_PASS"
    """`otherPassRate`."""
    CONFIRM = "CONFIRM"
    """`confirmRate`."""
    CORRECTION = "CORRECTION"
    """`correctionRate`."""
    REJECTION = "REJECTION"
    """`rejectionRate`."""


_COUNTED = {
    Measure.SUCCESS: ("status", signals.STATUS[RunStatus.SUCCEEDED]),
    Measure.SCHEMA_PASS: ("schema", signals.RESULT[CheckResult.PASSED]),
    Measure.GUIDELINE_PASS: ("guideline", signals.RESULT[CheckResult.PASSED]),
    Measure.OTHER_PASS: ("other", signals.RESULT[CheckResult.PASSED]),
    Measure.CONFIRM: ("verdict", signals.VERDICT[Verdict.CONFIRMED]),
    Measure.CORRECTION: ("verdict", signals.VERDICT[Verdict.CORRECTED]),
    Measure.REJECTION: ("verdict", signals.VERDICT[Verdict.REJECTED]),
}


class Key(NamedTuple):
    """What a group's runs share, in the order of `Dimension`."""

    agent: str | None
    step: str | None
    model: str | None


class Spread(NamedTuple):
    sample_size: int
    total: float = 0.0
    mean: float | None = None
    median: float | None = None
    p95: float | None = None


class Group(NamedTuple):
    key: Key
    evaluation: "Evaluation"


class Span(NamedTuple):
    since: datetime
    before: datetime
    evaluation: "Evaluation"


class Comparison(NamedTuple):
    at: datetime
    before: "Evaluation"
    after: "Evaluation"


@dataclass(frozen=True)
class Evaluation:
    """Some runs. Each way of slicing them gives evaluations again."""

    table: signals.Table
    rows: NDArray[np.intp]
    until: datetime
    """Where its time ends, and so where a trend looks back from."""

    @property
    def runs(self) -> int:
        return len(self.rows)

    @property
    def unchecked_guidelines(self) -> int:
        return int(self._column("unchecked_guidelines").sum())

    def rate(self, measure: Measure) -> Rate:
        name, code = _COUNTED[measure]
        column = self._column(name)
        return rate(int(np.count_nonzero(column == code)), int(np.count_nonzero(column)))

    def spread(self, name: str) -> Spread:
        column = self._column(name)
        if not (known := column[~np.isnan(column)]).size:
            return Spread(0)
        median, p95 = map(float, np.percentile(known, (50, 95)))
        return Spread(known.size, float(known.sum()), float(known.mean()), median, p95)

    def corrected_fields(self, most: int) -> list[tuple[str, int]]:
        """Each with the number of runs in which it was corrected, the highest first."""
        present, runs = np.unique(self.table.traits_of[self.rows], return_counts=True)
        counts: Counter[str] = Counter()
        for at, count in zip(present.tolist(), runs.tolist(), strict=True):
            counts.update(dict.fromkeys(self.table.traits[at].corrected_fields, count))
        return nsmallest(most, counts.items(), key=lambda count: (-count[1], count[0]))

    def by(self, dimensions: Collection[Dimension], most: int) -> list[Group]:
        """The largest groups first."""
        shown = [dimension in dimensions for dimension in Dimension]
        present, series = np.unique(self.table.traits_of[self.rows], return_inverse=True)
        coarse = [
            Key(*(part if show else None for part, show in zip(traits, shown, strict=False)))
            for traits in (self.table.traits[at] for at in present.tolist())
        ]
        keys = sorted(set(coarse), key=lambda key: [part or "" for part in key])
        number = {key: at for at, key in enumerate(keys)}
        parts = self._split(np.array([number[key] for key in coarse], np.intp)[series])
        largest = nsmallest(most, parts.items(), key=lambda part: -len(part[1]))
        return [Group(keys[at], replace(self, rows=rows)) for at, rows in largest]

    def periods(self, length: PeriodLength, most: int) -> list[Span]:
        """Those that hold a run, the latest first."""
        days = (self._column("started") // _DAY).astype(np.intp)
        if length is PeriodLength.WEEK:
            days -= (days + 3) % 7  # day 0 was a Thursday
        elif length is PeriodLength.MONTH:
            days = days.astype("M8[D]").astype("M8[M]").astype("M8[D]").astype(np.intp)
        spans = []
        for day, rows in list(self._split(days).items())[::-1][:most]:
            since = datetime.fromtimestamp(0, UTC) + timedelta(days=day)
            before = _end(since, length)
            spans.append(
                Span(since, before, replace(self, rows=rows, until=min(before, self.until)))
            )
        return spans

    def around(self, at: datetime) -> Comparison:
        """The runs started before a moment, and those since."""
        earlier = self._column("started") < at.timestamp()
        before = replace(self, rows=self.rows[earlier], until=min(at, self.until))
        return Comparison(at, before, replace(self, rows=self.rows[~earlier]))

    def trend(self, days: int, earlier: int) -> Comparison:
        """The last `days`, against the `earlier` periods of that length before them."""
        start = self.until.timestamp() - days * (earlier + 1) * _DAY
        recent = replace(self, rows=self.rows[self._column("started") >= start])
        return recent.around(self.until - min(timedelta(days), self.until - _DAWN))

    def _column(self, name: str) -> NDArray[Any]:
        column: NDArray[Any] = self.table.records[name][self.rows]
        return column

    def _split(self, labels: NDArray[np.intp]) -> dict[int, NDArray[np.intp]]:
        """The rows that bear each label, in the labels' order."""
        order = np.argsort(labels)
        found, starts = np.unique(labels[order], return_index=True)
        return dict(zip(found.tolist(), np.split(self.rows[order], starts)[1:], strict=True))


def _end(since: datetime, length: PeriodLength) -> datetime:
    if length is PeriodLength.MONTH:
        return (since + timedelta(days=31)).replace(day=1)
    return since + timedelta(days=7 if length is PeriodLength.WEEK else 1)


def evaluate(tx: Tx, caller: Caller, selection: Selection) -> Evaluation:
    """Over only the runs that the caller may read."""
    table, now = signals.unpack(tx.all(SIGNALS, reach(tx, caller, selection))), tx.now()
    return Evaluation(
        table, np.arange(len(table.records)), min(now, selection.period.before or now)
    )
