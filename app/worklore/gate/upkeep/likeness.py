"""Items that look alike, as suggestions for a reviewer. All of these take unit vectors.

Up to `BUCKET` rows, every pair is compared. Beyond that, rows are sorted into overlapping buckets
around k-means centres and compared only inside them, which can miss a pair but never invents one.
"""

from collections.abc import Iterator
from itertools import product
from math import ceil, isqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from worklore.providers.models import Vectors

BUCKET = 4_096
_HOMES = 4
_SAMPLE_PER_CENTRE = 32
_ROUNDS = 5

Rows = NDArray[np.intp]


class Pair(NamedTuple):
    first: int
    second: int
    similarity: float


def near_duplicates(vectors: Vectors, threshold: float = 0.9) -> list[Pair]:
    """Each row with its closest other, so never more pairs than rows. The closest come first."""
    best = np.full(len(vectors), -np.inf, np.float32)
    partner = np.zeros(len(vectors), np.intp)
    for rows, cosines in _compared(vectors):
        closest, similarity = cosines.argmax(axis=1), cosines.max(axis=1)
        better = similarity > best[rows]
        best[rows[better]], partner[rows[better]] = similarity[better], rows[closest[better]]
    pairs = {
        (min(row, other), max(row, other)): min(1.0, float(best[row]))
        for row, other in enumerate(partner.tolist())
        if best[row] >= threshold
    }
    found = (Pair(*rows, similarity) for rows, similarity in pairs.items())
    return sorted(found, key=lambda pair: (-pair.similarity, pair))


def closest_among(vectors: Vectors, others: Vectors, threshold: float) -> list[Pair]:
    """Each row of `vectors` with its closest among `others`, exactly, a block at a time."""
    best = np.full(len(vectors), -np.inf, np.float32)
    partner = np.zeros(len(vectors), np.intp)
    for top, left in product(range(0, len(vectors), BUCKET), range(0, len(others), BUCKET)):
        rows = slice(top, top + BUCKET)
        cosines = vectors[rows] @ others[left : left + BUCKET].T
        similarity = cosines.max(axis=1)
        partner[rows] = np.where(similarity > best[rows], left + cosines.argmax(1), partner[rows])
        best[rows] = np.maximum(best[rows], similarity)
    close = np.flatnonzero(best >= threshold).tolist()
    return [Pair(row, int(partner[row]), min(1.0, float(best[row]))) for row in close]


def clusters(
    vectors: Vectors, threshold: float = 0.7, *, fewest: int = 3, most: int = 50
) -> list[list[int]]:
    """Groups that share no row, largest first. Each starts with its centre.

    Every member is close to the centre itself, so a chain of neighbours cannot drift off topic.
    """
    # A bucket may hold only the edge of a topic, so a row leads only where it has most company.
    company = np.zeros(len(vectors), np.intp)
    for rows, cosines in _compared(vectors):
        company[rows] = np.maximum(company[rows], (cosines >= threshold).sum(axis=1))

    taken = np.zeros(len(vectors), bool)
    found = []
    for rows, cosines in _compared(vectors):
        close = cosines >= threshold
        neighbours = close.sum(axis=1)
        for centre in np.argsort(-neighbours, kind="stable"):
            if neighbours[centre] + 1 < fewest:
                break
            if taken[rows[centre]] or neighbours[centre] < company[rows[centre]]:
                continue
            free = np.flatnonzero(close[centre] & ~taken[rows])
            if len(free) + 1 >= fewest:
                nearest = free[np.argsort(-cosines[centre, free], kind="stable")[: most - 1]]
                members = rows[[centre, *nearest]]
                taken[members] = True
                found.append(members.tolist())
    return sorted(found, key=len, reverse=True)


def _compared(vectors: Vectors) -> Iterator[tuple[Rows, Vectors]]:
    """Each bucket's rows, and their cosines to one another."""
    for rows in _buckets(vectors):
        if len(rows) > 1:
            own = vectors[rows]
            cosines = own @ own.T
            np.fill_diagonal(cosines, -np.inf)
            yield rows, cosines


def _buckets(vectors: Vectors) -> Iterator[Rows]:
    if len(vectors) <= BUCKET:
        yield np.arange(len(vectors))
        return
    random = np.random.default_rng(0)  # the same items give the same suggestions
    homes = _nearest(vectors, _centres(vectors, random), _HOMES).ravel()
    by_home = np.argsort(homes, kind="stable") // _HOMES
    for rows in np.split(by_home, np.cumsum(np.bincount(homes))[:-1]):
        if len(rows) <= BUCKET:
            yield rows
        else:
            # A crowd around one centre is cut along a random line, which keeps twins together.
            line = random.standard_normal(vectors.shape[1], np.float32)
            parts = ceil(len(rows) / BUCKET)
            along = np.concatenate([vectors[part] @ line for part in np.array_split(rows, parts)])
            yield from np.array_split(rows[np.argsort(along, kind="stable")], parts)


def _centres(vectors: Vectors, random: np.random.Generator) -> Vectors:
    count = 2 * isqrt(len(vectors))
    size = min(len(vectors), count * _SAMPLE_PER_CENTRE)
    sample = vectors[random.choice(len(vectors), size, replace=False)]
    centres = sample[:count].copy()
    for _ in range(_ROUNDS):
        for row, home in enumerate(_nearest(sample, centres, 1).ravel().tolist()):
            centres[home] += sample[row]
        centres /= np.linalg.norm(centres, axis=1, keepdims=True).clip(1e-9)
    return centres


def _nearest(vectors: Vectors, centres: Vectors, count: int) -> Rows:
    nearest = np.empty((len(vectors), count), np.intp)
    for at in range(0, len(vectors), BUCKET):
        cosines = vectors[at : at + BUCKET] @ centres.T
        nearest[at : at + BUCKET] = np.argpartition(cosines, -count, axis=1)[:, -count:]
    return nearest
