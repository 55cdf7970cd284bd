"""Exact dense and BM25 scores. Statistics count only the items that passed the caller's filter."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from worklore.index.segment import Floats, Ints, Mask, Segment, hashes

K1 = 0.9
B = 0.4


class Corpus:
    """The passages of some segments, in order. It keeps no segment alive, so it can be cached."""

    def __init__(self, segments: Sequence[Segment[Any]], passed: Mask) -> None:
        passages = np.concatenate([segment.passages for segment in segments])
        lengths = np.concatenate([segment.lengths for segment in segments])
        self._starts = np.cumsum(passages) - passages
        self._offsets = np.cumsum([0] + [len(segment.vectors) for segment in segments]).tolist()
        self._passed = np.repeat(passed, passages)
        self._count = int(self._passed.sum())
        self._share = (self._passed / max(self._count, 1)).astype(np.float64)
        self._damping = K1 * (1 - B + B * lengths / max(float(lengths @ self._share), 1))

    def similarity(self, segments: Sequence[Segment[Any]], vector: Floats) -> Floats:
        """Each passage's cosine with the query, less the mean."""
        cosines = np.concatenate([segment.vectors @ vector for segment in segments], dtype=float)
        cosines -= cosines @ self._share
        return cosines

    def coverage(self, segments: Sequence[Segment[Any]], query: Sequence[str]) -> Floats:
        """Each passage's BM25 over the total IDF of the query: about 1 if it has every term."""
        terms = hashes(sorted(set(query)))
        if not len(terms):
            return np.zeros(len(self._passed))
        which, rows, counts = self._postings(segments, terms)
        passed = self._passed[rows]
        frequency = np.bincount(which, passed, len(terms))
        idf = np.log1p((self._count - frequency + 0.5) / (frequency + 0.5))
        weights = (idf * ((K1 + 1) / idf.sum()))[which] * passed * counts
        scores = np.bincount(rows, weights / (counts + self._damping[rows]), len(self._passed))
        return scores.astype(float, copy=False)  # no postings at all give integers

    def _postings(self, segments: Sequence[Segment[Any]], terms: Ints) -> tuple[Ints, Ints, Ints]:
        """For every posting of these terms: which term, in which passage, how often."""
        bounds = np.concatenate([terms, terms + 1])
        found = np.array([segment.terms.searchsorted(bounds) for segment in segments])
        starts, ends = found[:, : len(terms)], found[:, len(terms) :]
        sizes = (ends - starts).ravel()
        places = np.arange(sizes.sum()) + np.repeat(ends.ravel() - np.cumsum(sizes), sizes)
        totals = (ends - starts).sum(axis=1)
        cuts = [0, *np.cumsum(totals).tolist()]
        parts = [(s, places[cuts[i] : cuts[i + 1]]) for i, s in enumerate(segments)]
        return (
            np.repeat(np.arange(len(sizes)) % len(terms), sizes),
            np.concatenate([s.rows[at] for s, at in parts]) + np.repeat(self._offsets[:-1], totals),
            np.concatenate([s.counts[at] for s, at in parts]),
        )

    def best(self, scores: Floats) -> Floats:
        """From a score for each passage to one for each item."""
        if len(scores) == len(self._starts):
            return scores
        return np.maximum.reduceat(scores, self._starts)

    def passages(self, position: int) -> slice:
        last = position + 1 == len(self._starts)
        return slice(self._starts[position], None if last else self._starts[position + 1])

    def opening_vectors(self, segments: Sequence[Segment[Any]], positions: Sequence[int]) -> Floats:
        """The vector of each of these items' first passage."""
        rows = self._starts[list(positions)]
        owners = (np.searchsorted(self._offsets, rows, "right") - 1).tolist()
        pairs = zip(owners, rows.tolist(), strict=True)
        return np.array([segments[i].vectors[row - self._offsets[i]] for i, row in pairs])
