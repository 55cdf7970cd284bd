"""The composed view."""

from collections.abc import Sequence
from datetime import datetime

import strawberry

from worklore import recall
from worklore.api.base import Mirror, given, mirrors
from worklore.api.context import Info
from worklore.api.filters import KnowledgeFilter
from worklore.api.knowledge import Knowledge
from worklore.api.scopes import Scope
from worklore.core.values import parse
from worklore.knowledge import Overlap, PrecedenceRule
from worklore.recall import OmissionReason
from worklore.recall.models import DEFAULT_BUDGET


@given
class Situation:
    scope: str | None
    """By path or id. An agent's default is its home."""
    agent: str | None
    """For a reviewer: see what this agent would, less its private items."""
    session: str | None
    """Add the caller's items that are bound to this session."""
    run_key: str | None
    """Add the caller's items that are bound to this run."""
    documents: list[str] | None
    """Add the items that are bound to these documents."""
    workflow: strawberry.ID | None
    """Add the items that are attached to this workflow, or to one that it descends from."""
    step: str | None
    """Add the items that are attached to the step of `workflow` with this key."""
    filter: KnowledgeFilter | None
    """Narrows the items after precedence. It never removes a guideline."""


@given
class RecallInput(Situation):
    """Where the caller stands, and what it is working on."""

    query: str | None
    """What to rank by. Without it, confidence, recency and nearness rank alone."""
    as_of: datetime | None
    """Knowledge as it stood then, under today's tree, permissions and policy."""
    budget: int = DEFAULT_BUDGET
    """The most o200k tokens that the items may take in `prompt`. If it is left out, an agent's
    `recallBudget` takes the place of the default."""
    limit: int = 20
    """The most items to serve, up to 1,000."""


@strawberry.type
class ScoreParts(Mirror[recall.ScoreParts]):
    """The parts of a score, which add up to it."""

    semantic: float
    """How much closer it is to the query in meaning than the average item in view."""
    keyword: float
    """How well it covers the query's terms, by BM25."""
    thread: float
    """What its neighbours in its thread lend it. An item outside one lends to itself."""
    speaker: float
    """For a turn of a thread that opens with a name from the query, as in `Ana: ...`."""
    date: float
    """For an item observed at or near a time that the query names, such as "last week"."""
    reranker: float
    """What the cross-encoder adds to the best few items, on a server that has one."""
    borrowed: float
    """What it gains from a more relevant item that it hides or prevails over."""
    confidence: float
    """Up to 0.01."""
    recency: float
    """Up to 0.01, for the newest item in view."""
    nearness: float
    """Up to 0.01, for the scope that the caller stands in."""
    pinned: float
    """100 if it is pinned."""


@strawberry.type
class Victory(Mirror[recall.Victory]):
    """Why one item is hidden."""

    overlap: Overlap
    """Why the two answer one question."""
    rule: PrecedenceRule
    """Why the hider comes first."""

    @strawberry.field
    def loser(self) -> Knowledge:
        """The hidden item."""
        return Knowledge.of(self.model.loser)

    @strawberry.field
    def hider(self) -> Knowledge:
        """The first item that hides it: the served one, or another that is hidden in turn."""
        return Knowledge.of(self.model.hider)


@strawberry.type
class Winner:
    victories_: strawberry.Private[Sequence[recall.Victory]]
    knowledge: Knowledge
    """The item."""

    @strawberry.field
    def overrides(self) -> list[Knowledge]:
        """The items that it hides here."""
        return [Knowledge.of(victory.loser) for victory in self.victories_]

    @strawberry.field
    def victories(self) -> list[Victory]:
        """Why it won over each of them."""
        return mirrors(self.victories_, Victory.of)


@strawberry.type
class ViewGuideline(Winner):
    """A guideline in a view, with what it hides."""


