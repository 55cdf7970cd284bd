"""How fast a key and an organization may ask, and how much an organization may have under way."""

import math
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

from worklore.core import limits
from worklore.core.errors import Throttled
from worklore.telemetry import metrics

_FIRST_SWEEP = 10_000


@dataclass(frozen=True)
class Rates:
    """Requests a second, with 0 for no limit."""

    key: float = limits.KEY_RATE
    organization: float = limits.ORGANIZATION_RATE
    burst_seconds: float = limits.BURST_SECONDS
    """How many seconds' worth may be sent at once, after a rest."""


class Holder(NamedTuple):
    key: str
    organization: str


class Limiter:
    """One process's counts. Used on the event loop only."""

    def __init__(self, rates: Rates, clock: Callable[[], float] = time.monotonic) -> None:
        self.rates = rates
        self.clock = clock
        self.requests: Counter[str] = Counter()
        self.bytes: Counter[str] = Counter()
        """What each organization has under way."""
        self._rested: dict[str, float] = {}
        """When each key and organization will have its whole burst again."""
        self._sweep_at = _FIRST_SWEEP

    def admit(self, holder: Holder, *, counted: bool = True) -> "Pass":
        """Raises `Throttled`, and a refused request uses up nothing."""
        if self.requests[holder.organization] >= limits.REQUESTS_AT_ONCE:
            _refuse("requests", f"organization has {limits.REQUESTS_AT_ONCE:,} requests under way")
        if counted:
            now = self.clock()
            key = self._charged(holder.key, "key", self.rates.key, now)
            tenant = self._charged(
                holder.organization, "organization", self.rates.organization, now
            )
            self._rested[holder.key], self._rested[holder.organization] = key, tenant
            if len(self._rested) > self._sweep_at:
                self._rested = {id: at for id, at in self._rested.items() if at > now}
                self._sweep_at = max(_FIRST_SWEEP, 2 * len(self._rested))
        return Pass(self, holder.organization)

    def _charged(self, id: str, what: str, rate: float, now: float) -> float:
        """A token bucket, kept as one time: each request puts off the moment when it is full."""
        if not rate:
            return now
        rested = max(self._rested.get(id, now), now)
        # A burst is at least one request. The margin is for the rounding of a sum of fractions.
        wait = rested - now - max(self.rates.burst_seconds - 1 / rate, 0) - 0.001 / rate
        if wait > 0:
            _refuse(what, f"{what} is over its rate of {rate:,g} requests a second", wait)
        return rested + 1 / rate


class Pass:
    """One request's place among its organization's, for the length of a `with` block."""

    __slots__ = ("_bytes", "_limiter", "_organization")

    def __init__(self, limiter: Limiter, organization: str) -> None:
        self._limiter, self._organization, self._bytes = limiter, organization, 0

    def __enter__(self) -> "Pass":
        self._limiter.requests[self._organization] += 1
        return self

    def carry(self, size: int) -> None:
        """Count more of the request's body, which stays in memory while it waits and runs."""
        if self._limiter.bytes[self._organization] + size > limits.BYTES_AT_ONCE:
            _refuse("bytes", f"organization has {limits.BYTES_AT_ONCE:,} bytes under way")
        self._limiter.bytes[self._organization] += size
        self._bytes += size

    def __exit__(self, *_: object) -> None:
        limiter, organization = self._limiter, self._organization
        limiter.bytes[organization] -= self._bytes
        limiter.requests[organization] -= 1
        if not limiter.requests[organization]:
            del limiter.requests[organization], limiter.bytes[organization]


def _refuse(limit: str, reason: str, wait: float = 1) -> NoReturn:
    metrics.throttled(limit).inc()
    raise Throttled(reason, math.ceil(wait))
