"""Where a version came from, what came of it, and how far two have drifted apart."""

import heapq
from collections.abc import Sequence
from itertools import dropwhile, islice
from typing import NamedTuple

from worklore.access import Caller
from worklore.core.paging import Page, Paging, cut
from worklore.graph import Tx
from worklore.workflows.models import Version
from worklore.workflows.reading import get_workflows
from worklore.workflows.walking import Relative, Walker

_SPARE = 5
"""Neo4j may order equally distant versions otherwise than we do. A few more save a statement."""
_OURS, _THEIRS, _BEHIND_A_BASE = 1, 2, 4
_BOTH = _OURS | _THEIRS


def relatives(
    tx: Tx, caller: Caller, ids: Sequence[str], paging: Paging, forwards: bool
) -> dict[str, Page[Relative]]:
    """A page of each version's ancestors or, `forwards`, its descendants. Nearest first."""
    walker = Walker(tx, caller, ids, forwards=forwards, expecting=paging.first + _SPARE)

    def page(id: str) -> Page[Relative]:
        rest = dropwhile(lambda one: one.version.id != (paging.after or id), walker.outwards(id))
        found = list(islice(rest, 1, paging.first + 2))
        return cut(found, paging, cursor=lambda one: one.version.id)

    return {id: page(id) for id in ids}


class Divergence(NamedTuple):
    bases: list[Version]
    """The common ancestors that no other descends from, latest first. Seldom more than one."""
    ahead: int
    behind: int


def diverge(walker: Walker, ours: Sequence[Version], theirs: Sequence[Version]) -> Divergence:
    """Mark the ancestors of each side, deepest first, and stop where all that is left is shared."""
    marks: dict[str, int] = {}
    heap: list[tuple[int, str, Version]] = []
    undecided: set[str] = set()

    def mark(version: Version, sides: int) -> None:
        if version.id not in marks:
            heapq.heappush(heap, (-version.depth, version.id, version))
        marks[version.id] = marks.get(version.id, 0) | sides
        (undecided.discard if marks[version.id] & _BEHIND_A_BASE else undecided.add)(version.id)

    for side, versions in ((_OURS, ours), (_THEIRS, theirs)):
        for version in versions:
            mark(version, side)
    bases, counts = [], {_OURS: 0, _THEIRS: 0}
    while undecided:
        *_, version = heapq.heappop(heap)
        undecided.discard(version.id)
        sides, parents = marks[version.id], walker.parents(version)
        if sides == _BOTH:
            bases.append(version)
            sides |= _BEHIND_A_BASE
        # A fork, a merge and a move of boxes bring no change of their own.
        elif sides in counts and (not parents or (version.changes and len(parents) == 1)):
            counts[sides] += 1
        for parent in parents:
            mark(parent, sides)
    bases.sort(key=lambda base: base.id, reverse=True)
    return Divergence(bases, counts[_OURS], counts[_THEIRS])


def compare(
    tx: Tx, caller: Caller, pairs: Sequence[tuple[str, str]]
) -> dict[tuple[str, str], Divergence]:
    """How each pair of readable versions has diverged."""
    walker = Walker(tx, caller, list({id for pair in pairs for id in pair}))
    return {
        (ours, theirs): diverge(walker, [one], [other])
        for ours, theirs in pairs
        if (one := walker.get(ours)) and (other := walker.get(theirs))
    }


def against_upstream(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, Divergence]:
    forks = get_workflows(tx, caller, ids).values()
    upstreams = get_workflows(tx, caller, [fork.upstream for fork in forks if fork.upstream])
    pairs = {
        fork.id: (fork.head.id, upstreams[fork.upstream].head.id)
        for fork in forks
        if fork.upstream in upstreams
    }
    found = compare(tx, caller, list(pairs.values()))
    return {id: found[pair] for id, pair in pairs.items()}
