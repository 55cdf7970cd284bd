"""How an invocation can come back."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal


class Reason(StrEnum):
    """Why there is no output."""

    INVALID_INPUT = "INVALID_INPUT"
    """The input breaks the step's schema. No model was asked."""
    REJECTED = "REJECTED"
    """The judge refused every attempt."""
    NO_MODEL = "NO_MODEL"
    PROVIDER = "PROVIDER"
    TIMEOUT = "TIMEOUT"
    """The model did not answer in time."""
    WINDOW = "WINDOW"
    """The context, the input and an answer do not fit the model's window."""
    ERROR = "ERROR"
    """A check or a toolset raised an exception."""
    CANCELLED = "CANCELLED"
    TURNS = "TURNS"
    TOOL_CALLS = "TOOL_CALLS"
    TOKENS = "TOKENS"
    TIME = "TIME"


class Stopped(Exception):
    """The invocation cannot go on."""

    def __init__(self, reason: Reason, message: str | None = None) -> None:
        limit = f"reached its limit on {reason.lower().replace('_', ' ')}"
        what = "was cancelled" if reason is Reason.CANCELLED else limit
        super().__init__(message or f"The invocation {what}.")
        self.reason = reason


@dataclass(frozen=True)
class Finding:
    """What one check made of an output."""

    kind: Literal["SCHEMA", "GUIDELINE", "OTHER"]
    result: Literal["PASSED", "FAILED", "UNCHECKED"]
    name: str | None = None
    guideline: str | None = None
    detail: str | None = None


@dataclass(frozen=True)
class Succeeded:
    output: Any
    findings: Sequence[Finding]
    invocation: str
    run: str | None
    """None where the capture policy is OFF."""

    @property
    def unchecked(self) -> list[str]:
        """The ids of the guidelines that nothing checked."""
        return [f.guideline for f in self.findings if f.guideline and f.result == "UNCHECKED"]


@dataclass(frozen=True)
class Failed:
    """It has no `output`. The last attempt is in its run."""

    reason: Reason
    message: str
    findings: Sequence[Finding]
    invocation: str
    run: str | None


@dataclass(frozen=True)
class Waiting:
    """Paused for a person. Pass `invocation` to `resume`, in any process."""

    invocation: str
    approvals: Sequence[str]
    state: Any = None
    """Set only if policy forbade the server to keep it. It is JSON, and `resume` then needs it."""


Outcome = Succeeded | Failed | Waiting
