"""One line for each event, as JSON or as text, with the request that it belongs to."""

import logging
import sys
import threading
import traceback
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, Literal

import orjson

from worklore.telemetry.calls import current_call
from worklore.telemetry.traces import current_trace_id

Format = Literal["auto", "json", "text"]

_DISCREET = ("worklore", "uvicorn", "opentelemetry")
"""Any other library may quote what a caller sent, so only the place of its message is kept."""


def configure_logs(level: str, format: Format = "auto", *, requests: bool = False) -> None:
    """To standard error. `auto` is text on a terminal, and JSON anywhere else."""
    readable = format == "text" or (format == "auto" and sys.stderr.isatty())
    handler = logging.StreamHandler()
    handler.setFormatter(TextLines() if readable else JsonLines())
    logging.basicConfig(handlers=[handler], force=True)
    logging.captureWarnings(True)
    threading.excepthook = _log_death
    logging.getLogger("worklore").setLevel(level.upper())
    every_request = requests or level == "debug"
    logging.getLogger("worklore.requests").setLevel("INFO" if every_request else "WARNING")
    logging.getLogger("neo4j").setLevel(logging.CRITICAL)  # we report its errors ourselves


def log_fault(log: logging.Logger, what: str, error: BaseException) -> None:
    """Where it failed, but not its message, which may quote a tenant's text."""
    log.error("%s failed with %s", what, _kind(error), extra={"fields": {"stack": _stack(error)}})


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return orjson.dumps(_fields(record), default=str).decode()


class TextLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = _fields(record)
        stack = fields.pop("stack", "")
        start = "{} {} {}: {}".format(*map(fields.pop, ("time", "level", "logger", "message")))
        line = " ".join([start, *(f"{name}={value}" for name, value in fields.items())])
        return f"{line}\n{stack}".rstrip()


def _fields(record: logging.LogRecord) -> dict[str, Any]:
    discreet = record.name.partition(".")[0] in _DISCREET
    message = record.getMessage() if discreet else f"See {record.pathname}:{record.lineno}"
    fields = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "logger": record.name,
        "message": message.encode(errors="replace").decode(),
        "pid": record.process,
        "trace_id": current_trace_id(),
    }
    if call := current_call():
        fields |= {"request_id": call.id, "organization": call.organization, "key_id": call.key}
    if record.exc_info and (error := record.exc_info[1]):
        fields["stack"] = _stack(error)
    fields |= getattr(record, "fields", {})
    return {name: value for name, value in fields.items() if value is not None}


def _kind(error: BaseException) -> str:
    code = getattr(error, "code", None)  # Neo4j's, or ours
    return f"{type(error).__name__} {code}" if isinstance(code, str) else type(error).__name__


def _stack(error: BaseException) -> str:
    return "Caused by ".join(
        "".join([f"{_kind(one)}\n", *traceback.format_tb(one.__traceback__)])
        for one in _causes(error)
    )


def _causes(error: BaseException) -> Iterator[BaseException]:
    cause: BaseException | None = error
    for _ in range(5):  # a chain can be a ring
        if cause:
            yield cause
            cause = cause.__cause__


def _log_death(death: threading.ExceptHookArgs) -> None:
    if death.exc_value and not isinstance(death.exc_value, SystemExit):
        log_fault(logging.getLogger("worklore"), "A thread", death.exc_value)
