"""Telling an edited paragraph from a new one. Pure.

A piece with no id is known by its content, so an edit looks like one piece that vanished and
another that appeared. The two are paired if they lie between the same unchanged neighbours and
read alike. A miss costs only history: the old item is retired, and a new one is made.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from worklore.knowledge.models import Content

REACH = 16
"""How many places a piece may have moved within its gap."""
ALIKE = 0.5
_COMPARED_CHARACTERS = 4_000


class Gap(NamedTuple):
    new: range
    """Consecutive pieces of this part that no earlier load knew."""
    old: range
    """The places that lay between their neighbours."""


def gaps(orders: Sequence[int | None], offset: int, last: bool) -> Iterator[Gap]:
    """`orders` holds each piece's place in the earlier load, or None if it is unknown."""
    for unknown, group in groupby(range(len(orders)), lambda index: orders[index] is None):
        if not unknown:
            continue
        indexes = list(group)
        new = range(indexes[0], indexes[-1] + 1)
        before = orders[new.start - 1] if new.start else None if offset else -1
        after = orders[new.stop] if new.stop < len(orders) else None
        most = len(new) + REACH
        if last:  # all that is unmet by now has vanished, so a guess can do no harm
            start = before + 1 if before is not None else max(0, (after or offset + most) - most)
            stop = after if after is not None and after >= start else start + most
            yield Gap(new, range(start, min(stop, start + most)))
        # An open or wide gap may hold pieces that a later part brings unchanged.
        elif before is not None and after is not None and after - before <= most:
            yield Gap(new, range(before + 1, after))


def pair(gap: Gap, new: Sequence[Content], old: Mapping[int, Content]) -> dict[int, int]:
    """For pieces of the gap, by index, the places in `old` that they are edits of."""
    places = [place for place in gap.old if place in old]
    if len(gap.new) == len(places) == 1 and new[gap.new[0]].source == old[places[0]].source:
        return {gap.new[0]: places[0]}
    trigrams = cache(_trigrams)
    scored = sorted(
        (-_likeness(trigrams(new[index].text), trigrams(old[place].text)), index, place)
        for rank, index in enumerate(gap.new)
        for place in places[max(0, rank - REACH) : rank + REACH + 1]
    )
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for score, index, place in scored:
        if -score >= ALIKE and index not in pairs and place not in taken:
            pairs[index] = place
            taken.add(place)
    return pairs


def _trigrams(text: str) -> set[str]:
    """Characters rather than words, since many scripts have no spaces."""
    text = text[:_COMPARED_CHARACTERS].casefold()
    return {text[start : start + 3] for start in range(max(1, len(text) - 2))}


def _likeness(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other))
