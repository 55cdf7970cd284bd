"""Recall goes on by keywords while an embedding endpoint is down or stalls."""

import logging
import threading
from collections.abc import Sequence

import numpy as np

from worklore.core.errors import Unavailable
from worklore.fairness import FairPool
from worklore.providers.models import Embedder, Passages, Query

log = logging.getLogger(__name__)

PROBE_SECONDS = 1.0
_AT_ONCE = 32


class Impatient:
    """Gives a query `seconds` to get its vector, and else none: a `Query` with no trust.

    After one failure no query waits, until a probe in the background has had an answer. Only
    reading may do without: a stored text always has its vectors.
    """

    def __init__(self, embedder: Embedder, seconds: float) -> None:
        self.identity, self.dimensions = embedder.identity, embedder.dimensions
        self._embedder, self._seconds = embedder, seconds
        self._unread = Query(np.zeros(self.dimensions, np.float32), trust=0)
        self._pool = FairPool(_AT_ONCE, "embed-waiting")
        self._down = threading.Lock()
        self._closed = threading.Event()

    def embed(self, texts: Sequence[str]) -> list[Passages]:
        return self._embedder.embed(texts)

    def embed_query(self, text: str) -> Query:
        if self._down.locked():
            return self._unread
        waiting = self._pool.submit(self._embedder.embed_query, text)
        try:
            return waiting.result(self._seconds)
        except (TimeoutError, Unavailable) as error:
            waiting.cancel()
            if self._down.acquire(blocking=False):
                late = "The embedding endpoint took longer than WORKLORE_EMBEDDING_QUERY_TIMEOUT."
                log.warning("Recall ranks by keywords alone for now. %s", str(error) or late)
                threading.Thread(target=self._probe, name="embed-probe", daemon=True).start()
            return self._unread

    def close(self) -> None:
        """The embedder itself is left open."""
        self._closed.set()
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _probe(self) -> None:
        try:
            while not (self._answers() or self._closed.wait(PROBE_SECONDS)):
                pass
        finally:
            self._down.release()

    def _answers(self) -> bool:
        try:
            self._embedder.embed_query("Are you there?")
        except Unavailable:
            return False
        log.info("The embedding endpoint answers again")
        return True
