"""Writing, reading and removing items."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, Literal, Required, TypedDict, TypeVar, Unpack

from worklore.client.methods import call, listing
from worklore.client.operations import Mutation, Operation, Pages, Plan, camel_keys, node, paged
from worklore.client.results import ActorRef, Page, Ref, Result, ScopeRef

T = TypeVar("T")

Kind = Literal["MEMORY", "LEARNING", "SKILL", "GUIDELINE"]
Status = Literal["ACTIVE", "PENDING", "REJECTED", "RETIRED", "EXPIRED"]
Audience = Literal["ALL", "USER", "AGENT"]


class Snippet(Result, frozen=True):
    """What a view says of an item. `get` has the rest."""

    id: str
    kind: str
    text: str
    key: str | None
    scope: ScopeRef
    source: str | None


class Knowledge(Snippet, frozen=True):
    status: str
    version: int
    about: str
    actor: ActorRef | None
    author: ActorRef | None
    private: bool
    pinned: bool
    confidence: float
    tags: list[str]
    metadata: Any
    session: str | None
    run_key: str | None
    document: str | None
    thread: str | None
    workflow: Ref | None
    step: str | None
    retired_reason: str | None
    created_at: datetime
    updated_at: datetime
    observed_at: datetime | None
    valid_from: datetime | None
    valid_until: datetime | None
    expires_at: datetime | None


class Version(Result, frozen=True):
    id: str
    number: int
    text: str
    tags: list[str]
    metadata: Any
    author: ActorRef | None
    created_at: datetime


class Settlement(Result, frozen=True):
    winner: Knowledge
    loser: Knowledge


class Content(TypedDict, total=False):
    confidence: float | None
    pinned: bool | None
    tags: Sequence[str] | None
    metadata: Any
    source: str | None
    overrides: Sequence[str] | None
    observed_at: datetime | None
    valid_from: datetime | None
    valid_until: datetime | None
    expires_at: datetime | None


class Details(Content, total=False):
    scope: str | None
    kind: Kind
    about: Audience | None
    actor: str | None
    key: str | None
    session: str | None
    run_key: str | None
    document: str | None
    thread: str | None
    workflow: str | None
    step: str | None


class NewItem(Details, total=False):
    text: Required[str]


class Period(TypedDict, total=False):
    since: datetime
    before: datetime


class MetadataTest(TypedDict, total=False):
    path: Required[Sequence[str]]
    equals: Any
    gt: float | str
    gte: float | str
    lt: float | str
    lte: float | str


class Filter(TypedDict, total=False):
    kinds: Sequence[Kind] | None
    statuses: Sequence[Status] | None
    about: Sequence[Audience] | None
    key: str | None
    thread: str | None
    tags: Sequence[str] | None
    words: str | None
    metadata: Sequence[MetadataTest] | None
    created: Period | None
    updated: Period | None
    observed: Period | None


def listing_items(page: type[Page[T]]) -> Operation[Page[T]]:
    chain = "scope(path: $scope) { knowledge($page, filter: $filter, asOf: $asOf) {...} }"
    return paged(chain, page, "scope", scope="String!", filter="KnowledgeFilter", asOf="DateTime")


GET = node("Knowledge", Knowledge, "item")
LIST = listing_items(Page[Knowledge])
HISTORY = paged(
    "node(id: $id) { ... on Knowledge { versions($page) {...} } }", Page[Version], "item", id="ID!"
)
# A write equal to a live item returns that item.
REMEMBER = Mutation("remember.items", list[Knowledge], repeatable=True)
REVISE = Mutation("revise.knowledge", Knowledge)
RETIRE = Mutation("retire.knowledge", Knowledge)
RESTORE = Mutation("restore.knowledge", Knowledge)
FORGET = Mutation("forget.count", int)
CONFIRM = Mutation("conflictConfirm", Settlement)


class KnowledgeCalls:
    @call
    def remember(self, text: str, **details: Unpack[Details]) -> Plan[Knowledge]:
        """Store one item. Writing a `key` again in one place revises that item."""
        (item,) = yield from REMEMBER(items=[camel_keys({"text": text, **details})])
        return item

    @call
    def remember_all(self, items: Iterable[NewItem]) -> Plan[list[Knowledge]]:
        """Store up to 1,000 items: all of them, or none."""
        return REMEMBER(items=[camel_keys(item) for item in items])

    @call
    def get(self, id: str) -> Plan[Knowledge]:
        """One item, whatever its status."""
        return GET(id=id)

    @listing
    def knowledge(
        self, scope: str, *, as_of: datetime | None = None, **filter: Unpack[Filter]
    ) -> Pages[Knowledge]:
        """A scope's own items, newest first and before precedence."""
        return Pages(LIST, {"scope": scope, "filter": filter, "asOf": as_of})

    @listing
    def history(self, id: str) -> Pages[Version]:
        """An item's versions, newest first."""
        return Pages(HISTORY, {"id": id})

    @call
    def revise(
        self,
        id: str,
        text: str | None = None,
        *,
        expected_version: int | None = None,
        **changes: Unpack[Content],
    ) -> Plan[Knowledge]:
        """Append a version. What is left out stays, and None clears a time, source or metadata."""
        return REVISE(id=id, text=text, expected_version=expected_version, **changes)

    @call
    def retire(self, id: str, reason: str | None = None) -> Plan[Knowledge]:
        """Take an item out of recall, reversibly."""
        return RETIRE(id=id, reason=reason)

    @call
    def restore(self, id: str) -> Plan[Knowledge]:
        """Undo `retire`."""
        return RESTORE(id=id)

    @call
    def forget(self, *ids: str) -> Plan[int]:
        """Destroy up to 1,000 items for good, with their history. Returns how many."""
        return FORGET(ids=ids)

    @call
    def confirm_conflict(self, *, winner: str, loser: str) -> Plan[Settlement]:
        """Settle a suspected conflict, so that the loser is no longer served beside the winner."""
        return CONFIRM(winner=winner, loser=loser)
