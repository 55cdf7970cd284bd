"""Runs and reviews."""

from worklore.api.runs.queries import RunQueries
from worklore.api.runs.writes import RunMutations

__all__ = ["RunMutations", "RunQueries"]
