"""Policy."""

from datetime import datetime
from typing import Annotated

import orjson
import strawberry
from pydantic.alias_generators import to_camel
from strawberry.scalars import JSON

from worklore import policy
from worklore.access import ScopeLevel
from worklore.api.base import Connection, Mirror, connect, given, link, mirrors, paging
from worklore.api.context import Info
from worklore.api.lazy import ActorRef, ScopeRef
from worklore.core.paging import newest_first
from worklore.core.values import parse
from worklore.policy import Capture, KnowledgeKind, Writer, dlp, opting
from worklore.policy.dlp import DlpAction


@strawberry.type
class ActionByClass:
    credentials: DlpAction | None
    """API keys, tokens, private keys and passwords. By default BLOCK."""
    payment_cards: DlpAction | None
    """Payment card numbers. By default BLOCK."""
    national_ids: DlpAction | None
    """Social security numbers and their like. By default BLOCK."""
    bank_accounts: DlpAction | None
    """IBANs, and routing and account numbers. By default ALLOW."""
    emails: DlpAction | None
    """Email addresses. By default ALLOW."""
    phones: DlpAction | None
    """Phone numbers. By default ALLOW."""


@strawberry.type
class DlpActions(ActionByClass, Mirror[dlp.DlpActions]):
    """What happens to a write that holds each class of sensitive data."""


@given
class DlpActionsInput(ActionByClass):
    """Actions for some classes of sensitive data. A class that is left out stays as it is."""


@strawberry.type
class NamedPattern:
    name: str
    """Shown in refusals and redaction markers: up to 64 letters, digits or `_ . % + @ -`."""
    pattern: str
    """A regular expression in RE2 syntax, of up to 1,000 bytes. Whoever sees the scope sees it."""


@strawberry.type
class DlpPattern(NamedPattern, Mirror[dlp.DlpPattern]):
    """An organization's own kind of sensitive data."""

    action: DlpAction
    """What happens to a write that matches."""


@given
class DlpPatternInput(NamedPattern):
    """A kind of sensitive data to look for."""

    action: DlpAction | None
    """What happens to a write that matches. By default BLOCK."""


@strawberry.type
class Conditions:
    levels: list[ScopeLevel] | None
    """The levels of the scopes written to. By default all of an organization's."""
    kinds: list[KnowledgeKind] | None
    """The kinds of item. By default all."""
    writers: list[Writer] | None
    """Whose writes. By default everybody's."""


@strawberry.type
class ApprovalRule(Conditions, Mirror[policy.ApprovalRule]):
    """A shared write that meets all three conditions waits for a reviewer."""


@given
class ApprovalRuleInput(Conditions):
    """Which shared writes wait for a reviewer."""


@strawberry.type
class ByKind:
    memory: int | None
    """For memories."""
    learning: int | None
    """For learnings."""
    skill: int | None
    """For skills."""
    guideline: int | None
    """For guidelines."""


@strawberry.type
class DaysByKind(ByKind, Mirror[policy.DaysByKind]):
    """A number of days for each kind of item. Null is no limit."""


@given
class DaysByKindInput(ByKind):
    """From 1 to 36,500 days, or null for no limit. A kind that is left out stays as it is."""


@strawberry.type
class Settings:
    capture: Capture | None
    """How much of a run is recorded. By default FULL."""
    run_retention_days: int | None
    """How long a run is kept. By default, and when null, for good."""
    learning_reviews: int | None
    """The supporting reviews that a learning needs. By default, and at least, 1."""
    learning_reviewers: int | None
    """The distinct reviewers that a learning needs. By default, and at least, 1."""
    promotion_reviews: int | None
    """The supporting reviews that a promotion to this scope needs. By default none."""
    promotion_reviewers: int | None
    """The distinct reviewers that a promotion to this scope needs. By default none."""
    promotion_workspaces: int | None
    """The distinct workspaces that a promotion's reviews must come from. By default none."""
    self_approval: bool | None
    """Whether a person may decide their own proposal. By default no."""
    platform_contribution: bool | None
    """Whether knowledge may be proposed to the platform. By default no."""
    record_user_knowledge: bool | None
    """Whether items about one user are stored, and runs for one in full. By default yes."""
    recall_user_knowledge: bool | None
    """Whether items about one user are recalled. By default yes."""
    session_only: bool | None
    """Whether nothing from a session may outlive it. By default no."""
    platform_guidance: bool | None
    """Whether the platform's knowledge is recalled. By default yes."""
    legal_hold: bool | None
    """Whether forgetting, erasure and retention are suspended. By default no."""
    consolidation_days: int | None
    """How often near-duplicates are retired. By default, and when null, only on demand."""