@strawberry.type
class ViewItem(Winner):
    """An item in a view."""

    served: strawberry.Private[recall.Served]
    score: float
    """Higher is better, and items come in its order. Compare it only within one view."""
    distance: int
    """The hops from where the caller stands up to the item's scope."""

    @strawberry.field
    def score_parts(self) -> ScoreParts:
        """What its score is made of."""
        return ScoreParts.of(self.served.explain())


@strawberry.type
class ViewConflict:
    """Two served items that may disagree. The prompt says which prevails."""

    prevailing: Knowledge
    """The nearer one, or in one place the later observed, or the reviewed one."""
    other: Knowledge
    """The one that gives way."""
    suspected: bool
    """True if only similarity suggests it: `conflictConfirm` settles that. False if an agent's
    unapproved memory has the key of a learning or a skill."""


@strawberry.type
class OmittedCount:
    """How many items were left out for one reason."""

    reason: OmissionReason
    """The reason."""
    count: int
    """How many."""


@strawberry.type
class NearMiss(Mirror[recall.Omission]):
    """An item that there was no room for."""

    score: float
    """Its score in this view."""
    reason: OmissionReason
    """What kept it out."""

    @strawberry.field
    def knowledge(self) -> Knowledge:
        """The item."""
        return Knowledge.of(self.model.item)


@strawberry.type
class ComposedView(Mirror[recall.Composition]):
    """What belongs in one context."""

    prompt: str
    """Guidelines, then items, ready to hand to a model. The guidelines are a stable prefix."""
    tokens: int
    """The tokens that the items take in `prompt`, which is never above the budget."""
    keywords_only: bool
    """The embedding endpoint did not answer, so the query was matched by its words alone."""

    @strawberry.field
    def path(self) -> list[Scope]:
        """The scopes from where the caller stands up to the platform."""
        return mirrors(self.model.path, Scope.of)

    @strawberry.field
    def guidelines(self) -> list[Knowledge]:
        """Every rule that applies, whole and outside the budget. The widest leads, and prevails."""
        return [Knowledge.of(rule) for rule, _ in self.model.guidelines]

    @strawberry.field
    def guideline_explanations(self) -> list[ViewGuideline]:
        """The same guidelines, each with the items that it hides."""
        return [
            ViewGuideline(knowledge=Knowledge.of(rule), victories_=victories)
            for rule, victories in self.model.guidelines
        ]

    @strawberry.field
    def items(self) -> list[ViewItem]:
        """The served items, best first."""
        return [
            ViewItem(
                knowledge=Knowledge.of(served.item),
                score=served.score,
                distance=served.distance,
                victories_=served.victories,
                served=served,
            )
            for served in self.model.items
        ]

    @strawberry.field
    def used(self) -> list[strawberry.ID]:
        """The `KnowledgeVersion` ids of all that was served."""
        return [strawberry.ID(version) for version in self.model.used]

    @strawberry.field
    def conflicts(self) -> list[ViewConflict]:
        """The pairs of served items that may disagree."""
        served = [Knowledge.of(one.item) for one in self.model.items]
        return [
            ViewConflict(prevailing=served[winner], other=served[loser], suspected=not certain)
            for winner, loser, certain in self.model.disputes
        ]

    @strawberry.field
    def omitted(self) -> list[OmittedCount]:
        """How many items apply here but were not served, for each reason that has any."""
        counts = self.model.omitted.items()
        return [OmittedCount(reason=reason, count=count) for reason, count in counts if count]

    @strawberry.field
    def near_misses(self) -> list[NearMiss]:
        """About ten of the best items that the budget or the limit left out."""
        return mirrors(self.model.near_misses, NearMiss.of)


@strawberry.type
class RecallQueries:
    @strawberry.field
    async def recall(self, info: Info, input: RecallInput) -> ComposedView:
        """Compose what the caller should know where it stands: its scope's knowledge and all that
        it inherits, with precedence resolved, ranked, and packed into a budget."""
        view = await info.context.recall(parse(recall.Request, input))
        info.context.known |= {scope.id: Scope.of(scope) for scope in view.path}
        return ComposedView.of(view)
