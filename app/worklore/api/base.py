"""The few pieces that every feature's GraphQL types are made of."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, dataclass_transform

import strawberry
from strawberry.types import get_object_definition

from worklore.access import Caller
from worklore.api.context import Context, Info
from worklore.api.plain import AT_HAND
from worklore.core.errors import InvalidInput
from worklore.core.ids import prefix_of
from worklore.core.paging import Page, Paging
from worklore.core.time import GivenInstant
from worklore.core.values import Input, parse
from worklore.graph import Tx

M = TypeVar("M")
T = TypeVar("T")
C = TypeVar("C", bound=type)

Lookup = Callable[[Tx, Caller, Sequence[str]], Mapping[str, Any]]


class Mirror(Generic[M]):
    """A GraphQL type over one of our values. A field with no resolver is the value's own."""

    model: M

    @classmethod
    def of(cls, model: M) -> Self:
        mirror = object.__new__(cls)
        mirror.model = model
        return mirror

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            return getattr(self.model, name)


@dataclass_transform(kw_only_default=True)
def given(cls: C) -> C:
    """An input type. Resolvers get it as it was sent, for `parse` to check against a model."""
    declared = strawberry.input(cls)
    get_object_definition(declared, strict=True).from_input = lambda _cls, value, _context: value
    return declared


def field_of(input: Any, name: str) -> str:
    """The one name or id in an input that is too small to need a model."""
    return str(input[name])


@strawberry.interface
class Node:
    """Anything that `node` can look up."""

    id: strawberry.ID
    """Unique across all types, and never reused."""


_NODES: dict[str, tuple[Lookup, Callable[[Any], Any]]] = {}


def node(prefix: str, lookup: Lookup) -> Callable[[C], C]:
    """A mirror whose ids have this prefix. `lookup` returns only those that the caller may see."""

    def register(cls: Any) -> Any:
        _NODES[prefix] = (lookup, cls.of)
        return strawberry.type(cls)

    return register


def find(context: Context, id: str | None) -> Any:
    """The node with this id or None, at once if it is at hand, or else as an awaitable."""
    if id is None:
        return None
    if id in context.known:
        return context.known[id]
    if (found := _NODES.get(prefix_of(id) or "")) is None:
        return None
    return _mirrored(context.load(found[0], id), found[1])


async def _mirrored(loading: Awaitable[M | None], mirror: Callable[[M], T]) -> T | None:
    model = await loading
    return None if model is None else mirror(model)


def link(id_of: Callable[[Any], str | None]) -> Any:
    """A field for the node whose id the value holds. A hidden one is null."""

    def resolve(root: Any, info: Info) -> Any:
        return find(info.context, id_of(root.model))

    def at_hand(root: Any, context: Context) -> Any:
        id = id_of(root.model)
        return None if id is None else context.known[id]

    return strawberry.field(resolver=resolve, metadata={AT_HAND: at_hand})


def links(ids_of: Callable[[Any], Sequence[str]]) -> Any:
    """A field for the nodes whose ids the value holds. Hidden ones are left out."""

    async def resolve(root: Any, info: Info) -> Any:
        ids = ids_of(root.model)
        info.context.spend(len(ids))
        found = [find(info.context, id) for id in ids]
        waited = iter(await asyncio.gather(*filter(asyncio.iscoroutine, found)))
        nodes = (next(waited) if asyncio.iscoroutine(one) else one for one in found)
        return [one for one in nodes if one is not None]

    return strawberry.field(resolver=resolve)


@strawberry.type
class PageInfo(Mirror[Page[Any]]):
    """Where a page ends."""

    has_next_page: bool
    """Whether more follow."""
    end_cursor: str | None
    """Pass it as `after` for the next page."""


@strawberry.type
class Connection(Generic[T]):
    """One page of a list."""

    nodes: list[T]
    """What is on this page."""
    page_info: PageInfo
    """How to get the next page."""
    total_count: int
    """How many there are on all pages, counting only what the caller may see."""


@strawberry.type
class DeletePayload:
    """What a deletion removed."""

    id: strawberry.ID
    """The id that no longer exists."""


def paging(first: int, after: str | None) -> Paging:
    return parse(Paging, {"first": first, "after": after})


class _Moment(Input):
    given: GivenInstant | None


def moment(given: datetime | None, field: str) -> datetime | None:
    """Check a time that is an argument of its own."""
    try:
        return parse(_Moment, {"given": given}).given
    except InvalidInput as error:
        error.field = field
        raise


def connect(page: Page[M] | None, mirror: Callable[[M], T]) -> Connection[T]:
    page = page or Page((), False, None)
    return Connection(
        nodes=mirrors(page.nodes, mirror),
        page_info=PageInfo.of(page),
        total_count=page.total_count or 0,
    )


def mirrors(models: Iterable[M], mirror: Callable[[M], T]) -> list[T]:
    return [mirror(model) for model in models]
