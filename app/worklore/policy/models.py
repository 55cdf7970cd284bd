"""Every setting, with its default and the way in which it tightens."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any

from pydantic import Field

from worklore.core.time import Instant
from worklore.core.values import Input, Value


@dataclass(frozen=True)
class Tighter:
    """Combines an inherited value and a scope's own into the stricter of the two."""

    of: Callable[[Any, Any], Any]


def shortest(a: int | None, b: int | None) -> int | None:
    """None is forever."""
    return min((days for days in (a, b) if days is not None), default=None)


class Capture(StrEnum):
    """How much of a run is recorded."""

    FULL = "FULL"
    """Everything."""
    METADATA = "METADATA"
    """Ids, checks, timings and tokens, but no input, output or other text."""
    OFF = "OFF"
    """Nothing."""


Allowance = Annotated[bool, Tighter(min)]
"""Stricter when false."""
Days = Annotated[Annotated[int, Field(ge=1, le=36_500)] | None, Tighter(shortest)]
Evidence = Annotated[int, Field(ge=0, le=100), Tighter(max)]


class Policy(Input):
    """The settings in force at one scope."""

    capture: Annotated[Capture, Tighter(lambda *both: max(both, key=list(Capture).index))] = (
        Capture.FULL
    )
    run_retention_days: Days = None
    learning_reviews: Annotated[Evidence, Field(ge=1)] = 1
    learning_reviewers: Annotated[Evidence, Field(ge=1)] = 1
    promotion_reviews: Evidence = 0
    promotion_reviewers: Evidence = 0
    promotion_workspaces: Evidence = 0
    self_approval: Allowance = False
    platform_contribution: Allowance = False


class PolicyVersion(Value):
    """What one scope set for itself, from one change to the next."""

    id: str
    scope: str
    number: int
    settings: str
    """JSON, holding only what the scope set."""
    author: str
    created_at: Instant
