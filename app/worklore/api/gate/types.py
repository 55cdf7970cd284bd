"""Proposals, their evaluations and their decisions, as callers read them."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

import orjson
import strawberry
from strawberry.scalars import JSON

from worklore import gate, proposals, runs
from worklore.access import Audience
from worklore.api.base import Mirror, Node, link, links, mirrors, node
from worklore.api.context import Info
from worklore.api.lazy import ActorRef, KnowledgeRef, KnowledgeVersionRef, ScopeRef
from worklore.api.runs.types import Review
from worklore.api.workflows.shared import WorkflowRef
from worklore.knowledge import KnowledgeKind
from worklore.knowledge.models import Draft
from worklore.proposals import ProposalKind, ProposalState, Staleness


@strawberry.type
class Evidence:
    """Reviews on one side of a question. Only those that the caller may read are counted."""

    reviews: list[Review]
    """The reviews."""
    count: int
    """How many they are."""
    reviewers: int
    """How many distinct reviewers gave them."""
    workspaces: int
    """In how many distinct scopes their runs took place."""


def _evidence(ids_of: Callable[[proposals.Evaluation], Sequence[str]]) -> Any:
    async def resolve(root: Any, info: Info) -> Any:
        ids = ids_of(root.model)
        info.context.spend(len(ids))
        loaded = await asyncio.gather(*(info.context.load(runs.get_reviews, id) for id in ids))
        reviews = [review for review in loaded if review]
        tally = gate.Tally.of(reviews)
        return Evidence(
            reviews=mirrors(reviews, Review.of),
            count=tally.reviews,
            reviewers=tally.reviewers,
            workspaces=tally.workspaces,
        )

    return strawberry.field(resolver=resolve)


@strawberry.type
class PolicyCheck(Mirror[proposals.Check]):
    """One rule, as it applied to a proposal."""

    rule: str
    """The policy setting or, for the platform, `rewritten` or `noTenantNames`."""
    required: int | None
    """The number that the setting asked for then."""
    passed: bool
    """Whether the proposal met it."""


@strawberry.type
class ProposalEvaluation(Mirror[proposals.Evaluation]):
    """How a proposal stood at one time. Each caller is shown what it may read of that."""

    id: strawberry.ID
    """As `lineage` names it."""
    at: datetime
    """When it was recorded."""
    supporting: Evidence = _evidence(lambda evaluation: evaluation.supporting)
    """The reviews that speak for it."""
    contrary: Evidence = _evidence(lambda evaluation: evaluation.contrary)
    """The reviews that speak against it."""
    duplicates: list[KnowledgeRef] = links(lambda evaluation: evaluation.duplicates)
    """Items at or above the destination that say the same."""
    conflicts: list[KnowledgeRef] = links(lambda evaluation: evaluation.conflicts)
    """Items at or above the destination that share its key, or seem to disagree with it."""
    new_scopes: list[ScopeRef] = links(lambda evaluation: evaluation.new_scopes)
    """Where it would start to be recalled."""
    new_readers: list[ActorRef] = links(lambda evaluation: evaluation.new_readers)
    """Who could read it for the first time. Shown to the destination's admins and auditors."""

    @strawberry.field
    def checks(self) -> list[PolicyCheck]:
        """What the destination's policy asked for."""
        return mirrors(gate.CHECKS.validate_json(self.model.checks), PolicyCheck.of)


@strawberry.type
class Decision(Mirror[proposals.Decision]):
    """An approval or a rejection."""

    id: strawberry.ID
    """As `lineage` names it."""
    approve: bool
    """Whether it was an approval."""
    decider: ActorRef | None = link(lambda decision: decision.decider)
    """Who made it. Null for a deleted actor, and to a tenant for the operator."""
    acting_for: ActorRef | None = link(lambda decision: decision.decided_for)
    """The user that an agent made it for."""
    note: str | None
    """Why."""
    edited: bool
    """Whether the decider changed the text."""
    self_approved: bool
    """Whether the policy `selfApproval` let the decider approve their own proposal."""
    by_operator: bool
    """Whether it was the platform's."""
    at: datetime
    """When it was made."""


@strawberry.type
class ProposedDetails(Mirror[Draft]):
    """The rest of what approval would write, named as in `Knowledge`."""

    confidence: float
    """From 0 to 1."""
    pinned: bool
    """Whether recall would serve it first."""
    overrides: list[KnowledgeRef] = links(lambda draft: draft.overrides)
    """What it would hide, as far as the caller may read that."""
    source: str | None
    """Where it came from, in the writer's words."""
    thread: str | None
    """The conversation that it belongs to."""
    document: str | None
    """The document that it would be bound to."""
    observed_at: datetime | None
    """When it was said or seen."""
    valid_from: datetime | None
    """When it would start to apply."""
    valid_until: datetime | None
    """When it would stop applying."""
    expires_at: datetime | None
    """When it would stop being served."""

    @strawberry.field
    def metadata(self) -> JSON | None:
        """The writer's own data."""
        return JSON(orjson.loads(self.model.metadata)) if self.model.metadata else None


class _Line(NamedTuple):
    text: str
    sources: Sequence[str]


