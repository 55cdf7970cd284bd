"""No tenant starves another: each has a rate of requests, and a share of every pool of threads."""

from worklore.fairness.pool import FairPool
from worklore.fairness.rates import Holder, Limiter, Pass, Rates

__all__ = ["FairPool", "Holder", "Limiter", "Pass", "Rates"]
