"""Everything about a recall that does not depend on its query, worked out once and reused."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import accumulate, chain

import numpy as np

from worklore.access import Partition
from worklore.index import Corpus, Ints, Mask, Segment, hashes
from worklore.knowledge import Binding, Filter, Item, Overlap, Rank, rank, resolve
from worklore.recall.focus import Focus
from worklore.recall.ranking import Priors, Scores, Threads


class Stack:
    """The segments in view, end to end, so that one position names each item."""

    def __init__(
        self,
        segments: Sequence[Segment[Item]],
        distances: Mapping[str, int],
        focus: Focus,
        uninherited: frozenset[Partition] = frozenset(),
        lifetimes: tuple[tuple[float, ...], ...] = (),
    ) -> None:
        self.segments = segments
        self.focus = focus
        self.uninherited = uninherited
        self.lifetimes = lifetimes
        self._workflows = dict(focus.ancestry)
        self._distances = distances
        self._offsets = [0, *accumulate(len(segment.items) for segment in segments)]

    def __getitem__(self, position: int) -> Item:
        which = bisect_right(self._offsets, position) - 1
        return self.segments[which].items[position - self._offsets[which]]

    def __iter__(self) -> Iterator[Item]:
        return chain.from_iterable(segment.items for segment in self.segments)

    def distance(self, item: Item) -> int:
        return self._distances[item.partition.scope]

    def rank(self, item: Item) -> Rank:
        return rank(
            item, self.distance(item), self._workflows[item.workflow] if item.workflow else 0
        )

    def inherited(self) -> Mask:
        each = [segment.items[0].partition not in self.uninherited for segment in self.segments]
        return np.repeat(each, np.diff(self._offsets))

    def distances(self) -> Ints:
        each = [self.distance(segment.items[0]) for segment in self.segments]
        return np.repeat(each, np.diff(self._offsets))


class View:
    """What passed the filter, and what precedence made of it.

    It holds positions and no items, so a cached view keeps nothing from being forgotten.
    """

    def __init__(
        self, stack: Stack, bindings: frozenset[Binding], filter: Filter | None, now: datetime
    ) -> None:
        columns = _joined(stack.segments)
        moment = now.timestamp()
        passed = columns["active"] & _none_or(columns["binding"], bindings)
        passed &= _none_or(columns["attachment"], stack.focus.attachments())
        passed &= stack.inherited() | columns["guideline"]
        starts, ends = columns["valid_from"], np.minimum(columns["expires"], columns["valid_until"])
        if stack.lifetimes:  # past its retention, an item does not wait for the job to go
            kept = np.array(stack.lifetimes)[stack.distances(), columns["kind"]]
            ends = np.minimum(ends, columns["updated"] + kept)
        turns = np.concatenate([starts[passed], ends[passed]])
        passed &= (starts <= moment) & (moment < ends)

        self.size = len(columns)
        self.good_from = float(turns.max(initial=-math.inf, where=turns <= moment))
        self.good_until = float(turns.min(initial=math.inf, where=turns > moment))
        self.corpus = Corpus(stack.segments, passed)
        self.threads = Threads(columns["thread"], columns["created"], passed)
        self.priors = Priors(columns, stack.distances(), passed)
        self.tokens = columns["tokens"].copy()
        self.created = columns["created"].copy()
        self._resolve(stack, _contested(stack, columns, passed))

        guidelines = np.flatnonzero(passed & columns["guideline"]).tolist()
        self.guidelines = sorted(
            guidelines, key=lambda at: (-stack.distance(stack[at]), stack[at].id)
        )
        shown = passed & ~columns["guideline"]
        shown[self.losers] = False
        self.filtered = 0
        if filter:
            # After precedence, so that a filter can never bring back what is overridden.
            before = int(shown.sum())
            for test in filter.tests():
                shown &= np.fromiter(map(test, stack), np.bool_, self.size)
            self.filtered = before - int(shown.sum())
        self.pinned = np.flatnonzero(shown & columns["pinned"])
        self.others = np.flatnonzero(shown & ~columns["pinned"])

    def _resolve(self, stack: Stack, contested: Sequence[int]) -> None:
        order = sorted(contested, key=lambda position: stack.rank(stack[position]))
        hidden, deferring = resolve([stack[position] for position in order])
        self.losers = np.array([order[loser] for loser in hidden], np.intp)
        self.winners = np.array([order[how.under] for how in hidden.values()], np.intp)
        self.deferring = [(order[memory], order[reviewed]) for memory, reviewed in deferring]
        self.hidden_under: defaultdict[int, list[tuple[int, int, Overlap]]] = defaultdict(list)
        for loser, how in hidden.items():
            self.hidden_under[order[how.under]].append((order[loser], order[how.by], how.overlap))

    def scores(self, segments: Sequence[Segment[Item]], query: str, now: datetime) -> Scores:
        """As far as they go without the query's vector."""
        scores = Scores(self.corpus, self.threads, self.priors)
        if query:
            scores.read(segments, query, now)
        return scores

    def is_good(self, now: datetime) -> bool:
        """False once an item in it has expired, or has started or stopped applying."""
        return self.good_from <= now.timestamp() < self.good_until


def _joined(segments: Sequence[Segment[Item]]) -> np.typing.NDArray[np.void]:
    # As bytes, because numpy joins structured arrays one field at a time.
    raw = np.concatenate([segment.columns.view(np.uint8) for segment in segments])
    return raw.view(segments[0].columns.dtype)


def _none_or(column: Ints, names: Iterable[Hashable]) -> Mask:
    # For a single value numpy would build a table, which takes longer than comparing.
    return np.isin(column, [0, *map(hash, names)], kind="sort")


def _contested(stack: Stack, columns: np.typing.NDArray[np.void], passed: Mask) -> list[int]:
    """The few items that might hide or be hidden. Precedence then compares their real values."""
    found = passed & columns["overrides"]
    if targets := [id for at in np.flatnonzero(found).tolist() for id in stack[at].overrides]:
        found |= np.isin(columns["id"], hashes(targets))
    found |= _repeated(columns["key"], passed & (columns["key"] != 0))
    if (columns["origin"] != columns["id"]).any():
        found |= _repeated(columns["origin"], passed)
    positions: list[int] = np.flatnonzero(found & passed).tolist()
    return positions


def _repeated(values: Ints, among: Mask) -> Mask:
    ordered = np.sort(values[among])
    return np.isin(values, ordered[1:][ordered[1:] == ordered[:-1]])
