"""Policy: set by an organization, and tightened beneath it."""

from collections.abc import Sequence
from typing import Any, Literal, Required, TypedDict, Unpack

from worklore.client.calls.actors import AnyLevel
from worklore.client.methods import call
from worklore.client.operations import Mutation, Operation, Plan, camel
from worklore.client.results import Result, ScopeRef

DlpAction = Literal["ALLOW", "REDACT", "APPROVE", "BLOCK"]


class DlpActions(Result, frozen=True):
    credentials: str | None
    payment_cards: str | None
    national_ids: str | None
    bank_accounts: str | None
    emails: str | None
    phones: str | None


class DlpPattern(Result, frozen=True):
    name: str
    pattern: str
    action: str


class ApprovalRule(Result, frozen=True):
    levels: list[str] | None
    kinds: list[str] | None
    writers: list[str] | None


class DaysByKind(Result, frozen=True):
    memory: int | None
    learning: int | None
    skill: int | None
    guideline: int | None


class Settings(Result, frozen=True):
    capture: str | None
    run_retention_days: int | None
    self_approval: bool | None
    platform_contribution: bool | None
    learning_reviews: int | None
    learning_reviewers: int | None
    promotion_reviews: int | None
    promotion_reviewers: int | None
    promotion_workspaces: int | None
    dlp: DlpActions
    dlp_patterns: list[DlpPattern]
    approval_rules: list[ApprovalRule]
    record_user_knowledge: bool | None
    recall_user_knowledge: bool | None
    session_only: bool | None
    platform_guidance: bool | None
    retention_days: DaysByKind
    legal_hold: bool | None
    review_interval_days: DaysByKind
    consolidation_days: int | None


class DlpChanges(TypedDict, total=False):
    credentials: DlpAction
    payment_cards: DlpAction
    national_ids: DlpAction
    bank_accounts: DlpAction
    emails: DlpAction
    phones: DlpAction


class NewDlpPattern(TypedDict, total=False):
    name: Required[str]
    pattern: Required[str]
    action: DlpAction


class NewApprovalRule(TypedDict, total=False):
    levels: Sequence[AnyLevel]
    kinds: Sequence[Literal["MEMORY", "LEARNING", "SKILL", "GUIDELINE"]]
    writers: Sequence[Literal["USER", "AGENT"]]


class DayChanges(TypedDict, total=False):
    memory: int | None
    learning: int | None
    skill: int | None
    guideline: int | None


class Changes(TypedDict, total=False):
    capture: Literal["FULL", "METADATA", "OFF"]
    run_retention_days: int | None
    self_approval: bool
    platform_contribution: bool
    learning_reviews: int
    learning_reviewers: int
    promotion_reviews: int
    promotion_reviewers: int
    promotion_workspaces: int
    dlp: DlpChanges
    dlp_patterns: Sequence[NewDlpPattern]
    approval_rules: Sequence[NewApprovalRule]
    record_user_knowledge: bool
    recall_user_knowledge: bool
    session_only: bool
    platform_guidance: bool
    retention_days: DayChanges
    legal_hold: bool
    review_interval_days: DayChanges
    consolidation_days: int | None


class Source(Result, frozen=True):
    setting: str
    scope: ScopeRef | None
    """None for a default."""


class Policy(Result, frozen=True):
    scope: ScopeRef
    version: int
    settings: Settings
    sources: list[Source]


GET = Operation("query($scope: String!) { policy(scope: $scope) {...} }", Policy, "scope")
SET = Mutation("policySet.policy", Policy)


class PolicyCalls:
    @call
    def policy(self, scope: str) -> Plan[Policy]:
        """What is in force at a scope, and where each setting comes from."""
        return GET(scope=scope)

    @call
    def set_policy(
        self,
        scope: str,
        *,
        inherit: Sequence[str] = (),
        expected_version: int | None = None,
        **settings: Unpack[Changes],
    ) -> Plan[Policy]:
        """Make `settings` the scope's own, and give up those named in `inherit`."""
        return SET(
            scope=scope,
            settings=_camel_throughout(settings),
            inherit=[camel(name) for name in inherit],
            expected_version=expected_version,
        )


def _camel_throughout(value: Any) -> Any:
    if isinstance(value, dict):
        return {camel(name): _camel_throughout(part) for name, part in value.items()}
    return [_camel_throughout(part) for part in value] if isinstance(value, list | tuple) else value
