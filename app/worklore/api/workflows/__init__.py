"""Workflows."""

import strawberry


@strawberry.type
class WorkflowQueries:
    pass


@strawberry.type
class WorkflowMutations:
    pass
