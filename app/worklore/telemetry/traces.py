"""OpenTelemetry spans, made only if the standard settings name somewhere to send them.

The provider is ours alone, never the global one: FastAPI and the MCP SDK would fill that with query
strings and the messages of errors.
"""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib.metadata import version
from typing import TYPE_CHECKING

from opentelemetry import trace
from opentelemetry.trace import Span, SpanKind, StatusCode, Tracer
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from worklore.core.errors import StartupError

if TYPE_CHECKING:
    from opentelemetry.sdk.trace.export import SpanExporter

_UNTRACED = nullcontext(trace.INVALID_SPAN)
_tracer: Tracer | None = None


@contextmanager
def exporting_traces(exporter: "SpanExporter | None" = None) -> Iterator[None]:
    """To `exporter`, or else as the OTEL_* variables say. Leaving sends what is still held."""
    global _tracer
    if not (exporter := exporter or _configured_exporter()):
        yield
        return
    from opentelemetry.sdk.resources import OTELResourceDetector, Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    ours = Resource.create({"service.name": "worklore", "service.version": version("worklore")})
    resource = ours.merge(OTELResourceDetector().detect())
    provider = TracerProvider(resource=resource, shutdown_on_exit=False)
    provider.add_span_processor(BatchSpanProcessor(exporter))
    _tracer = provider.get_tracer("worklore")
    try:
        yield
    finally:
        _tracer = None
        provider.shutdown()


def _configured_exporter() -> "SpanExporter | None":
    def otlp(name: str) -> str | None:
        return os.getenv(f"OTEL_EXPORTER_OTLP_TRACES_{name}") or os.getenv(
            f"OTEL_EXPORTER_OTLP_{name}"
        )

    chosen = os.getenv("OTEL_TRACES_EXPORTER") or ("otlp" if otlp("ENDPOINT") else "none")
    if chosen == "none" or os.getenv("OTEL_SDK_DISABLED", "").lower() == "true":
        return None
    if chosen == "console":
        from opentelemetry.sdk.trace.export import ConsoleSpanExporter

        return ConsoleSpanExporter()
    if chosen != "otlp" or otlp("PROTOCOL") not in (None, "http/protobuf"):
        raise StartupError(
            "Worklore sends traces by OTLP over HTTP. Set OTEL_TRACES_EXPORTER to otlp, console "
            "or none, and OTEL_EXPORTER_OTLP_TRACES_PROTOCOL to http/protobuf."
        )
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter

    return OTLPSpanExporter()


def root_span(name: str, traceparent: bytes | None) -> AbstractContextManager[Span]:
    """A request's span, beneath its caller's. `tracestate` and baggage are text, and stay out."""
    if _tracer is None:
        return _UNTRACED
    carrier = {"traceparent": traceparent.decode("latin-1")} if traceparent else {}
    return _tracer.start_as_current_span(
        name,
        TraceContextTextMapPropagator().extract(carrier),
        SpanKind.SERVER,
        record_exception=False,
        set_status_on_exception=False,
    )


def inner_span(name: str, parent: Span | None = None) -> AbstractContextManager[Span]:
    """Only within a traced request: background polls would bury the traces that matter."""
    if _tracer is None or not (above := parent or trace.get_current_span()).is_recording():
        return _UNTRACED
    return _tracer.start_as_current_span(
        name,
        trace.set_span_in_context(above),
        record_exception=False,
        set_status_on_exception=False,
    )


def past_span(
    name: str, seconds: float, attributes: Mapping[str, str], failure: str | None
) -> None:
    """A call to another service, which has just ended."""
    if _tracer is None or not trace.get_current_span().is_recording():
        return
    start = time.time_ns() - int(seconds * 1e9)
    span = _tracer.start_span(name, kind=SpanKind.CLIENT, attributes=attributes, start_time=start)
    if failure:
        mark_failed(span, failure)
    span.end()


def mark_failed(span: Span, kind: str) -> None:
    span.set_attribute("error.type", kind)
    span.set_status(StatusCode.ERROR)


def current_trace_id() -> str | None:
    context = trace.get_current_span().get_span_context()
    return trace.format_trace_id(context.trace_id) if context.is_valid else None
