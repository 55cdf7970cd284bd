"""Every row of docs/limits.md, with the figure that the code has and a way to try any size."""

from benchmarks.trials import files, requests, sign_on, values, work
from benchmarks.trials.stage import ACCEPTED, Limit, Stage, staging

LIMITS = [*requests.LIMITS, *sign_on.LIMITS, *values.LIMITS, *work.LIMITS, *files.LIMITS]

__all__ = ["ACCEPTED", "LIMITS", "Limit", "Stage", "staging"]
