"""Dense and BM25 scores for every passage. Statistics count only what passed the filter."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from worklore.index.codes import Codes, Floats, cosines
from worklore.index.segment import Ints, Mask, Segment, hashes
from worklore.index.terms import Wording

K1 = 0.9
B = 0.4
WHOLE = 1.5
"""What a whole word weighs beside one piece of it."""
_BITS = 32
_BYTES = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little") * 1.0


class Found(NamedTuple):
    """Where a query's terms are."""

    coverage: Floats
    """Each passage's BM25 over the total IDF of the query: about 1 if it has every term."""
    held: Ints
    """For each item, a bit for each word that it has in any passage."""
    shares: Floats
    """Each bit's share of the IDF of the query's words."""
    spoken: Ints
    """The items that open with a name from the query, as in `Ana: ...`."""

    def share(self, held: Ints) -> Floats:
        """How much of the query each of these sets of words covers."""
        total = np.zeros(len(held))
        for bit in range(0, len(self.shares), 8):
            shares = self.shares[bit : bit + 8]
            total += (_BYTES[:, : len(shares)] @ shares).take((held >> bit).astype(np.uint8))
        return total


class Corpus:
    """The passages of some segments, in order. It keeps no segment alive, so it can be cached."""

    def __init__(self, segments: Sequence[Segment[Any]], passed: Mask) -> None:
        passages = np.concatenate([segment.passages for segment in segments])
        lengths = np.concatenate([segment.lengths for segment in segments])
        self._starts = np.cumsum(passages) - passages
        self._owners = np.repeat(np.arange(len(passages), dtype=np.int32), passages)
        self._later = np.flatnonzero(self._owners[1:] == self._owners[:-1]) + 1
        self._offsets = np.cumsum([0] + [len(segment.lengths) for segment in segments]).tolist()
        self._passed = np.repeat(passed, passages)
        self.size = len(self._passed)
        self._count = int(self._passed.sum())
        self._share = (self._passed / max(self._count, 1)).astype(np.float64)
        self._damping = K1 * (1 - B + B * lengths / max(float(lengths @ self._share), 1))

    def similarity(self, segments: Sequence[Segment[Any]], vector: Floats) -> Floats:
        """Each passage's cosine with the query, less the mean."""
        found = cosines([segment.codes for segment in segments], vector)
        found -= found @ self._share
        return found

    def find(self, segments: Sequence[Segment[Any]], wording: Wording) -> Found:
        """Look up a query's words, their pieces and its possible speakers, all at once."""
        words, pieces, speakers = (sorted(set(part)) for part in wording)
        terms = hashes(words + pieces + speakers)
        which, rows, counts = self._postings(segments, terms)
        if self._count < len(self._passed):
            passed = self._passed[rows]
            which, rows, counts = which[passed], rows[passed], counts[passed]
        frequency = np.bincount(which, minlength=len(terms))
        idf = np.log1p((self._count - frequency + 0.5) / (frequency + 0.5))
        named = len(words) + len(pieces)
        spoken = rows[:0]
        if frequency[named:].any():
            label = which >= named
            spoken, rest = rows[label], ~label
            which, rows, counts = which[rest], rows[rest], counts[rest]

        weights = (idf * (K1 + 1))[which] * counts / (counts + self._damping[rows])
        whole, cut = idf[: len(words)].sum() or 1.0, idf[len(words) : named].sum()
        if frequency[len(words) : named].any():
            word = which < len(words)
            both = self._sums(rows, weights * np.where(word, WHOLE, 1)) / (WHOLE * whole + cut)
            which, rows, weights = which[word], rows[word], weights[word]
            # A passage that was not cut into pieces is judged by its words alone.
            coverage = np.maximum(self._sums(rows, weights / whole), both)
        else:
            coverage = self._sums(rows, weights / whole)
        shares = (idf * (frequency > 0))[: len(words)] / whole
        return Found(coverage, *self._held(which, rows, shares), self._owners[spoken])

    def _sums(self, rows: Ints, weights: Floats) -> Floats:
        sums = np.bincount(rows, weights, len(self._passed))
        return sums.astype(float, copy=False)  # no postings at all give integers

    def _held(self, which: Ints, rows: Ints, shares: Floats) -> tuple[Ints, Floats]:
        """Which of the weightiest words each item has, as bits, and the share of each bit."""
        chosen = np.argsort(-shares, kind="stable")[: min(_BITS, np.count_nonzero(shares))]
        bits = np.zeros(len(shares), np.min_scalar_type(2 ** len(chosen) - 1))
        bits[chosen] = 1 << np.arange(len(chosen))
        held = np.zeros(len(self._passed), bits.dtype)
        np.add.at(held, rows, bits[which])
        return self._by_item(np.bitwise_or, held), shares[chosen]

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
        return self._by_item(np.maximum, scores)

    def _by_item(self, join: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
        # Most items have one passage, which `reduceat` is slow to pass over.
        if not len(self._later):
            return values
        joined: NDArray[Any] = values[self._starts]
        join.at(joined, self._owners[self._later], values[self._later])
        return joined

    def passages(self, position: int) -> slice:
        last = position + 1 == len(self._starts)
        end = len(self._passed) if last else self._starts[position + 1]
        return slice(self._starts[position], end)

    def opening_vectors(self, segments: Sequence[Segment[Any]], positions: list[int]) -> Floats:
        """The vector of each of these items' first passage."""
        rows = self._starts[positions]
        owners = (np.searchsorted(self._offsets, rows, "right") - 1).tolist()
        pairs = zip(owners, rows.tolist(), strict=True)
        held = [(segments[i].codes, row - self._offsets[i]) for i, row in pairs]
        codes = np.array([codes.rows[row] for codes, row in held])
        return Codes(codes, np.array([codes.scales[row] for codes, row in held])).vectors(...)
