"""Opening the view from a standpoint, and keeping it for as long as nothing in it changes."""

import threading
from collections.abc import Hashable
from datetime import datetime

from cachetools import LRUCache

from worklore import knowledge
from worklore.access import Standpoint
from worklore.graph import Tx
from worklore.index import Index
from worklore.knowledge import Item
from worklore.recall import privacy
from worklore.recall.focus import Focus
from worklore.recall.models import Situation
from worklore.recall.view import Stack, View

_VIEW_BYTES, _ROW_BYTES = 12_000, 150


class Views:
    def __init__(self, catalog: Index[Item]) -> None:
        self._catalog = catalog
        self._guard = threading.Lock()
        room = max(1, catalog.spare)
        self._cache: LRUCache[Hashable, tuple[Hashable, View]] = LRUCache(
            room, lambda entry: min(room, _VIEW_BYTES + _ROW_BYTES * entry[1].size)
        )

    def clear(self) -> None:
        """A view holds no items, but its key holds the names of sessions and a filter's words."""
        with self._guard:
            self._cache.clear()

    def open(
        self,
        tx: Tx,
        standpoint: Standpoint,
        situation: Situation,
        as_of: datetime | None,
        focus: Focus | None = None,
    ) -> tuple[Stack, View] | None:
        """None if there is nothing in view at all."""
        caller, now = standpoint.caller, as_of or tx.now()
        focus = focus or Focus.of(tx, caller, situation.workflow, situation.step)
        shelves = knowledge.shelves(tx, caller, self._catalog, privacy.permitted(standpoint), as_of)
        segments = [segment for shelf in shelves.values() for segment in shelf.segments]
        if not segments:
            return None
        distances = {scope.id: distance for distance, scope in enumerate(standpoint.path)}
        stack = Stack(
            segments, distances, focus, standpoint.uninherited(), privacy.lifetimes(standpoint)
        )

        bindings = situation.bindings
        sources = (tuple(distances), tuple(shelves), stack.uninherited, stack.lifetimes)
        key = (sources, bindings, focus, situation.filter, as_of is None)
        stamps = tuple(shelf.stamp for shelf in shelves.values())
        with self._guard:
            cached = self._cache.get(key)
        if cached and cached[0] == stamps and cached[1].is_good(now):
            return stack, cached[1]
        view = View(stack, bindings, situation.filter, now)
        with self._guard:
            self._cache[key] = (stamps, view)
        return stack, view
