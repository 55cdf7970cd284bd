"""Relevance leads. Confidence, recency and nearness are bounded, and settle near-ties."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from worklore.index import Corpus, Floats, Ints, Mask
from worklore.recall.models import ScoreParts

KEYWORD = 2.0
PREVIOUS, NEXT, THREAD = 0.4, 0.24, 0.5
PRIOR = 0.01
"""The most that each of confidence, recency and nearness can add."""
HALF_RECENT = 30 * 86_400
PINNED = 100.0
"""Above any relevance, so that served items are always in the order of their scores."""
_AHEAD = 1e-4


class Priors:
    def __init__(self, columns: NDArray[np.void], distances: Ints, passed: Mask) -> None:
        # Age counts from the newest item in view, so scores do not drift with the clock.
        newest = columns["observed"].max(initial=-np.inf, where=passed)
        age = np.maximum(newest - columns["observed"], 0)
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
        members = np.flatnonzero(passed & (threads != 0))
        self._order = members[np.lexsort((created[members], threads[members]))]
        ordered = threads[self._order]
        continues = ordered[1:] == ordered[:-1]
        self._previous, self._next = PREVIOUS * continues, NEXT * continues
        self._starts = np.flatnonzero(np.concatenate([[True], ~continues]))
        self._sizes = np.diff(self._starts, append=len(ordered))

    def context(self, scores: Floats) -> Floats:
        # An item outside any thread is a thread of one, so that it competes on equal terms.
        context: Floats = THREAD * scores
        if len(self._order):
            ordered = scores[self._order]
            lent = np.repeat(THREAD * np.maximum.reduceat(ordered, self._starts), self._sizes)
            lent[1:] += self._previous * ordered[:-1]
            lent[:-1] += self._next * ordered[1:]
            context[self._order] = lent
        return context


def keyword_scores(coverage: Floats) -> Floats:
    """Keywords count for as much as their best match covers, so a weak overlap misleads little."""
    scores: Floats = KEYWORD * coverage.max() * coverage
    return scores


class Scores:
    """Every item's score for one query, and the parts that any one of them is made of."""

    def __init__(self, corpus: Corpus, threads: Threads, priors: Priors) -> None:
        self._corpus, self._threads, self._priors = corpus, threads, priors
        self._match: tuple[Floats, Floats, Floats] | None = None
        self._relevance: Floats = np.zeros(len(priors.total))
        self.total = priors.total

    def match(self, semantic: Floats, keyword: Floats) -> None:
        """Take each passage's two scores for a query. An item is as good as its best passage."""
        own = self._corpus.best(semantic + keyword)
        context = self._threads.context(own)
        self._match = (semantic, keyword, context)
        self._relevance = own + context

    def settle(self, winners: Ints, losers: Ints, deferring: Sequence[tuple[int, int]]) -> None:
        """A hidden item lends its relevance, and a reviewed one goes before its challenger."""
        np.maximum.at(self._relevance, winners, self._relevance[losers])
        self.total = self._relevance + self._priors.total
        pinned = self._priors.parts[3]
        for memory, reviewed in deferring:
            floor = self.total[memory] - pinned[memory] + pinned[reviewed] + _AHEAD
            self.total[reviewed] = max(self.total[reviewed], floor)

    def parts(self, position: int) -> ScoreParts:
        own: Sequence[Any] = (0, 0, 0)
        if self._match:
            semantic, keyword, context = self._match
            passages = self._corpus.passages(position)
            best = np.argmax(semantic[passages] + keyword[passages])
            own = (semantic[passages][best], keyword[passages][best], context[position])
        priors = [part[position] for part in self._priors.parts]
        borrowed = self.total[position] - sum(own) - sum(priors)
        return ScoreParts(*(rounded(part) for part in (*own, borrowed, *priors)))


def rounded(score: float) -> float:
    """Digits past the sixth are the noise of 32-bit vectors."""
    return round(float(score), 6) + 0.0
