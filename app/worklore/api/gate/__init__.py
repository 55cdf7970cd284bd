"""The gate."""

import strawberry


@strawberry.type
class GateQueries:
    pass


@strawberry.type
class GateMutations:
    pass
