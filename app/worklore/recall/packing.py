"""Filling a budget, best first. An item that does not fit is skipped, and packing goes on."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from worklore.index import Floats, Ints
from worklore.providers.tokens import count_recurring, count_tokens
from worklore.recall import rendering
from worklore.recall.models import OmissionReason

NEAR_MISSES = 10
_FRAME = count_tokens(rendering.OPEN) + count_tokens(rendering.CLOSE)
_LABEL = 5
"""No label takes fewer tokens, so most misfits are known without rendering them."""
_TRIALS = 64
"""How many more may be rendered only to find that they do not fit."""


class Line(NamedTuple):
    position: int
    text: str
    tokens: int


class Packer:
    def __init__(
        self, scores: Floats, created: Floats, tokens: Ints, render: Callable[[int, int], str]
    ) -> None:
        """`render` takes a line's number and an item's position."""
        self._scores, self._created, self._tokens, self._render = scores, created, tokens, render
        self.lines: list[Line] = []
        self.omitted: Counter[OmissionReason] = Counter()
        self.near_misses: list[tuple[int, OmissionReason]] = []
        self._spent = _FRAME

    def pack(self, pinned: Ints, others: Ints, budget: int, limit: int) -> None:
        share = OmissionReason.PINNED_SHARE
        self._fill(pinned, min(budget, _FRAME + (budget - _FRAME) // 2), limit // 2, share, share)
        self._fill(others, budget, limit, OmissionReason.BUDGET, OmissionReason.LIMIT)

    def _fill(
        self, among: Ints, budget: int, limit: int, no_room: OmissionReason, late: OmissionReason
    ) -> None:
        if not len(among):
            return
        served, trials = len(self.lines), _TRIALS
        last: int | None = None
        for position in self._best_first(among, limit + NEAR_MISSES, budget, limit):
            if len(self.lines) >= limit:
                self._miss(position, late)
                continue
            last = position
            if trials and self._tokens[position] + _LABEL <= budget - self._spent:
                text = self._render(len(self.lines) + 1, position)
                tokens = rendering.line_tokens(text)
                if tokens <= budget - self._spent:
                    self.lines.append(Line(position, text, tokens))
                    self._spent += tokens
                    continue
                trials -= 1
            self._miss(position, no_room)
        behind = 0
        if len(self.lines) >= limit:
            behind = len(among) if last is None else self._behind(among, last)
        self.omitted[late] += behind
        self.omitted[no_room] += len(among) - behind - (len(self.lines) - served)

    def _best_first(self, among: Ints, few: int, budget: int, limit: int) -> Iterator[int]:
        """Sorts only the best few, unless they leave room for others that are small enough."""
        scores = self._scores[among]
        bar = np.partition(scores, -few)[-few] if few < len(among) else -np.inf
        yield from self._sorted(among[scores >= bar])
        if len(self.lines) < limit:
            rest = among[(scores < bar) & (self._tokens[among] + _LABEL <= budget - self._spent)]
            for position in self._sorted(rest):
                if len(self.lines) >= limit or budget - self._spent <= _LABEL:
                    return
                yield position

    def _sorted(self, positions: Ints) -> list[int]:
        order = np.lexsort((-self._created[positions], -self._scores[positions]))
        ordered: list[int] = positions[order].tolist()
        return ordered

    def _behind(self, among: Ints, position: int) -> int:
        scores, score = self._scores[among], self._scores[position]
        tied = among[scores == score]
        return int((scores < score).sum() + (self._created[tied] < self._created[position]).sum())

    def _miss(self, position: int, reason: OmissionReason) -> None:
        if len(self.near_misses) < NEAR_MISSES:
            self.near_misses.append((position, reason))

    def block(self, notes: Sequence[tuple[int, str]], budget: int) -> tuple[str, int]:
        """The text and its tokens. Each note comes with the index of the last line that it cites.

        Notes say which of two items prevails, so the last items make room for them.
        """
        costs: Counter[int] = Counter()
        for last, note in notes:
            costs[last] += count_recurring(note)
        self._spent += costs.total()
        while self.lines and self._spent > budget:
            dropped = self.lines.pop()
            self._spent -= dropped.tokens + costs[len(self.lines)]
            self.omitted[OmissionReason.BUDGET] += 1
            self.near_misses.insert(0, (dropped.position, OmissionReason.BUDGET))
        if not self.lines:
            return "", 0
        kept = [note for last, note in notes if last < len(self.lines)]
        pieces = [rendering.OPEN, *(line.text for line in self.lines), *kept, rendering.CLOSE]
        return "".join(pieces), self._spent
