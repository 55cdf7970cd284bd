"""LangGraph's store operations, in terms of Worklore's."""

import asyncio
import heapq
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice, takewhile

from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    validate_op_namespace,
)

from worklore.client import LimitExceeded, NotFound, Worklore, results
from worklore.client.calls.knowledge import Filter, NewItem, listing_items
from worklore.client.calls.recall import recalling
from worklore.client.operations import Mutation, Pages, camel_keys
from worklore.integrations.langgraph.items import TAG, Stored, key_of, new_item, server_tests
from worklore.integrations.langgraph.matching import matches, satisfies
from worklore.integrations.langgraph.routes import Namespace, Place, Routes

_MOST_RANKED = 1_000
_NO_BUDGET = 10_000_000
_BATCH = 500


class _Hit(results.Result, frozen=True):
    knowledge: Stored
    score: float


class _Hits(results.Result, frozen=True):
    items: list[_Hit]


class _Put(results.Result, frozen=True):
    status: str


class AwaitingApproval(UserWarning):
    """A put was accepted, but is not served until a reviewer approves it."""


_LIST = listing_items(results.Page[Stored])
_RANK = recalling(_Hits)
_PUT = Mutation("remember.items", list[_Put], repeatable=True)


class WorkloreStore(BaseStore):
    """Long-term memory for a graph.

    `scopes` maps namespace prefixes to scopes, and one scope alone stands for `{(): scope}`.
    Under a prefix that holds the label `"{user}"`, items are private to the user that the namespace
    names there. `fields` are the paths whose text is searched, and by default all of a value is.
    """

    supports_ttl = True

    def __init__(
        self,
        scopes: str | Mapping[Namespace, str],
        *,
        client: Worklore | None = None,
        fields: Sequence[str] | None = None,
    ) -> None:
        self._routes = Routes({(): scopes} if isinstance(scopes, str) else scopes)
        self._client = client or Worklore()
        self._fields = fields
        self._path = cache(lambda scope: self._client.scope(scope).path)

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """Reads see the store as it was before the batch, as they do in LangGraph's own stores."""
        answers: list[Result] = []
        puts: dict[tuple[Namespace, str], PutOp] = {}
        for op in ops:
            validate_op_namespace(op)
            if isinstance(op, PutOp):
                puts[tuple(op.namespace), op.key] = op
                answers.append(None)
            elif isinstance(op, GetOp):
                answers.append(self._get(op))
            elif isinstance(op, SearchOp):
                answers.append(self._search(op))
            else:
                answers.append(self._namespaces(op))
        self._write(puts.values())
        return answers

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def _get(self, op: GetOp) -> Item | None:
        place = self._routes.find(op.namespace)
        found = self._stored(place, Filter(key=key_of(op.namespace, op.key))) if place else ()
        if not (stored := max(found, key=lambda stored: stored.updated_at, default=None)):
            return None
        item = stored.item()
        return Item(**{name: getattr(item, name) for name in Item.__slots__})

    def _write(self, puts: Iterable[PutOp]) -> None:
        new: dict[Place, list[NewItem]] = defaultdict(list)
        gone: list[tuple[Place, str]] = []
        for put in puts:
            if put.value is not None:
                place = self._routes.place(put.namespace)
                new[place].append(new_item(put, place.scope, self._fields))
            elif found := self._routes.find(put.namespace):
                gone.append((found, key_of(put.namespace, put.key)))
        waiting: set[str] = set()
        for place, items in new.items():
            for start in range(0, len(items), _BATCH):
                batch = [camel_keys(item) for item in items[start : start + _BATCH]]
                if any(put.status == "PENDING" for put in self._at(place).run(_PUT(items=batch))):
                    waiting.add(place.scope)
        for place, key in gone:
            every = Filter(key=key, statuses=["ACTIVE", "EXPIRED", "RETIRED"])
            if ids := [stored.id for stored in self._stored(place, every)]:
                with suppress(NotFound):  # somebody else was quicker
                    self._at(place).forget(*ids)
        if waiting:  # last, so that the batch is whole even if warnings are raised as errors
            where = ", ".join(sorted(waiting))
            message = f"A put in {where} is not served until a reviewer approves it."
            warnings.warn(message, AwaitingApproval, stacklevel=1)

    def _search(self, op: SearchOp) -> list[SearchItem]:
        prefix, end = tuple(op.namespace_prefix), op.offset + op.limit
        narrowed = Filter(tags=[TAG], metadata=server_tests(prefix, op.filter))
        places = self._routes.beneath(prefix)
        found: Iterable[SearchItem]
        if op.query and op.query.strip():
            ranked = [item for place in places for item in self._ranked(place, op, narrowed, end)]
            found = sorted(ranked, key=lambda item: (item.score is None, -(item.score or 0)))
        else:
            lists = (self._stored(place, narrowed) for place in places)
            newest = heapq.merge(*lists, key=lambda stored: stored.id, reverse=True)
            found = (item for item in map(Stored.item, newest) if matches(item.value, op.filter))
        return list(islice(found, op.offset, end))

    def _ranked(
        self, place: Place, op: SearchOp, narrowed: Filter, wanted: int
    ) -> list[SearchItem]:
        if wanted > _MOST_RANKED:
            raise LimitExceeded(
                f"With a query, offset and limit add up to {_MOST_RANKED:,} at most."
            )
        input = {"scope": place.scope, "query": op.query, "filter": narrowed, "budget": _NO_BUDGET}
        limit = max(wanted, 1)
        while True:
            hits = self._at(place).run(_RANK(input=input | {"limit": limit})).items
            ours = (h.knowledge.item(h.score) for h in hits if self._belongs(h.knowledge, place))
            items = [item for item in ours if matches(item.value, op.filter)]
            scored = sum(item.score is not None for item in items)
            if scored >= wanted or len(hits) < limit or limit == _MOST_RANKED:
                return items
            limit = min(limit * 8, _MOST_RANKED)

    def _namespaces(self, op: ListNamespacesOp) -> list[Namespace]:
        conditions = op.match_conditions or ()
        begun = next((c.path for c in conditions if c.match_type == "prefix"), ())
        prefix = tuple(takewhile(lambda label: label != "*", begun))
        narrowed = Filter(tags=[TAG], metadata=server_tests(prefix, None))
        found = {
            stored.namespace[: op.max_depth]
            for place in self._routes.beneath(prefix)
            for stored in self._stored(place, narrowed)
            if all(satisfies(stored.namespace, condition) for condition in conditions)
        }
        return sorted(found)[op.offset : op.offset + op.limit]

    def _stored(self, place: Place, filter: Filter) -> Iterator[Stored]:
        listed = self._at(place).walk(Pages(_LIST, {"scope": place.scope, "filter": filter}))
        return (stored for stored in listed if self._belongs(stored, place))

    def _belongs(self, stored: Stored, place: Place) -> bool:
        """A view also holds what is inherited, and what others shared under the same names."""
        return (
            stored.is_ours
            and self._routes.find(stored.namespace) == place
            and stored.private == bool(place.user or self._client.user)
            and (stored.scope.path == place.scope or stored.scope.path == self._path(place.scope))
        )

    def _at(self, place: Place) -> Worklore:
        return self._client.acting_for(place.user) if place.user else self._client
