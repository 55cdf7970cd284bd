"""How alike two workflows are, whatever their keys, settings and layout."""

from collections import Counter
from collections.abc import Collection
from hashlib import blake2b
from heapq import nsmallest

from worklore.workflows.definition import Definition
from worklore.workflows.parts import plain_name

SIGNATURE_SIZE = 256


def signature(definition: Definition) -> list[int]:
    """A sketch of the steps' kinds, names and connections: up to 256 integers of 63 bits.

    It is the smallest hashes of those features, so it can be stored with a version and compared
    without loading the version.
    """
    kinds = {step.key: step.kind.value for step in definition.steps}
    names = {step.key: plain_name(step.name).casefold() for step in definition.steps}
    labels = {key: _hash(names[key] or kinds[key]) for key in kinds}
    features: Counter[object] = Counter()
    for step in definition.steps:
        features["step", kinds[step.key], step.type] += 1
        features.update(("word", word) for word in names[step.key].split())
    for edge in definition.edges:
        features["edge", edge.kind.value, kinds.get(edge.source), kinds.get(edge.target)] += 1
        features["path", labels.get(edge.source), labels.get(edge.target)] += 1
    hashes = (_hash((feature, n)) for feature, count in features.items() for n in range(count))
    return nsmallest(SIGNATURE_SIZE, hashes)


def similarity(one: Collection[int], other: Collection[int]) -> float:
    """The share of features that two signatures have in common, from 0 to 1.

    It is exact up to 256 features between them, and an unbiased estimate beyond.
    """
    sample = nsmallest(SIGNATURE_SIZE, {*one, *other})
    return len(set(one).intersection(other, sample)) / len(sample) if sample else 0.0


def _hash(feature: object) -> int:
    return int.from_bytes(blake2b(ascii(feature).encode(), digest_size=8).digest()) >> 1
