from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, Field, field_validator, model_validator

from worklore.access import Actor, Caller, Scope, WriteScope
from worklore.core import limits
from worklore.core.time import GivenInstant
from worklore.core.values import Input, Label, Ref, at_most, no_more_than
from worklore.knowledge import Binding, Filter, Item, KnowledgeStatus, Overlap, PrecedenceRule

Query = Annotated[
    str, at_most(limits.RECALL_QUERY_BYTES), AfterValidator(lambda query: query.strip())
]


class Situation(Input):
    """All that decides which items apply."""

    scope: Ref | None = None
    agent: Ref | None = None
    session: Label | None = None
    run_key: Label | None = None
    documents: Annotated[tuple[Label, ...], Field(max_length=limits.RECALL_DOCUMENTS)] = ()
    workflow: Ref | None = None
    step: Label | None = None
    filter: Filter | None = None

    @field_validator("filter")
    @classmethod
    def _only_active(cls, filter: Filter | None) -> Filter | None:
        if filter and set(filter.statuses) != {KnowledgeStatus.ACTIVE}:
            raise ValueError("asks for statuses that recall never serves; list the scope for those")
        return filter

    @property
    def bindings(self) -> frozenset[Binding]:
        named = [(WriteScope.SESSION, self.session), (WriteScope.RUN, self.run_key)]
        named += [(WriteScope.DOCUMENT, document) for document in self.documents]
        return frozenset(Binding(to, name) for to, name in named if name is not None)


class _Unsaid(int):
    """GraphQL fills in a default before we see the input. This type tells it from a choice."""


DEFAULT_BUDGET = _Unsaid(2000)


class Request(Situation):
    query: Query = ""
    as_of: GivenInstant | None = None
    budget: Annotated[int, Field(ge=0), no_more_than(limits.RECALL_BUDGET)] = DEFAULT_BUDGET
    limit: Annotated[int, Field(ge=0), no_more_than(limits.RECALL_ITEMS)] = 20

    @model_validator(mode="before")
    @classmethod
    def _drop_unsaid(cls, data: Any) -> Any:
        if isinstance(data, dict) and data.get("budget") is DEFAULT_BUDGET:
            return {name: value for name, value in data.items() if name != "budget"}
        return data

    def budget_for(self, viewer: Actor) -> int:
        said = "budget" in self.model_fields_set
        return self.budget if said or viewer.recall_budget is None else viewer.recall_budget


class OmissionReason(StrEnum):
    """Why an item that applies here was not served."""

    OVERRIDDEN = "OVERRIDDEN"
    """An item that precedes it hides it."""
    FILTER = "FILTER"
    """It does not match the request's filter."""
    BUDGET = "BUDGET"
    """It does not fit in what was left of the budget."""
    LIMIT = "LIMIT"
    """The limit was reached before its turn."""
    PINNED_SHARE = "PINNED_SHARE"
    """It is pinned, and pinned items had used their half of the budget or of the limit."""


class ScoreParts(NamedTuple):
    """They add up to the score."""

    semantic: float
    keyword: float
    thread: float
    speaker: float
    date: float
    reranker: float
    borrowed: float
    confidence: float
    recency: float
    nearness: float
    pinned: float


class Victory(NamedTuple):
    loser: Item
    hider: Item
    overlap: Overlap
    rule: PrecedenceRule


class Dispute(NamedTuple):
    """Two served items that may disagree, by their places in the view."""

    winner: int
    loser: int
    certain: bool
    """They answer one question, but an unapproved memory cannot hide what was reviewed."""


@dataclass(slots=True)
class Served:
    item: Item
    score: float
    distance: int
    victories: Sequence[Victory]
    explain: Callable[[], ScoreParts]


class Omission(NamedTuple):
    item: Item
    score: float
    reason: OmissionReason


@dataclass(slots=True)
class Composition:
    caller: Caller
    path: Sequence[Scope]
    prompt: str = ""
    tokens: int = 0
    guidelines: Sequence[tuple[Item, Sequence[Victory]]] = ()
    items: Sequence[Served] = ()
    disputes: Sequence[Dispute] = ()
    omitted: Mapping[OmissionReason, int] = field(default_factory=dict)
    near_misses: Sequence[Omission] = ()
    keywords_only: bool = False

    @property
    def used(self) -> list[str]:
        """The versions of all that was served."""
        items = [*(rule for rule, _ in self.guidelines), *(one.item for one in self.items)]
        return [item.version_id for item in items]