@strawberry.type
class PolicySettings(Settings, Mirror[policy.Policy]):
    """The settings in force at a scope."""

    @strawberry.field
    def dlp(self) -> DlpActions:
        """What happens to a write that holds sensitive data."""
        return DlpActions.of(self.model.dlp)

    @strawberry.field
    def dlp_patterns(self) -> list[DlpPattern]:
        """The custom patterns of this scope and those above it, the widest first."""
        return mirrors(self.model.dlp_patterns, DlpPattern.of)

    @strawberry.field
    def approval_rules(self) -> list[ApprovalRule]:
        """Which writes wait. By default an agent's, at a department or the organization."""
        return mirrors(self.model.approval_rules, ApprovalRule.of)

    @strawberry.field
    def retention_days(self) -> DaysByKind:
        """How long after its last revision an item is destroyed. By default never."""
        return DaysByKind.of(self.model.retention_days)

    @strawberry.field
    def review_interval_days(self) -> DaysByKind:
        """How often an item is due for review. By default 30 for memories, and else 90."""
        return DaysByKind.of(self.model.review_interval_days)


@given
class PolicySettingsInput(Settings):
    """Settings for a scope to make its own. What is left out stays as it is."""

    dlp: DlpActionsInput | None
    """What happens to a write that holds sensitive data."""
    dlp_patterns: list[DlpPatternInput] | None
    """Up to 32 patterns, which replace this scope's own and add to those that it inherits."""
    approval_rules: list[ApprovalRuleInput] | None
    """Up to 32 rules. An organization's replace the default, and others add to those above."""
    retention_days: DaysByKindInput | None
    """How long after its last revision an item is destroyed."""
    review_interval_days: DaysByKindInput | None
    """How often an item is due for review."""


@strawberry.type
class PolicySource(Mirror[tuple[str, str | None]]):
    """Where one setting's value comes from."""

    scope: ScopeRef | None = link(lambda source: source[1])
    """The scope that decided it. Null if it is at its default."""

    @strawberry.field
    def setting(self) -> str:
        """Its name, as in `PolicySettings`."""
        return to_camel(self.model[0])


@strawberry.type
class PolicyVersion(Mirror[policy.PolicyVersion]):
    """What a scope set for itself, from one change to the next."""

    number: int
    """Counts from 1."""
    created_at: datetime
    """When it took effect."""
    author: ActorRef | None = link(lambda version: version.author)
    """Who set it."""

    @strawberry.field
    def settings(self) -> JSON:
        """The scope's own settings, by name."""
        return JSON(orjson.loads(self.model.settings))


@strawberry.type
class Policy(Mirror[policy.ScopePolicy]):
    """The rules at one scope: its organization's, as tightened on the way down."""

    scope: ScopeRef = link(lambda found: found.scope.id)
    """The scope."""

    @strawberry.field
    def version(self) -> int:
        """How often this scope's own settings have changed."""
        return self.model.scope.policy_version

    @strawberry.field
    def settings(self) -> PolicySettings:
        """What is in force here."""
        return PolicySettings.of(self.model.in_force.policy)

    @strawberry.field
    def sources(self) -> list[PolicySource]:
        """Where each setting comes from."""
        sources = self.model.in_force.sources
        return [PolicySource.of((name, sources.get(name))) for name in policy.Policy.model_fields]

    @strawberry.field
    async def history(
        self, info: Info, first: int = 20, after: str | None = None
    ) -> Connection[PolicyVersion]:
        """This scope's own changes, newest first, for its admins and auditors."""
        versions = await info.context.load(policy.histories, self.model.scope.id)
        return connect(newest_first(versions or [], paging(first, after)), PolicyVersion.of)


@given
class PolicySetInput:
    """A change to one scope's policy."""

    scope: str
    """An organization, which may set anything, or a scope beneath it, which may only tighten."""
    settings: PolicySettingsInput | None
    """The settings to make its own."""
    inherit: list[str] | None
    """The names of settings to give up, so that they are inherited again."""
    expected_version: int | None
    """Fail with CONFLICT unless the scope's policy is at this version."""


@strawberry.type
class PolicySetPayload:
    """The result of `policySet`."""

    policy: Policy
    """The policy at that scope now."""


@given
class OptOutSetInput:
    """The choice of the calling user, or of the user that the calling agent acts for."""

    opted_out: bool
    """True to have nothing recorded or recalled about them, and false to undo that."""


@strawberry.type
class OptOutSetPayload:
    """The result of `optOutSet`."""

    opted_out: bool
    """Their choice now."""


@strawberry.type
class PolicyQueries:
    @strawberry.field
    async def policy(
        self,
        info: Info,
        scope: Annotated[str, strawberry.argument(description="The scope, by path or id.")],
    ) -> Policy | None:
        """The policy in force at a scope, or null if the caller may not see that scope."""
        found = await info.context.load(policy.policies, scope)
        return Policy.of(found) if found else None


@strawberry.type
class PolicyMutations:
    @strawberry.mutation
    async def opt_out_set(self, info: Info, input: OptOutSetInput) -> OptOutSetPayload | None:
        """Opt a user out, or back in, in every environment. Needs a production key."""
        chosen = await info.context.write(opting.set_opt_out, parse(opting.Choice, input))
        return OptOutSetPayload(opted_out=chosen)

    @strawberry.mutation
    async def policy_set(self, info: Info, input: PolicySetInput) -> PolicySetPayload | None:
        """Change a scope's policy, from the next request on. Needs ADMIN there."""
        found = await info.context.write(policy.set_policy, parse(policy.PolicyChange, input))
        return PolicySetPayload(policy=Policy.of(found))
