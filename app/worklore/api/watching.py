"""One poll of the graph on behalf of all of a process's subscriptions."""

import asyncio
import contextvars
import logging
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass, field

from worklore import access, audit
from worklore.access import Caller
from worklore.core.errors import LimitExceeded, Unavailable
from worklore.graph import Graph

log = logging.getLogger(__name__)

MOST_PER_KEY = 100
MOST_PER_ORGANIZATION = 500
MOST_PER_PROCESS = 2_000
_POLL_SECONDS = 0.2
_KEY_SECONDS = 1.0


@dataclass(eq=False)
class Watch:
    caller: Caller
    chain: str
    head: int
    """The position up to which the chain may be read."""
    bell: asyncio.Event = field(default_factory=asyncio.Event)


class Watcher:
    """Used on the event loop only, but for `close`. With no subscription open it does nothing."""

    def __init__(self, graph: Graph, threads: Executor) -> None:
        self.closed = False
        self.turns = asyncio.Semaphore(4)
        """One write can wake hundreds of subscribers, who must not take every reading thread."""
        self._graph = graph
        self._threads = threads
        self._watches: set[Watch] = set()
        self._polling: asyncio.Task[None] | None = None
        self._keys_due = 0.0

    def close(self) -> None:
        self.closed = True

    @contextmanager
    def watching(self, caller: Caller, chain: str, head: int) -> Iterator[Watch]:
        """The bell rings when the chain has grown, the key has lapsed or the server is stopping."""
        self._require_room(caller)
        watch = Watch(caller, chain, head)
        self._watches.add(watch)
        if self._polling is None or self._polling.done():
            # It outlives this request, and works for every tenant.
            self._polling = asyncio.create_task(self._poll(), context=contextvars.Context())
        try:
            yield watch
        finally:
            self._watches.discard(watch)

    def _require_room(self, caller: Caller) -> None:
        others = [watch.caller for watch in self._watches]
        colleagues = [other for other in others if other.organization == caller.organization]
        for holder, count, most in (
            ("key", sum(other.key == caller.key for other in colleagues), MOST_PER_KEY),
            ("organization", len(colleagues), MOST_PER_ORGANIZATION),
            ("server", len(others), MOST_PER_PROCESS),
        ):
            if count >= most:
                raise LimitExceeded(
                    f"This {holder} has {most:,} open subscriptions, which is the limit. "
                    "Close some: one on a wider scope covers all beneath it."
                )

    async def _poll(self) -> None:
        loop = asyncio.get_running_loop()
        while watches := list(self._watches):
            heads: dict[str, int] = {}
            lapsed: set[str] = set()
            try:
                if not self.closed:
                    heads, lapsed = await loop.run_in_executor(self._threads, self._look, watches)
            except Unavailable:
                log.debug("Subscriptions wait for the database")
            except Exception as error:
                log.error("Looking for changes failed with %s", type(error).__name__)
            now = self._graph.clock()
            for watch in watches:
                head, until = heads.get(watch.chain, 0), watch.caller.until
                ended = watch.caller.key in lapsed or (until is not None and until <= now)
                if head > watch.head or ended or self.closed:
                    watch.head = max(head, watch.head)
                    watch.bell.set()
            await asyncio.sleep(_POLL_SECONDS)

    def _look(self, watches: list[Watch]) -> tuple[dict[str, int], set[str]]:
        known: dict[str, int] = {}
        for watch in watches:
            known[watch.chain] = min(watch.head, known.get(watch.chain, watch.head))
        moved = self._graph.read(lambda tx: audit.moved(tx, known))
        # Sealing takes the chain's lock, so it also waits out another server's half-visible seal.
        heads = {chain: audit.seal(self._graph, chain).position for chain in moved}
        if time.monotonic() < self._keys_due:
            return heads, set()
        self._keys_due = time.monotonic() + _KEY_SECONDS
        keys = {watch.caller.key for watch in watches}
        return heads, self._graph.read(lambda tx: access.lapsed_keys(tx, keys))
