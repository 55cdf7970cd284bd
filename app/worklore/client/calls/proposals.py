"""The gate: proposing knowledge, and deciding."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Literal, Required, TypedDict, Unpack

from worklore.client.calls.knowledge import Audience, Kind, Knowledge, NewItem, Snippet
from worklore.client.methods import call, listing
from worklore.client.operations import Mutation, Pages, Plan, camel_keys, node, paged
from worklore.client.results import ActorRef, Page, Ref, Result, ScopeRef

ProposalState = Literal["OPEN", "APPROVED", "REJECTED", "STALE", "WITHDRAWN"]


class Proposal(Result, frozen=True):
    id: str
    kind: str
    state: str
    staleness: str | None
    awaits_operator: bool
    text: str | None
    knowledge_kind: str
    key: str | None
    scope: ScopeRef | None
    reason: str | None
    proposer: ActorRef | None
    decided_by: ActorRef | None
    result: Ref | None
    created_at: datetime


class Evidence(Result, frozen=True):
    count: int
    reviewers: int
    workspaces: int


class PolicyCheck(Result, frozen=True):
    rule: str
    required: int | None
    passed: bool


class Assessment(Result, frozen=True):
    supporting: Evidence
    contrary: Evidence
    duplicates: list[Snippet]
    conflicts: list[Snippet]
    new_scopes: list[ScopeRef]
    checks: list[PolicyCheck]


class Wording(Result, frozen=True):
    text: str


class AssessedProposal(Proposal, frozen=True):
    about: str
    actor: ActorRef | None
    replaces: Wording | None
    evaluation: Assessment | None


class InboxFilter(TypedDict, total=False):
    scope: str | None
    states: Sequence[ProposalState] | None
    mine: bool | None


class LearningDetails(TypedDict, total=False):
    key: str | None
    about: Audience
    actor: str | None
    workflow: str | None
    step: str | None
    reason: str | None


class PromotionDetails(TypedDict, total=False):
    text: str | None
    kind: Kind | None
    about: Audience | None
    key: str | None
    detach: bool | None
    reviews: Sequence[str] | None
    reason: str | None


class Decision(TypedDict, total=False):
    proposal: Required[str]
    approve: Required[bool]
    note: str | None
    text: str | None


GET = node("Proposal", AssessedProposal, "proposal")
INBOX = paged("inbox($page, filter: $filter) {...}", Page[Proposal], filter="ProposalFilter")
LEARN = Mutation("learningPropose.proposal", Proposal)
CHANGE = Mutation("changePropose.proposal", Proposal)
PROMOTE = Mutation("promotionPropose.proposal", Proposal)
OFFER = Mutation("knowledgePropose.items", list[Knowledge], repeatable=True)
DECIDE = Mutation("proposalDecide.proposal", Proposal)
DECIDE_ALL = Mutation("proposalDecideBatch.proposals", list[Proposal])
WITHDRAW = Mutation("proposalWithdraw.proposal", Proposal)


class ProposalCalls:
    @listing
    def inbox(self, **filter: Unpack[InboxFilter]) -> Pages[Proposal]:
        """One's own proposals and those one oversees, newest first. By default, the open ones."""
        return Pages(INBOX, {"filter": filter})

    @call
    def proposal(self, id: str) -> Plan[AssessedProposal]:
        """One proposal, with its evidence, its conflicts and what it would replace."""
        return GET(id=id)

    @call
    def propose_learning(
        self, text: str, *, scope: str, reviews: Sequence[str], **details: Unpack[LearningDetails]
    ) -> Plan[Proposal]:
        """Propose a pattern that reviews show."""
        return LEARN(text=text, scope=scope, reviews=reviews, **details)

    @call
    def propose_change(
        self, id: str, text: str, *, reviews: Sequence[str] = (), reason: str | None = None
    ) -> Plan[Proposal]:
        """Propose new text for an item, which is served as it is meanwhile."""
        return CHANGE(knowledge=id, text=text, reviews=reviews, reason=reason)

    @call
    def propose_promotion(
        self, id: str, to: str, **details: Unpack[PromotionDetails]
    ) -> Plan[Proposal]:
        """Propose a copy of an item for a wider scope."""
        return PROMOTE(knowledge=id, to=to, **details)

    @call
    def propose_all(
        self, items: Iterable[NewItem], *, reason: str | None = None
    ) -> Plan[list[Knowledge]]:
        """Put up to 1,000 items up for review. Each is PENDING, or ACTIVE if already there."""
        return OFFER(items=[camel_keys(item) for item in items], reason=reason)

    @call
    def decide(
        self, proposal: str, *, approve: bool, note: str | None = None, text: str | None = None
    ) -> Plan[Proposal]:
        """Approve or reject another's proposal. `text` replaces the proposed wording."""
        return DECIDE(proposal=proposal, approve=approve, note=note, text=text)

    @call
    def decide_all(self, decisions: Iterable[Decision]) -> Plan[list[Proposal]]:
        """Make up to 100 decisions: all of them, or none."""
        return DECIDE_ALL(decisions=list(decisions))

    @call
    def withdraw(self, proposal: str) -> Plan[Proposal]:
        """Take back an undecided proposal of one's own."""
        return WITHDRAW(proposal=proposal)
