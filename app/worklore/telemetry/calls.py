"""The request that the present task or thread is working for."""

import random
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Literal

from opentelemetry.trace import Span

Transport = Literal["http", "websocket", "mcp"]


def new_request_id() -> str:
    return f"{random.getrandbits(64):016x}"


@dataclass(slots=True)
class Call:
    """All that is told of a request. Each field is an id, or a word of the schema's or ours."""

    id: str = field(default_factory=new_request_id)
    transport: Transport = "http"
    span: Span | None = None
    """The request's own. The MCP SDK replaces the current span, even when it traces nothing."""
    organization: str | None = None
    key: str | None = None
    """The key's id. Both are known once the request has been admitted."""
    kind: str = "unknown"
    field: str = "unknown"
    """The top-level field, never the operation's name or an alias, which the caller chooses."""
    outcome: str = "OK"
    """Or the code of the first error."""


CALL: ContextVar[Call | None] = ContextVar("call", default=None)
current_call = CALL.get
