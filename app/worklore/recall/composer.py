"""Recall: walk, filter and resolve precedence, and leave a draft to rank, pack and render."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from worklore import access
from worklore.access import Credentials, Standpoint
from worklore.fairness import FairPool
from worklore.graph import Tx
from worklore.index import Index
from worklore.knowledge import Item
from worklore.providers import Embedder, Query, Reranker
from worklore.providers.local import cores
from worklore.recall.convoys import Convoys
from worklore.recall.draft import Draft
from worklore.recall.focus import Focus
from worklore.recall.models import Request, Situation
from worklore.recall.view import Stack, View
from worklore.recall.views import Views

_Sight = tuple[Standpoint, tuple[Stack, View] | None]
"""Rights, and the items as they then were. They are shared together, so that no request joins old
rights to newer items."""
_situation = attrgetter("as_of", *Situation.model_fields)


class Recall(NamedTuple):
    read: Callable[[Tx], Draft]
    """For no workflow, it takes one round trip if nothing changed."""
    queued: Future[Query] | None
    """The query, if it has to wait its turn for the model."""


class Composer:
    def __init__(
        self, catalog: Index[Item], embedder: Embedder, reranker: Reranker | None, *, remote: bool
    ) -> None:
        self.views = Views(catalog)
        self._reading = Convoys[_Sight]()
        self._embedder = embedder
        self.reranker = reranker
        # One tenant gets half of these. With a local model that leaves a core to the event loop.
        self._pool = FairPool(32 if remote else 2 * max(1, cores() - 1), "embed-query")

    def close(self) -> None:
        self._pool.shutdown()

    def recall(self, credentials: Credentials, request: Request) -> Recall:
        shared = self._reading.join((credentials, _situation(request)))
        queued = self.embed(request.query) if self._pool.busy else None

        def look(tx: Tx) -> _Sight:
            standpoint = access.stand(tx, credentials, request.scope, request.agent)
            return standpoint, self.views.open(tx, standpoint, request, request.as_of)

        def read(tx: Tx) -> Draft:
            query = queued or self.embed(request.query)  # the model runs while Neo4j answers
            return self._draft(tx, shared(partial(look, tx)), request, query)

        return Recall(read, queued)

    def embed(self, query: str) -> Future[Query] | None:
        return self._pool.submit(self._embedder.embed_query, query) if query else None

    def draft(
        self,
        tx: Tx,
        standpoint: Standpoint,
        request: Request,
        query: Future[Query] | None,
        focus: Focus | None = None,
    ) -> Draft:
        """Read what belongs in the context of a caller who is known to stand there."""
        opened = self.views.open(tx, standpoint, request, request.as_of, focus)
        return self._draft(tx, (standpoint, opened), request, query)

    def _draft(self, tx: Tx, sight: _Sight, request: Request, query: Future[Query] | None) -> Draft:
        standpoint, opened = sight
        return Draft(standpoint, request, opened, query, request.as_of or tx.now(), self.reranker)
