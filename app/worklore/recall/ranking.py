"""Relevance leads. Confidence, recency and nearness are bounded, and settle near-ties."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from worklore.index import Corpus, Floats, Ints, Mask, Segment
from worklore.index.search import Found
from worklore.index.terms import query_terms
from worklore.recall.dates import Period, periods
from worklore.recall.models import ScoreParts

KEYWORD = 0.9
HALF_COVERED = 0.35
"""Keywords count half when the best passage in view covers this much of the query."""
PREVIOUS, NEXT, THREAD = 0.3, 0.15, 0.5
NEARBY = 1.4
REACH = 2
"""Words count as nearby within this many items of a thread."""
SPEAKER = 0.25
DATE, DATE_ALONE = 0.8, 0.1
"""A named date multiplies relevance, and adds a little for a query that asks nothing else."""
DAY = 86_400
EARLY, LATE, OUTSIDE = DAY, 7 * DAY, 0.7
"""What happened is often told some days later, and a caller's day may begin before UTC's."""
PRIOR = 0.01
"""The most that each of confidence, recency and nearness can add."""
HALF_RECENT = 30 * DAY
PINNED = 100.0
"""Above any relevance, so that served items are always in the order of their scores."""
_AHEAD = 1e-4


class Priors:
    def __init__(self, columns: NDArray[np.void], distances: Ints, passed: Mask) -> None:
        self.observed: Floats = columns["observed"].copy()
        # Age counts from the newest item in view, so scores do not drift with the clock.
        newest = self.observed.max(initial=-np.inf, where=passed)
        age = np.maximum(newest - self.observed, 0)
        self.parts: tuple[Floats, ...] = (
            PRIOR * columns["confidence"],
            PRIOR / (1 + age / HALF_RECENT),
            PRIOR / (1 + distances),
            PINNED * columns["pinned"],
        )
        self.total: Floats = self.parts[0] + self.parts[1] + self.parts[2] + self.parts[3]


class Threads:
    """An answer often lies next to the turn that matches the question, so neighbours lend score."""

    def __init__(self, threads: Ints, created: Floats, passed: Mask) -> None:
        self.members: Mask = passed & (threads != 0)
        members = np.flatnonzero(self.members)
        self._order = members[np.lexsort((created[members], threads[members]))]
        ordered = threads[self._order]
        self._continues = ordered[1:] == ordered[:-1]
        self._previous, self._next = PREVIOUS * self._continues, NEXT * self._continues
        self._starts = np.flatnonzero(np.concatenate([[True], ~self._continues]))
        self._sizes = np.diff(self._starts, append=len(ordered))

    def __bool__(self) -> bool:
        return len(self._order) > 0

    def context(self, scores: Floats) -> Floats:
        # An item outside any thread is a thread of one, so that it competes on equal terms.
        context: Floats = THREAD * scores
        if self:
            ordered = scores[self._order]
            lent = np.repeat(THREAD * np.maximum.reduceat(ordered, self._starts), self._sizes)
            lent[1:] += self._previous * ordered[:-1]
            lent[:-1] += self._next * ordered[1:]
            context[self._order] = lent
        return context

    def nearby(self, held: Ints) -> Ints:
        """From the words that each item has, as bits, to those that it or its neighbours have."""
        if not self:
            return held
        ordered = held[self._order]
        for _ in range(REACH):
            before, after = ordered[:-1] * self._continues, ordered[1:] * self._continues
            ordered[1:] |= before
            ordered[:-1] |= after
        nearby = held.copy()
        nearby[self._order] = ordered
        return nearby


def keyword_weight(found: Found) -> float:
    """When nothing covers much of the query, shared words are mostly chance, and meaning leads."""
    best = float(found.coverage.max()) ** 3
    return KEYWORD * best / (best + HALF_COVERED**3)


def timeliness(observed: Floats, named: Sequence[Period]) -> Floats:
    """1 within a named period, and soon much less on either side of it."""
    starts = np.array([*(period.start.timestamp() for period in named), np.inf])
    ends = np.array([-np.inf, *(period.end.timestamp() for period in named)])
    begun = starts.searchsorted(observed, "right")
    late, early = observed - ends[begun], starts[begun] - observed
    near = OUTSIDE * np.maximum(1 - np.minimum(late / LATE, early / EARLY) / 2, 0)
    return np.where(late < 0, 1.0, near)


class Scores:
    """Every item's score for one query, and the parts that any one of them is made of.

    The steps run in this order, and only `settle` is needed.
    """

    def __init__(self, corpus: Corpus, threads: Threads, priors: Priors) -> None:
        self._corpus, self._threads, self._priors = corpus, threads, priors
        self._passages: tuple[Floats, Floats] | None = None
        self._added: dict[str, Floats] = {}
        self.relevance: Floats = np.zeros(len(priors.total))
        self.total = priors.total

    def read(self, segments: Sequence[Segment[Any]], query: str, now: datetime) -> None:
        """All that needs no vector, so that it can be done while the model runs."""
        wording = query_terms(query)
        if not self._threads:
            wording = wording._replace(speakers=())
        found = self._corpus.find(segments, wording)
        weight = keyword_weight(found)
        self._keyword = weight * found.coverage
        self._nearby = NEARBY * weight * found.share(self._threads.nearby(found.held))
        self._spoken = found.spoken[self._threads.members[found.spoken]]
        named = periods(query, now)
        self._timely = timeliness(self._priors.observed, named) if named else None

    def match(self, semantic: Floats) -> None:
        """Take each passage's likeness to the query. An item is as good as its best passage."""
        self._passages = (semantic, self._keyword)
        self.relevance = self._corpus.best(semantic + self._keyword)
        self.add("thread", self._threads.context(self.relevance) + self._nearby)
        if len(self._spoken):
            speaker = np.zeros(len(self.relevance))
            speaker[self._spoken] = SPEAKER * np.maximum(self.relevance[self._spoken], 0)
            self.add("speaker", speaker)
        if self._timely is not None:
            self.add("date", self._timely * (DATE * np.maximum(self.relevance, 0) + DATE_ALONE))

    def add(self, part: str, scores: Floats) -> None:
        self._added[part] = scores
        self.relevance += scores

    def settle(self, winners: Ints, losers: Ints, deferring: Sequence[tuple[int, int]]) -> None:
        """A hidden item lends its relevance, and a reviewed one goes before its challenger."""
        np.maximum.at(self.relevance, winners, self.relevance[losers])
        self.total = self.relevance + self._priors.total
        pinned = self._priors.parts[3]
        for memory, reviewed in deferring:
            floor = self.total[memory] - pinned[memory] + pinned[reviewed] + _AHEAD
            self.total[reviewed] = max(self.total[reviewed], floor)

    def best_passage(self, position: int) -> int:
        """The row of an item's best passage."""
        rows = self._corpus.passages(position)
        if self._passages is None:
            return int(rows.start)
        semantic, keyword = self._passages
        return int(rows.start + np.argmax(semantic[rows] + keyword[rows]))

    def parts(self, position: int) -> ScoreParts:
        parts = dict.fromkeys(ScoreParts._fields, 0.0)
        if self._passages:
            row = self.best_passage(position)
            parts["semantic"], parts["keyword"] = (scores[row] for scores in self._passages)
        priors = zip(ScoreParts._fields[-4:], self._priors.parts, strict=True)
        parts |= {name: scores[position] for name, scores in (*self._added.items(), *priors)}
        parts["borrowed"] = self.total[position] - sum(parts.values())
        return ScoreParts(*map(rounded, parts.values()))


def rounded(score: float) -> float:
    """Digits past the sixth are the noise of 32-bit vectors."""
    return round(float(score), 6) + 0.0
