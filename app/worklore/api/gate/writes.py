"""Making, deciding and withdrawing proposals."""

import strawberry

from worklore import gate
from worklore.access import Audience
from worklore.api.base import field_of, given, mirrors
from worklore.api.context import Info
from worklore.api.gate.types import Proposal, matcher
from worklore.api.knowledge import Knowledge
from worklore.api.knowledge_writes import KnowledgeInput
from worklore.core.values import parse
from worklore.knowledge import KnowledgeKind


@given
class LearningProposeInput:
    """A pattern drawn from reviewed runs."""

    scope: str
    """Where it would apply, by path or id."""
    text: str
    """What it would say."""
    reviews: list[strawberry.ID]
    """Up to 100 reviews that it is drawn from. Policy says how many it needs: by default one."""
    key: str | None
    """The question that it answers. If a learning there has this key, this would revise it."""
    about: Audience = Audience.ALL
    """Whom it would be about."""
    actor: str | None
    """The one agent that it would be about, or the caller's own user."""
    workflow: strawberry.ID | None
    """The workflow to attach it to."""
    step: str | None
    """The step of `workflow` to attach it to."""
    reason: str | None
    """Why, for whoever decides."""


@given
class ChangeProposeInput:
    """New text for an item."""

    knowledge: strawberry.ID
    """A learning, or any other shared item."""
    text: str
    """What it would say."""
    reviews: list[strawberry.ID] | None
    """Up to 100 reviews that call for it. A learning needs as many as a new one does."""
    reason: str | None
    """Why, for whoever decides."""


@given
class PromotionProposeInput:
    """An item to copy for a wider audience."""

    knowledge: strawberry.ID
    """The item. A private one is promoted only by its owner, and its copy is shared."""
    to: str
    """A scope above the item's, or its own if the copy is wider in another way."""
    text: str | None
    """What the copy would say, if not the same. The platform takes only a rewriting."""
    reason: str | None
    """Why, for whoever decides."""
    reviews: list[strawberry.ID] | None
    """Further evidence. The item's own reviews are cited anyway, if the caller may read them."""
    kind: KnowledgeKind | None
    """SKILL or GUIDELINE, to raise the copy's kind."""
    about: Audience | None
    """Whom the copy would be about, naming no actor. By default, as the item is."""
    key: str | None
    """The copy's key. By default the item's, except on the platform, where it has none."""
    detach: bool | None
    """Leave out the item's attachment to a workflow."""


@given
class KnowledgeProposeInput:
    """Items to put up for review: all of them, or none."""

    items: list[KnowledgeInput]
    """As for `remember`, and none private."""
    reason: str | None
    """Why, for whoever decides."""


@strawberry.type
class KnowledgeProposePayload:
    """The result of `knowledgePropose`."""

    items: list[Knowledge]
    """In the order of the input: PENDING with its `proposal`, or ACTIVE if it is there already."""


@given
class ProposalDecideInput:
    """A decision."""

    proposal: strawberry.ID
    """The proposal."""
    approve: bool
    """True to approve it, false to reject it."""
    note: str | None
    """Why."""
    text: str | None
    """The text to approve, in place of what was proposed."""


@given
class ProposalDecideBatchInput:
    """Decisions to make: all of them, or none."""

    decisions: list[ProposalDecideInput]
    """Up to 100."""


@given
class ProposalWithdrawInput:
    """A proposal to take back."""

    proposal: strawberry.ID
    """The proposal."""


@strawberry.type
class Proposed:
    proposal: Proposal
    """The proposal as it is now."""


@strawberry.type
class LearningProposePayload(Proposed):
    """The result of `learningPropose`."""


@strawberry.type
class ChangeProposePayload(Proposed):
    """The result of `changePropose`."""


@strawberry.type
class PromotionProposePayload(Proposed):
    """The result of `promotionPropose`."""


@strawberry.type
class ProposalDecidePayload(Proposed):
    """The result of `proposalDecide`."""


@strawberry.type
class ProposalWithdrawPayload(Proposed):
    """The result of `proposalWithdraw`."""


@strawberry.type
class ProposalDecideBatchPayload:
    """The result of `proposalDecideBatch`."""

    proposals: list[Proposal]
    """In the order of the input."""


@strawberry.type
class ProposalMutations:
    @strawberry.mutation
    async def learning_propose(
        self, info: Info, input: LearningProposeInput
    ) -> LearningProposePayload | None:
        """Propose a learning. Asking again for the same returns the proposal that is open."""
        new = parse(gate.NewLearning, input)
        made = await info.context.write(gate.propose_learning, matcher(info), new)
        return LearningProposePayload(proposal=Proposal.of(made))

    @strawberry.mutation
    async def change_propose(
        self, info: Info, input: ChangeProposeInput
    ) -> ChangeProposePayload | None:
        """Propose new text for an item, which is served as it is until that is approved."""
        new = parse(gate.NewChange, input)
        made = await info.context.write(gate.propose_change, matcher(info), new)
        return ChangeProposePayload(proposal=Proposal.of(made))

    @strawberry.mutation
    async def promotion_propose(
        self, info: Info, input: PromotionProposeInput
    ) -> PromotionProposePayload | None:
        """Propose a copy of an item for a wider scope. The copy does not follow later edits."""
        new = parse(gate.NewPromotion, input)
        made = await info.context.write(gate.propose_promotion, matcher(info), new)
        return PromotionProposePayload(proposal=Proposal.of(made))

    @strawberry.mutation
    async def knowledge_propose(
        self, info: Info, input: KnowledgeProposeInput
    ) -> KnowledgeProposePayload | None:
        """Propose items as they are given, even where the caller could write them directly. Needs
        WRITER at or beneath each one's scope. Asking again returns the proposals that are open."""
        offer = parse(gate.Offer, input)
        items = await info.context.write(gate.propose_items, matcher(info), offer)
        return KnowledgeProposePayload(items=mirrors(items, Knowledge.of))

    @strawberry.mutation
    async def proposal_decide(
        self, info: Info, input: ProposalDecideInput
    ) -> ProposalDecidePayload | None:
        """Approve or reject another's proposal. Needs REVIEWER at its destination, and ADMIN for a
        guideline or for the platform. Fails with CONFLICT if it is decided, or stale to approve."""
        decided = await info.context.write(gate.decide, matcher(info), parse(gate.Ruling, input))
        return ProposalDecidePayload(proposal=Proposal.of(decided))

    @strawberry.mutation
    async def proposal_decide_batch(
        self, info: Info, input: ProposalDecideBatchInput
    ) -> ProposalDecideBatchPayload | None:
        """Decide many proposals in one transaction."""
        batch = parse(gate.Rulings, input)
        decided = await info.context.write(gate.decide_all, matcher(info), batch)
        return ProposalDecideBatchPayload(proposals=mirrors(decided, Proposal.of))

    @strawberry.mutation
    async def proposal_withdraw(
        self, info: Info, input: ProposalWithdrawInput
    ) -> ProposalWithdrawPayload | None:
        """Take back an undecided proposal of one's own."""
        withdrawn = await info.context.write(gate.withdraw, field_of(input, "proposal"))
        return ProposalWithdrawPayload(proposal=Proposal.of(withdrawn))
