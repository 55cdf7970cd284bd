"""What an item shows of the workflow that it is attached to."""

import strawberry


@strawberry.type
class Attached:
    pass
