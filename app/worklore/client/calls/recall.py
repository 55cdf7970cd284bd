"""The composed view, at three levels of detail."""

from collections.abc import Sequence
from datetime import datetime
from typing import TypedDict, TypeVar, Unpack

from worklore.client.calls.knowledge import Filter, Snippet
from worklore.client.methods import call
from worklore.client.operations import Operation, Plan, camel_keys
from worklore.client.results import Result, ScopeRef

T = TypeVar("T")


class Prompt(Result, frozen=True):
    prompt: str


class ViewItem(Result, frozen=True):
    knowledge: Snippet
    score: float
    distance: int


class View(Prompt, frozen=True):
    tokens: int
    guidelines: list[Snippet]
    items: list[ViewItem]
    used: list[str]
    """The ids of the versions that were served, to record a run with."""
    keywords_only: bool
    """The embedding endpoint did not answer, so the query was matched by its words alone."""

    def __str__(self) -> str:
        return self.prompt


class Victory(Result, frozen=True):
    loser: Snippet
    overlap: str
    rule: str


class ScoreParts(Result, frozen=True):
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


class ExplainedItem(ViewItem, frozen=True):
    score_parts: ScoreParts
    victories: list[Victory]


class ExplainedGuideline(Result, frozen=True):
    knowledge: Snippet
    victories: list[Victory]


class Disagreement(Result, frozen=True):
    prevailing: Snippet
    other: Snippet
    suspected: bool


class NearMiss(Result, frozen=True):
    knowledge: Snippet
    reason: str
    score: float


class Omitted(Result, frozen=True):
    reason: str
    count: int


class Explanation(Prompt, frozen=True):
    tokens: int
    path: list[ScopeRef]
    guideline_explanations: list[ExplainedGuideline]
    items: list[ExplainedItem]
    conflicts: list[Disagreement]
    near_misses: list[NearMiss]
    omitted: list[Omitted]


class Situation(TypedDict, total=False):
    scope: str | None
    agent: str | None
    session: str | None
    run_key: str | None
    documents: Sequence[str] | None
    workflow: str | None
    step: str | None
    filter: Filter | None


class Standpoint(Situation, total=False):
    as_of: datetime | None
    budget: int
    limit: int


def recalling(view: type[T]) -> Operation[T]:
    return Operation("query($input: RecallInput!) { recall(input: $input) {...} }", view)


RECALL = recalling(View)
PROMPT = recalling(Prompt)
EXPLAIN = recalling(Explanation)


class RecallCalls:
    @call
    def recall(self, query: str | None = None, **where: Unpack[Standpoint]) -> Plan[View]:
        """What the caller should know where it stands, ranked by `query` and packed to a budget."""
        return RECALL(input=camel_keys({"query": query, **where}))

    @call
    def prompt(self, query: str | None = None, **where: Unpack[Standpoint]) -> Plan[str]:
        """Only the text of `recall`, which is quicker."""
        return (yield from PROMPT(input=camel_keys({"query": query, **where}))).prompt

    @call
    def explain(self, query: str | None = None, **where: Unpack[Standpoint]) -> Plan[Explanation]:
        """`recall`, with why each item was served, what it hides and what was left out."""
        return EXPLAIN(input=camel_keys({"query": query, **where}))
