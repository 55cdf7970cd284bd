"""The errors that a caller may see. Each says what went wrong and what to do next."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar


class WorkloreError(Exception):
    """`code`, `field` and `details` reach the caller as the GraphQL error's extensions."""

    code: ClassVar[str] = "INTERNAL"

    def __init__(self, message: str, *, field: str | None = None, **details: object) -> None:
        super().__init__(message)
        self.message = message
        self.field = field
        self.details = details

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message


class Unauthenticated(WorkloreError):
    code = "UNAUTHENTICATED"


class Forbidden(WorkloreError):
    """An action on something that the caller can see. What it cannot see is `NotFound`."""

    code = "FORBIDDEN"


class NotFound(WorkloreError):
    """Missing or hidden. The message never repeats the name, so the two cannot differ."""

    code = "NOT_FOUND"

    def __init__(self, what: str, *, field: str | None = None) -> None:
        super().__init__(
            f"No such {what}. Check its spelling, and that this key may see it.", field=field
        )


class InvalidInput(WorkloreError):
    code = "INVALID_INPUT"


class Conflict(WorkloreError):
    code = "CONFLICT"


class PolicyViolation(WorkloreError):
    code = "POLICY_VIOLATION"


class LimitExceeded(WorkloreError):
    code = "LIMIT_EXCEEDED"


class Throttled(LimitExceeded):
    """Refused before any of it ran, so the same request may be sent again after the wait."""

    def __init__(self, reason: str, seconds: int) -> None:
        super().__init__(f"This {reason}. Try again in {seconds} s.", retry_after=seconds)
        self.seconds = seconds


class Unavailable(WorkloreError):
    code = "UNAVAILABLE"


class StartupError(Exception):
    """Why the server cannot start, worded for whoever runs it. Shown without a traceback."""


@contextmanager
def within(field: str) -> Iterator[None]:
    """Put `field` in front of the field that an error names: `text` becomes `items[3].text`."""
    try:
        yield
    except WorkloreError as error:
        error.field = ".".join(filter(None, (field, error.field))) or None
        raise
