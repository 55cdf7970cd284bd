"""The Python client. It knows the server through GraphQL alone.

Each module of `calls` holds one feature's results and methods. A method is written once, as a plan
that does no I/O (`operations`), and `Worklore` and `AsyncWorklore` each run it in their own way.
"""

from worklore.client.clients import AsyncWorklore, Worklore
from worklore.client.errors import (
    Conflict,
    Forbidden,
    InvalidInput,
    LimitExceeded,
    NotFound,
    PolicyViolation,
    Timeout,
    Unauthenticated,
    Unavailable,
    WorkloreError,
)
from worklore.client.local import LocalServer, local_server

__all__ = [
    "AsyncWorklore",
    "Conflict",
    "Forbidden",
    "InvalidInput",
    "LimitExceeded",
    "LocalServer",
    "NotFound",
    "PolicyViolation",
    "Timeout",
    "Unauthenticated",
    "Unavailable",
    "Worklore",
    "WorkloreError",
    "local_server",
]
