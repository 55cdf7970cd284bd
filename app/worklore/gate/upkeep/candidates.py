"""What could be folded: threads that have gone quiet, and clusters of memories on one subject."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from operator import attrgetter

from worklore import access, index, knowledge
from worklore.access import Caller
from worklore.core.errors import InvalidInput, NotFound
from worklore.core.paging import Page, Paging, oldest_first
from worklore.gate.upkeep import folding, likeness
from worklore.gate.upkeep.models import FOLDED_ITEMS, Candidate, CandidateFilter
from worklore.gate.upkeep.queue import within_reach
from worklore.gate.upkeep.statements import TIES
from worklore.gate.upkeep.stock import Stock
from worklore.graph import ByIds, Tx
from worklore.index import Index, Shelf
from worklore.knowledge import Item

FEWEST = 3
CLUSTERED = 10_000
"""Clusters are looked for among this many of a place's newest memories."""
_ID = attrgetter("id")


def candidates(
    tx: Tx, caller: Caller, catalog: Index[Item], wanted: CandidateFilter, paging: Paging
) -> Page[Candidate]:
    curated, revisions = within_reach(tx, caller, wanted.scope)
    shelves = knowledge.shelves(tx, caller, catalog, {one: revisions[one] for one in curated})
    now = tx.now()
    quiet = now - timedelta(wanted.quiet_days)
    found = [
        *(one for shelf in shelves.values() for one in _quiet_threads(shelf, now, quiet)),
        *(one for shelf in shelves.values() for one in _clusters(shelf, now)),
    ]
    page = oldest_first(found, paging)
    barred = overridden(tx, (item for one in page.nodes for item in one.items))
    nodes = [one._replace(items=[i for i in one.items if i.id not in barred]) for one in page.nodes]
    return Page(nodes, page.has_next_page, page.end_cursor, page.total_count)


def of_thread(tx: Tx, caller: Caller, catalog: Index[Item], scope: str, thread: str) -> list[str]:
    """The ids of as much of a thread as one summary can fold, from its start."""
    site = access.get_scope(tx, caller, scope)
    shelves = knowledge.shelves(tx, caller, catalog, index.readable_in(tx, caller, [site.id]))
    now = tx.now()
    turns = (item for shelf in shelves.values() for item in shelf if item.thread == thread)
    match _by_setting(item for item in turns if _foldable(item, now)):
        case []:
            raise NotFound("thread with anything to fold", field="thread")
        case [together]:
            first = sorted(together, key=_ID)[:FOLDED_ITEMS]
            barred = overridden(tx, first)
            return [item.id for item in first if item.id not in barred]
    raise InvalidInput(
        "Its turns differ in audience, binding, workflow or validity. Name the `items` instead.",
        field="thread",
    )


def overridden(tx: Tx, items: Iterable[Item]) -> set[str]:
    """A summary would bring back what these say, where it is meant to be hidden."""
    ties = tx.all(TIES, ByIds(ids=[item.id for item in items]))
    return {found.id for found in ties if found.overridden}


def _foldable(item: Item, now: datetime) -> bool:
    return item.is_live(now) and folding.obstacle(item) is None


def _by_setting(items: Iterable[Item]) -> list[list[Item]]:
    groups: defaultdict[object, list[Item]] = defaultdict(list)
    for item in items:
        groups[folding.setting(item), item.thread].append(item)
    return list(groups.values())


def _quiet_threads(shelf: Shelf[Item], now: datetime, quiet: datetime) -> Iterator[Candidate]:
    lively = {item.thread for item in shelf if item.thread and item.observed > quiet}
    turns = (item for item in shelf if item.thread and item.thread not in lively)
    for together in _by_setting(item for item in turns if _foldable(item, now)):
        if len(together) >= FEWEST:
            yield Candidate(together[0].thread, sorted(together, key=_ID)[:FOLDED_ITEMS])


def _clusters(shelf: Shelf[Item], now: datetime) -> Iterator[Candidate]:
    stock = Stock.of([shelf], lambda one: not (one.thread or one.binding) and _foldable(one, now))
    row = {item.id: at for at, item in enumerate(stock.items)}
    for together in _by_setting(stock.items):
        newest: Sequence[Item] = sorted(together, key=_ID)[-CLUSTERED:]
        vectors = stock.vectors[[row[item.id] for item in newest]]
        for members in likeness.clusters(vectors, fewest=FEWEST):
            yield Candidate(None, [newest[at] for at in sorted(members)])
