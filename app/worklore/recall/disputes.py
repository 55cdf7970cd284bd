"""Suspected conflicts. Similarity only suggests, so both items are served and one is marked."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from worklore.index import Floats, terms
from worklore.knowledge import Item, Rank, defers
from worklore.recall.models import Dispute

ALIKE = 0.85
"""So close that whatever differs may well matter."""
RELATED = 0.45
"""Close enough to suspect, if they also differ in a figure or a negation."""
_CANDIDATES = 3
_OPENING = 1000

_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_FIGURES = {word: str(n) for words in (_COUNTS, _ORDINALS) for n, word in enumerate(words, 1)}
_NEGATIONS = frozenset({"no", "not", "never", "none", "without", "cannot", "t"})
_WORDS = re.compile(r"\w+")


class Claim(NamedTuple):
    figures: frozenset[str]
    negated: bool

    @classmethod
    def of(cls, text: str) -> "Claim":
        words = _WORDS.findall(text[:_OPENING].lower())
        figures = [_FIGURES.get(w, w) for w in words if w in _FIGURES or w[0].isdigit()]
        return cls(frozenset(figures), not _NEGATIONS.isdisjoint(words))

    def clashes(self, other: "Claim") -> bool:
        counted = bool(self.figures and other.figures) and self.figures != other.figures
        return counted or self.negated != other.negated


def suspect(items: Sequence[Item], vectors: Floats, rank: Callable[[Item], Rank]) -> list[Dispute]:
    """For each item, at most one dispute with the closest of those served before it."""
    places = np.arange(len(items))
    cosines = (vectors @ vectors.T) * (places[:, None] > places)
    least = ALIKE if all(item.thread for item in items) else RELATED
    if cosines.max() < least:
        return []
    closest = (-cosines).argsort()[:, :_CANDIDATES]
    close = cosines[places[:, None], closest].tolist()
    claim = cache(lambda at: Claim.of(items[at].text))
    subject = cache(lambda at: set(terms(items[at].text[:_OPENING])))

    disputes = []
    for at, (item, rivals) in enumerate(zip(items, closest.tolist(), strict=True)):
        for rival, cosine in zip(rivals, close[at], strict=True):
            if cosine < least:
                break
            other = items[rival]
            if item.text == other.text or (item.thread and other.thread and cosine < ALIKE):
                continue  # conversation turns are full of figures and negations
            if cosine >= ALIKE or (
                claim(at).clashes(claim(rival)) and len(subject(at) & subject(rival)) >= 2
            ):
                winner, loser = (at, rival) if _prevails(item, other, rank) else (rival, at)
                disputes.append(Dispute(winner, loser, certain=False))
                break
    return disputes


def _prevails(item: Item, other: Item, rank: Callable[[Item], Rank]) -> bool:
    if item.place == other.place and item.observed != other.observed:
        return item.observed > other.observed
    if not (item.document or other.document) and defers(item, other) != defers(other, item):
        return defers(other, item)
    return rank(item) < rank(other)
