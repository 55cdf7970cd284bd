"""Every setting, with its default and the way in which it tightens."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from worklore.core.time import Instant
from worklore.core.values import Input, Value
from worklore.policy.dlp import DlpActions, DlpPattern, Rules, rules_for
from worklore.policy.dlp.custom import PATTERNS
from worklore.policy.dlp.models import strictest


@dataclass(frozen=True)
class Tighter:
    """Combines an inherited value and a scope's own into the stricter of the two."""

    of: Callable[[Any, Any], Any]

    def loosens(self, inherited: Any, own: Any) -> bool:
        return bool(self.of(inherited, own) != self.of(own, own))

    def changed(self, before: Any, given: Any) -> Any:
        """What a scope's own value becomes when it is set again."""
        return given


class ByClass(Tighter):
    """Each class of data is a setting of its own: naming one leaves the others alone."""

    def loosens(self, inherited: DlpActions, own: DlpActions) -> bool:
        return dict(self.of(inherited, own)) != dict(self.changed(inherited, own))

    def changed(self, before: DlpActions, given: DlpActions) -> DlpActions:
        return before.model_copy(update=given.named())


class Added(Tighter):
    """A scope's own come on top of what it inherits, so nothing that it sets can loosen."""

    def loosens(self, inherited: Any, own: Any) -> bool:
        return False


def _stricter_actions(inherited: DlpActions, own: DlpActions) -> DlpActions:
    raised = {
        name: action
        for name, action in own.named().items()
        if strictest((action, getattr(inherited, name))) is not getattr(inherited, name)
    }
    return inherited.model_copy(update=raised)


def _named_once(patterns: tuple[DlpPattern, ...]) -> tuple[DlpPattern, ...]:
    if len({pattern.name for pattern in patterns}) < len(patterns):
        raise ValueError("holds two patterns of one name; rename one")
    return patterns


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
    dlp: Annotated[DlpActions, ByClass(_stricter_actions)] = DlpActions()
    dlp_patterns: Annotated[
        tuple[DlpPattern, ...],
        Field(max_length=PATTERNS),
        AfterValidator(_named_once),
        Added(lambda inherited, own: tuple(dict.fromkeys(inherited + own))),
    ] = ()

    @property
    def dlp_rules(self) -> Rules:
        return rules_for(self.dlp, self.dlp_patterns)


class PolicyVersion(Value):
    """What one scope set for itself, from one change to the next."""

    id: str
    scope: str
    number: int
    settings: str
    """JSON, holding only what the scope set."""
    author: str
    created_at: Instant
