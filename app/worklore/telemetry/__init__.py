"""Logs, metrics and traces. None of them holds a key or a tenant's text."""

from worklore.telemetry.calls import Call, current_call
from worklore.telemetry.logs import configure_logs, log_fault
from worklore.telemetry.metrics import exposition, metrics_of_children
from worklore.telemetry.observing import embedding, operation, statement
from worklore.telemetry.traces import exporting_traces

__all__ = [
    "Call",
    "configure_logs",
    "current_call",
    "embedding",
    "exporting_traces",
    "exposition",
    "log_fault",
    "metrics_of_children",
    "operation",
    "statement",
]
