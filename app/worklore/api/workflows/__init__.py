"""Workflows, their versions and their ancestry."""

from worklore.api.workflows.mutations import WorkflowMutations
from worklore.api.workflows.queries import WorkflowQueries

__all__ = ["WorkflowMutations", "WorkflowQueries"]
