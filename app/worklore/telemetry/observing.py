"""The three things that are timed and traced: an operation, a statement and an embedding."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Literal

from worklore.telemetry import metrics, traces
from worklore.telemetry.calls import CALL, Call

_requests = logging.getLogger("worklore.requests")
_statements = logging.getLogger("worklore.statements")
_NEO4J = {"db.system.name": "neo4j"}


@contextmanager
def operation() -> Iterator[Call]:
    """One GraphQL operation of the present request. A socket or a tool may run several."""
    request = CALL.get()
    call = Call(request.id, request.transport, request.span) if request else Call()
    token = CALL.set(call)
    started = perf_counter()
    with traces.inner_span("operation", call.span) as span:
        try:
            yield call
        finally:
            seconds = perf_counter() - started
            metrics.operations(call.transport, call.field, call.outcome).inc()
            if call.kind != "subscription":
                metrics.operation_seconds(call.field).observe(seconds)
            if span.is_recording():
                span.update_name(f"{call.kind} {call.field}")
                span.set_attribute("graphql.operation.type", call.kind)
                if call.organization:
                    span.set_attribute("worklore.organization.id", call.organization)
                if call.outcome != "OK":
                    traces.mark_failed(span, call.outcome)
            if _requests.isEnabledFor(logging.INFO):
                fields = {
                    "transport": call.transport,
                    "outcome": call.outcome,
                    "ms": round(seconds * 1000, 2),
                }
                _requests.info("%s %s", call.kind, call.field, extra={"fields": fields})
            CALL.reset(token)


def statement(name: str, seconds: float, failure: str | None) -> None:
    """Told afterwards, since rows are streamed and a generator cannot hold a span open."""
    metrics.statement_seconds(name).observe(seconds)
    traces.past_span(name, seconds, _NEO4J, failure)
    _statements.debug("%s took %.2f ms", name, seconds * 1000)


@contextmanager
def embedding(of: Literal["query", "texts"]) -> Iterator[None]:
    started = perf_counter()
    with traces.inner_span(f"embed {of}") as span:
        try:
            yield
        except Exception as error:
            traces.mark_failed(span, type(error).__name__)
            raise
        finally:
            metrics.embedding_seconds(of).observe(perf_counter() - started)
