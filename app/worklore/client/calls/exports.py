"""What a key may read, as files for a spreadsheet or a graph tool."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import BinaryIO, TypeVar, Unpack

from worklore.client.calls.ingest import Run, threaded
from worklore.client.calls.knowledge import Filter, Knowledge, Snippet, listing_items
from worklore.client.calls.lineage import LineageCalls
from worklore.client.calls.scopes import LIST as SCOPES
from worklore.client.calls.scopes import Scope
from worklore.client.errors import NotFound
from worklore.client.operations import Pages
from worklore.client.results import Page, Ref

T = TypeVar("T")


class LinkedKnowledge(Knowledge, frozen=True):
    overrides: list[Snippet]
    promoted_from: Ref | None
    proposal: Ref | None


ITEMS = listing_items(Page[LinkedKnowledge])


def _walk(run: Run, pages: Pages[T]) -> Iterator[T]:
    page: Page[T] = run(pages.page(None), None)
    yield from page.nodes
    while page.page_info.has_next_page:
        page = run(pages.page(page.page_info.end_cursor), None)
        yield from page.nodes


def _scopes(run: Run, under: str | None) -> list[Scope]:
    if scopes := list(_walk(run, Pages(SCOPES, {"under": under or "platform"}))):
        return scopes
    raise NotFound("No such scope. Check its spelling, and that this key may see it.")


def _items(
    run: Run, scopes: list[Scope], filter: Filter, progress: Callable[[int], None]
) -> Iterator[LinkedKnowledge]:
    wanted = {**filter, "statuses": filter.get("statuses") or ["ACTIVE", "RETIRED", "EXPIRED"]}
    lists = (Pages(ITEMS, {"scope": scope.id, "filter": wanted}) for scope in scopes)
    for count, item in enumerate((item for one in lists for item in _walk(run, one)), 1):
        progress(count)
        yield item


def _export_csv(
    run: Run,
    /,
    file: BinaryIO,
    under: str | None = None,
    *,
    progress: Callable[[int], None] = lambda items: None,
    **filter: Unpack[Filter],
) -> int:
    """Write a row for each item that the key may read, a page at a time. Returns how many."""
    from worklore.client.formats.table import write_csv

    return write_csv(file, _items(run, _scopes(run, under), filter, progress))


def _export_graphml(
    run: Run,
    /,
    file: BinaryIO,
    under: str | None = None,
    *,
    progress: Callable[[int], None] = lambda items: None,
    **filter: Unpack[Filter],
) -> int:
    """Write those items as a graph, with their scopes and their lineage. Returns how many."""
    from worklore.client.formats.graphml import drawing

    scopes, count = _scopes(run, under), 0
    with drawing(file) as graph:
        graph.add_scopes(scopes)
        for item in _items(run, scopes, filter, progress):
            count += 1
            graph.add_item(item)
            if item.proposal or item.promoted_from:  # nothing else has a past to walk
                past = LineageCalls.lineage.plan(None, item.id, limit=None)
                with suppress(NotFound):  # forgotten since it was listed
                    graph.add_lineage(run(past, None))
    return count


class ExportCalls:
    export_csv = threaded(_export_csv)
    export_graphml = threaded(_export_graphml)
