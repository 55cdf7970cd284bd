"""Runs and reviews."""

import strawberry


@strawberry.type
class RunQueries:
    pass


@strawberry.type
class RunMutations:
    pass
