"""What a caller learns of an error: a code of the contract, and never our internals."""

import logging
from typing import Any

from graphql import FieldNode, GraphQLError
from pydantic.alias_generators import to_camel

from worklore.access import USER_HEADER
from worklore.core.errors import Forbidden, PolicyViolation, WorkloreError
from worklore.telemetry import Call, current_call, log_fault

log = logging.getLogger(__name__)

_LONGEST = 600


def format_error(error: Exception) -> dict[str, Any]:
    call = current_call() or Call()
    formatted: dict[str, Any] = {}
    cause: BaseException | None = error
    if isinstance(error, GraphQLError):
        formatted = dict(error.formatted)
        # Without a path it arose before any resolver ran, so it is about the request.
        cause = error.original_error or error if error.path else None

    if isinstance(cause, WorkloreError):
        details = {to_camel(name): value for name, value in cause.details.items()}
        where = {"field": cause.field} if cause.field else {}
        message, extensions = str(cause), {"code": cause.code, **where, **details}
    elif cause is None or (isinstance(cause, GraphQLError) and cause.nodes):
        message, extensions = _shortened(formatted["message"]), {"code": "INVALID_INPUT"}
    else:
        log_fault(log, f"Request {call.id}", cause)
        message = f"Something failed on our side. The server's log has request {call.id}."
        extensions = {"code": "INTERNAL", "requestId": call.id}
    if call.outcome == "OK" or extensions["code"] == "INTERNAL":
        call.outcome = str(extensions["code"])
    message = message.encode(errors="replace").decode()
    return formatted | {"message": message, "extensions": extensions}


def denial_in(error: Exception) -> str | None:
    """How the audit log names this error if it is a denial, such as `forbidden.roleGrant`."""
    cause = error.original_error if isinstance(error, GraphQLError) else error
    if not isinstance(cause, Forbidden | PolicyViolation):
        return None
    if cause.field == USER_HEADER:  # it fails every field alike, so only the request's counts
        return "forbidden.actFor" if cause is error else None
    # The field's name comes from the schema, whereas the error's path holds the caller's aliases.
    nodes = getattr(error, "nodes", None) or ()
    fields = [node.name.value for node in nodes if isinstance(node, FieldNode)]
    return ".".join([cause.code.lower(), *fields[:1]])


def _shortened(message: str) -> str:
    """graphql-core quotes a bad value whole, between the field's name and the cause."""
    if len(message) <= _LONGEST:
        return message
    return f"{message[: _LONGEST // 2]} … {message[-_LONGEST // 2 :]}"
