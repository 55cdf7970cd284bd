"""Rates that say how sure they are, so that three runs never outweigh three thousand."""

from dataclasses import dataclass
from math import hypot, sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, slots=True)
class Rate:
    count: int
    sample_size: int
    value: float | None
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Change:
    difference: float
    low: float
    high: float

    @property
    def significant(self) -> bool:
        return self.low > 0 or self.high < 0


def rate(count: int, sample_size: int) -> Rate:
    """With Wilson's 95% interval, which stays honest for small samples and near 0 and 1."""
    if not sample_size:
        return Rate(0, 0, None, 0.0, 1.0)
    value = count / sample_size
    centre = (count + _Z**2 / 2) / (sample_size + _Z**2)
    margin = _Z * sqrt(count * (1 - value) + _Z**2 / 4) / (sample_size + _Z**2)
    low = centre - margin if count else 0.0
    high = centre + margin if count < sample_size else 1.0
    return Rate(count, sample_size, value, low, high)


def change(before: Rate, after: Rate) -> Change | None:
    """With Newcombe's 95% interval, which is built from the two Wilson intervals."""
    if before.value is None or after.value is None:
        return None
    difference = after.value - before.value
    return Change(
        difference,
        difference - hypot(after.value - after.low, before.high - before.value),
        difference + hypot(after.high - after.value, before.value - before.low),
    )
