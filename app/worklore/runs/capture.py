"""What is kept of the text in runs and reviews."""

from typing import TypeVar

from worklore.core.values import Value
from worklore.policy import Capture, Policy

V = TypeVar("V", bound=Value)

_CONTENT = {"input", "output", "failure", "arguments", "result", "detail", "correction"}
"""Fields that quote the work itself."""


def admit(policy: Policy, value: V) -> V:
    """A run, trace or review as it may be stored. No text of theirs reaches the graph otherwise."""
    if policy.capture is Capture.FULL:
        return value
    changes: dict[str, object] = {}
    for name, field in value:
        if name in _CONTENT and type(field) is str:  # a check's `result` is not text
            changes[name] = None
        elif name in ("tools", "checks"):
            changes[name] = tuple(admit(policy, part) for part in field)
    return value.model_copy(update=changes)
