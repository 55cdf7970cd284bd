"""Counting use. Recall only adds to a counter in its process, and a thread stores that later."""

import logging
import threading
from collections import Counter
from contextlib import AbstractContextManager

from worklore import jobs
from worklore.gate.upkeep.statements import COUNT_USES, Use, UsesParams
from worklore.graph import Graph
from worklore.recall import Composition, Request

log = logging.getLogger(__name__)

FLUSH_SECONDS = 30
HELD = 500_000
"""Items counted between two flushes. Only an outage of the database could fill it."""
_BATCH = 200


class UseCounter:
    """Holds only an item's id, a count and a day: never who was served."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._counts = Counter[tuple[str, str]]()
        self._guard = threading.Lock()
        self._flushing = threading.Lock()

    def count(self, request: Request, view: Composition) -> None:
        """A preview of an agent's view, or a look at another time, is no use."""
        if request.agent is None and request.as_of is None:
            self.add(view)

    def add(self, view: Composition) -> None:
        served = [*(rule for rule, _ in view.guidelines), *(one.item for one in view.items)]
        day = self._graph.clock().date().isoformat()
        with self._guard:
            if len(self._counts) < HELD:
                self._counts.update((item.id, day) for item in served)

    def flush(self) -> None:
        """In small transactions, so that no writer waits long for an item that one has locked."""
        with self._flushing:
            with self._guard:
                counts, self._counts = self._counts, Counter()
            uses = [Use(id=id, day=day, count=count) for (id, day), count in sorted(counts.items())]
            try:
                for start in range(0, len(uses), _BATCH):
                    self._store(uses[start : start + _BATCH])
            except Exception as error:
                log.warning("Counts of use wait for the next flush: %s", type(error).__name__)
                with self._guard:
                    self._counts.update({(use.id, use.day): use.count for use in uses[start:]})

    def _store(self, uses: list[Use]) -> None:
        self._graph.write(lambda tx: tx.run(COUNT_USES, UsesParams(uses=uses)))

    def started(self) -> AbstractContextManager[None]:
        return jobs.every(FLUSH_SECONDS, self.flush, "Counting uses", last_round=True)
