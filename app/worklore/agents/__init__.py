"""The invocation loop, on pydantic-ai. It runs where the tools and the model's key are."""

try:
    import pydantic_ai  # noqa: F401
except ImportError as missing:
    raise ImportError("This needs the agents extra: pip install 'worklore[agents]'") from missing

from worklore.agents.judge import Check
from worklore.agents.outcomes import Failed, Finding, Outcome, Reason, Stopped, Succeeded, Waiting
from worklore.agents.plugging import Session, session
from worklore.agents.runner import Runner
from worklore.agents.tools import Scratch

__all__ = [
    "Check",
    "Failed",
    "Finding",
    "Outcome",
    "Reason",
    "Runner",
    "Scratch",
    "Session",
    "Stopped",
    "Succeeded",
    "Waiting",
    "session",
]
