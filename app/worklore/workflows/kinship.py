"""Which workflows descend from which, for the knowledge that they inherit.

A distance counts forks and merges, so editing a fork takes it no further from its upstream. These
walks pass through workflows that the caller may not read, and are for deciding, never for showing.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from worklore.graph import ByIds, Tx
from worklore.workflows.statements import HEIRS, SOURCES


class _Crossing(NamedTuple):
    """From a version of one workflow to a version of another."""

    leaves_at: int
    to: str
    arrives_at: int


def sources(tx: Tx, ids: Sequence[str]) -> dict[str, dict[str, int]]:
    """For each workflow, itself and all that own an ancestor of its head, with their distances."""
    crossings = defaultdict(list)
    for link in tx.all(SOURCES, ByIds(ids=ids)) if ids else ():
        crossings[link.heir].append(_Crossing(link.since, link.source, link.up_to))
    return _spread_each(ids, crossings)


def heirs(tx: Tx, ids: Sequence[str]) -> dict[str, dict[str, int]]:
    """For each workflow, all that have it among their `sources`, with their distances."""
    crossings = defaultdict(list)
    for link in tx.all(HEIRS, ByIds(ids=ids)) if ids else ():
        # With the numbers negated, later versions are walked to as earlier ones are.
        crossings[link.source].append(_Crossing(-link.up_to, link.heir, -link.since))
    return _spread_each(ids, crossings)


def _spread_each(
    starts: Iterable[str], crossings: Mapping[str, list[_Crossing]]
) -> dict[str, dict[str, int]]:
    for found in crossings.values():
        found.sort()
    return {start: _spread(start, crossings) for start in starts}


def _spread(start: str, crossings: Mapping[str, list[_Crossing]]) -> dict[str, int]:
    """Arriving at a version opens only the crossings at or before it: a fork does not descend from
    what its upstream merged later. Each crossing is taken once."""
    distances: dict[str, int] = {}
    taken: defaultdict[str, int] = defaultdict(int)
    arrivals: list[tuple[str, float]] = [(start, math.inf)]
    distance = 0
    while arrivals:
        onward: list[tuple[str, float]] = []
        for id, number in arrivals:
            distances.setdefault(id, distance)
            ways = crossings.get(id, [])
            while taken[id] < len(ways) and (way := ways[taken[id]]).leaves_at <= number:
                onward.append((way.to, way.arrives_at))
                taken[id] += 1
        arrivals, distance = onward, distance + 1
    return distances
