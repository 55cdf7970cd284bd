"""One exception for each code that the API answers with."""

from typing import Any, ClassVar


class WorkloreError(Exception):
    """The base of all that the client raises, and itself a failure on the server's side."""

    code: ClassVar[str] = "INTERNAL"

    def __init__(self, message: str, details: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.details = details or {}
        """The GraphQL error's extensions."""
        self.data: dict[str, Any] | None = None
        """What the operation's other fields returned, if it had several."""

    @property
    def field(self) -> str | None:
        """The input at fault, such as `items[3].text`."""
        return self.details.get("field")

    @property
    def retry_after(self) -> float | None:
        """Seconds to wait before sending it again, if the server or a proxy named them."""
        return self.details.get("retryAfter")


class Unauthenticated(WorkloreError):
    """The key is missing, unknown, expired or revoked."""

    code = "UNAUTHENTICATED"


class Forbidden(WorkloreError):
    """The key may see it, but may not do that to it."""

    code = "FORBIDDEN"


class NotFound(WorkloreError):
    """It does not exist, or the key may not see it."""

    code = "NOT_FOUND"


class InvalidInput(WorkloreError):
    code = "INVALID_INPUT"


class Conflict(WorkloreError):
    """It has changed since it was read, or its name is taken."""

    code = "CONFLICT"


class PolicyViolation(WorkloreError):
    code = "POLICY_VIOLATION"


class LimitExceeded(WorkloreError):
    code = "LIMIT_EXCEEDED"


class Unavailable(WorkloreError):
    """The server, or something that it needs, is out of reach. A write may have happened."""

    code = "UNAVAILABLE"


class Unreachable(Unavailable):
    """No connection was made, so nothing happened."""


class Timeout(Unavailable):
    """No answer came in time. A write may have happened."""


_BY_CODE = {kind.code: kind for kind in WorkloreError.__subclasses__()}


def error_of(error: dict[str, Any]) -> WorkloreError:
    details = error.get("extensions") or {}
    return _BY_CODE.get(details.get("code", ""), WorkloreError)(error["message"], details)
