"""Doing at start-up what the first requests would otherwise wait for.

All of it is optional. A partition that is loaded here is still checked against its revision, and
against the caller's rights, by every request that reads it.
"""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from worklore import access, index, jobs
from worklore.api import Services
from worklore.core.errors import Unauthenticated, Unavailable
from worklore.graph.planning import plan
from worklore.server.settings import Settings

log = logging.getLogger(__name__)

IN_USE = "partitions-in-use"
_NOTE_SECONDS = 60
_STOP_SECONDS = 2
_PARTITIONS = 1_000
_SLOW_ITEMS = 100
"""A smaller partition loads too quickly to be worth remembering."""
_ITEMS_A_MEGABYTE = 170
"""Which fills about half of the index."""
_GUESSED_ITEMS = 20_000

_COMMON = (
    # Remembering
    *("policy/scopes", "index/advance", "knowledge/in_slots", "knowledge/create", "audit/record"),
    # Recording a run
    *("runs/setting", "runs/create"),
    # The explorer's first view
    *("access/in_sight", "access/children", "access/homes", "access/actors", "index/in_scopes"),
    # Its other views, where planning would be most of a first visit
    *("access/scopes", "access/users", "knowledge/items", "knowledge/history", "upkeep/standings"),
    *("gate/provenance", "proposals/inbox", "proposals/proposals", "proposals/evaluations"),
    *("runs/page", "runs/runs", "runs/review_page", "runs/reviews", "runs/signals"),
    *("gate/lineage", "gate/concerning", "upkeep/queue", "invocations/inbox", "audit/page"),
    *("knowledge/versions", "workflows/workflows", "workflows/versions", "workflows/older"),
    *("audit/feed", "audit/moved"),
)
_USUALLY_EMPTY = ("erasing", "flagged", "subtrees", "owners", "overseen", "alone")


class Warmer:
    def __init__(self, services: Services, settings: Settings) -> None:
        self._services = services
        self._settings = settings
        self._file = settings.data_dir / IN_USE
        self._ready = threading.Event()
        self._stopping = threading.Event()

    @contextmanager
    def started(self) -> Iterator[None]:
        """Wait until recall is warm or the time is up. The rest goes on beside the requests."""
        if not self._settings.warm_up_seconds:
            yield
            return
        thread = threading.Thread(target=self._work, name=jobs.THREAD, daemon=True)
        thread.start()
        try:
            self._ready.wait(self._settings.warm_up_seconds)
            yield
        finally:
            self._stopping.set()
            thread.join(_STOP_SECONDS)

    def steps(self) -> Iterator[Callable[[], object]]:
        graph = self._services.graph
        yield self._stand
        yield partial(self._stand, scope="somewhere")
        yield partial(plan, graph, "knowledge/changes")
        for extent in self._likely():
            wanted = {extent.partition: extent.revision}
            yield partial(self._services.catalog.shelves, extent.epoch, wanted)
        yield partial(self._stand, user="somebody")
        yield partial(self._stand, user="somebody", scope="somewhere")
        yield self._ready.set
        yield from (partial(plan, graph, name, _USUALLY_EMPTY) for name in _COMMON)
        yield partial(plan, graph, "gate/lineage")  # forward, where `overseen` is not empty

    def note(self) -> None:
        """Leave the ids of the large partitions in use for the next start."""
        ids = [partition.id for partition in self._services.catalog.holding(_SLOW_ITEMS)]
        draft = self._file.with_suffix(f".{os.getpid()}")
        with suppress(OSError):
            draft.write_text("\n".join(ids[:_PARTITIONS]), encoding="utf-8")
            draft.replace(self._file)

    def _stand(self, user: str | None = None, scope: str | None = None) -> None:
        """With a key that nobody has. Neo4j keeps a plan for each combination of nulls."""
        nobody = access.Credentials.of(access.new_secret(), user)
        with suppress(Unauthenticated):
            self._services.graph.read(lambda tx: access.stand(tx, nobody, scope, None))

    def _likely(self) -> Iterator[index.Extent]:
        """What the last process had in use or, with no word of that, what was written lately."""
        graph, room = self._services.graph, self._settings.index_megabytes * _ITEMS_A_MEGABYTE
        if not (ids := _lines(self._file)):
            room = min(room, _GUESSED_ITEMS)
            ids = graph.read(lambda tx: index.lately_written(tx, room))
        found = graph.read(lambda tx: index.extents(tx, ids[:_PARTITIONS]))
        for extent in sorted(found, key=lambda extent: extent.items):  # so most are ready soonest
            if _SLOW_ITEMS <= extent.items <= room:
                room -= extent.items
                yield extent

    def _work(self) -> None:
        try:
            for step in self.steps():
                if self._stopping.is_set():
                    return
                step()
        except Unavailable:
            log.debug("Warming up was cut short by the database")
        except Exception as error:
            if not self._stopping.is_set():
                log.error("Warming up failed with %s", type(error).__name__)
        finally:
            self._ready.set()
        while not self._stopping.wait(_NOTE_SECONDS):
            self.note()
        self.note()


def _lines(file: Path) -> list[str]:
    try:
        return file.read_text(encoding="utf-8", errors="replace").split()
    except OSError:
        return []
