"""The versions that made a step what it is, found through forks and merges."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from worklore.access import Caller
from worklore.graph import ByIds, Tx
from worklore.workflows.models import Version
from worklore.workflows.statements import DERIVATIONS, Derivation
from worklore.workflows.walking import Walker


class StepAction(StrEnum):
    """What a version did to a step."""

    ADDED = "ADDED"
    """It brought the step in, or is the oldest version that the caller may read."""
    CHANGED = "CHANGED"
    """It changed the step's own fields."""
    REMOVED = "REMOVED"
    """It took the step out, and a later one brought it back."""


class StepRevision(NamedTuple):
    version: Version
    action: StepAction


def step_histories(
    tx: Tx, caller: Caller, steps: Sequence[tuple[str, str]]
) -> dict[tuple[str, str], list[StepRevision]]:
    """For each version and key of one of its steps, that step's revisions, newest first."""
    keys: defaultdict[str, set[str]] = defaultdict(set)
    for version, key in steps:
        keys[version].add(key)
    walker = Walker(tx, caller, list(keys), expecting=256)
    pasts = {start: [version for version, _ in walker.outwards(start)] for start in keys}
    readable = {version.id for past in pasts.values() for version in past}
    derivations: defaultdict[str, list[Derivation]] = defaultdict(list)
    for id, derivation in tx.all(DERIVATIONS, ByIds(ids=list(readable))):
        if derivation.parent in readable:
            derivations[id].append(derivation)

    found: dict[tuple[str, str], list[StepRevision]] = {step: [] for step in steps}
    for start, past in pasts.items():
        for key, revision in _trace(past, keys[start], derivations):
            found[start, key].append(revision)
    for revisions in found.values():
        revisions.sort(key=lambda revision: revision.version.id, reverse=True)
    return found


def _trace(
    past: Sequence[Version], keys: Collection[str], derivations: Mapping[str, list[Derivation]]
) -> Iterator[tuple[str, StepRevision]]:
    """Follow each key to the first parent that has the step as it is. With none, it changed here.

    So a merge is credited only with what neither side had, as `git blame` does it.
    """
    following = defaultdict(set, {past[0].id: set(keys)})
    absent: defaultdict[str, set[str]] = defaultdict(set)
    for version in sorted(past, key=lambda version: -version.depth):
        here, gone = following.pop(version.id, set()), absent.pop(version.id, set())
        links = sorted(derivations[version.id], key=lambda one: version.parents.index(one.parent))
        for link in links:
            same = here.difference(link.added, link.removed, link.changed)
            following[link.parent] |= same
            absent[link.parent] |= same & gone
            here -= same
        new = here - gone
        for link in links:
            following[link.parent] |= here
            absent[link.parent] |= here.intersection(link.added)
            new.intersection_update(link.added)
        for key in here:
            if key not in gone:
                action = StepAction.ADDED if key in new else StepAction.CHANGED
                yield key, StepRevision(version, action)
            elif links:
                yield key, StepRevision(version, StepAction.REMOVED)