@strawberry.type
class SummaryCitation(Mirror[_Line]):
    """One sentence of a summary."""

    text: str
    """What it says."""
    sources: list[KnowledgeRef] = links(lambda line: line.sources)
    """The items that say so."""


def _drafted(name: str, default: object = None) -> Any:
    def resolve(root: Any) -> Any:
        return getattr(root.draft, name, default)

    return strawberry.field(resolver=resolve)


def _workflow(proposal: proposals.Proposal) -> str | None:
    draft = gate.draft_of(proposal)
    return draft.workflow if draft else None


@node("proposal", proposals.get_proposals)
class Proposal(Node, Mirror[proposals.Proposal]):
    """A request to write knowledge. Read by its proposer and by its destination's reviewers, and
    by the operator once a tenant has approved it for the platform."""

    kind: ProposalKind
    """What it asks for."""
    state: ProposalState
    """Where it stands."""
    staleness: Staleness | None
    """Why it is stale."""
    text: str | None
    """What the item would say. Null once something that it quotes is forgotten."""
    original_text: str | None
    """What was proposed, if a decider edited it."""
    reason: str | None
    """Why it was proposed."""
    scope: ScopeRef | None = link(lambda proposal: proposal.partition.scope)
    """The destination."""
    actor: ActorRef | None = link(lambda proposal: proposal.partition.actor)
    """The one user or agent that the item would be about."""
    key: str | None = _drafted("key")
    """The key that the item would have."""
    tags: list[str] = _drafted("tags", ())
    """The tags that the item would have."""
    workflow: WorkflowRef | None = link(_workflow)
    """The workflow that the item would be attached to."""
    step: str | None = _drafted("step")
    """The step that the item would be attached to."""
    source: KnowledgeVersionRef | None = link(lambda proposal: proposal.source_version)
    """The version that a promotion copies, if the caller may read it."""
    replaces: KnowledgeVersionRef | None = link(lambda proposal: proposal.replaced_version)
    """The version at the destination that approval would supersede."""
    folds: list[KnowledgeRef] = links(lambda proposal: proposal.folds)
    """The items that a summary would retire, as far as the caller may read them."""
    omitted_sentences: int | None = strawberry.field(resolver=lambda root: root.model.omitted)
    """How many distinct sentences a summary had no room for, or a model's had no support for."""
    proposer: ActorRef | None = link(lambda proposal: proposal.proposer)
    """Who made it."""
    proposed_for: ActorRef | None = link(lambda proposal: proposal.proposed_for)
    """The user that an agent made it for."""
    created_at: datetime
    """When it was made."""
    reviews: list[Review] = links(lambda proposal: proposal.reviews)
    """The reviews that it cites, as far as the caller may read them."""
    decided_by: ActorRef | None = link(lambda one: one.verdict and one.verdict.decider)
    """Who approved or rejected it in the end."""
    result: KnowledgeRef | None = link(lambda proposal: proposal.result)
    """The item that approval created or revised."""

    @cached_property
    def draft(self) -> Draft | None:
        return gate.draft_of(self.model)

    @strawberry.field
    def details(self) -> ProposedDetails | None:
        """The item's other fields. Null once its text is forgotten."""
        return ProposedDetails.of(self.draft) if self.draft else None

    @strawberry.field
    def citations(self) -> list[SummaryCitation]:
        """For a summary, each sentence as it was proposed, with its sources."""
        proposal = self.model
        lines = (proposal.original_text or proposal.text or "").splitlines()
        return [
            SummaryCitation.of(_Line(line, [proposal.folds[int(at)] for at in cited.split()]))
            for line, cited in zip(lines, proposal.citations, strict=False)
        ]

    @strawberry.field
    def knowledge_kind(self) -> KnowledgeKind:
        """What the item would be."""
        return KnowledgeKind(self.model.item_kind)

    @strawberry.field
    def about(self) -> Audience:
        """Whom the item would be about."""
        return self.model.partition.about

    @strawberry.field
    def awaits_operator(self) -> bool:
        """Whether its tenant has approved it for the platform, and the operator has yet to."""
        return self.model.desk != self.model.site.id and self.model.state is ProposalState.OPEN

    @strawberry.field
    def decisions(self) -> list[Decision]:
        """One at most or, for the platform, the tenant's and then the operator's."""
        return mirrors(self.model.decisions, Decision.of)

    @strawberry.field
    async def evaluation(self, info: Info) -> ProposalEvaluation | None:
        """The latest of `evaluations`."""
        found = await info.context.load(gate.evaluations, self.model.id, matcher(info))
        return ProposalEvaluation.of(found[-1]) if found else None

    @strawberry.field
    async def evaluations(self, info: Info) -> list[ProposalEvaluation]:
        """One from when it was made, then one from each approval. A write that waits is
        instead assessed as it stands now, until its approval records one."""
        found = await info.context.load(gate.evaluations, self.model.id, matcher(info))
        return mirrors(found or (), ProposalEvaluation.of)


def matcher(info: Info) -> gate.Matcher:
    services = info.context.services
    return gate.Matcher(services.graph, services.embedder, services.catalog)
