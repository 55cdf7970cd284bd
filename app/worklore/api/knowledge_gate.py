"""What an item shows of how it came through the gate."""

import strawberry


@strawberry.type
class Gated:
    pass
