"""Lists come a page at a time. A cursor is the id of the last row, so writes never shift a page."""

import heapq
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Annotated, Generic, TypeVar

from pydantic import AfterValidator, Field

from worklore.core import limits
from worklore.core.ids import prefix_of
from worklore.core.values import Input, Ref, no_more_than

T = TypeVar("T")
_ID: Callable[[object], str] = attrgetter("id")


def _cursor(after: str) -> str:
    if not prefix_of(after.partition(" ")[0]):
        raise ValueError("is not a cursor; pass the `endCursor` of the page before")
    return after


class Paging(Input):
    first: Annotated[int, Field(ge=0), no_more_than(limits.PAGE_SIZE)] = 20
    after: Annotated[Ref, AfterValidator(_cursor)] | None = None


@dataclass(frozen=True)
class Page(Generic[T]):
    nodes: Sequence[T]
    has_next_page: bool
    end_cursor: str | None
    total_count: int | None = None


def cut(
    rows: Sequence[T], paging: Paging, total: int | None = None, cursor: Callable[[T], str] = _ID
) -> Page[T]:
    """The page in `rows`, which start after the cursor and hold one more if there is one."""
    nodes = rows[: paging.first]
    return Page(nodes, len(rows) > len(nodes), cursor(nodes[-1]) if nodes else None, total)


def oldest_first(rows: Collection[T], paging: Paging, cursor: Callable[[T], str] = _ID) -> Page[T]:
    rest = (row for row in rows if paging.after is None or cursor(row) > paging.after)
    return cut(heapq.nsmallest(paging.first + 1, rest, key=cursor), paging, len(rows), cursor)


def newest_first(rows: Collection[T], paging: Paging) -> Page[T]:
    rest = (row for row in rows if paging.after is None or _ID(row) < paging.after)
    return cut(heapq.nlargest(paging.first + 1, rest, key=_ID), paging, len(rows))
