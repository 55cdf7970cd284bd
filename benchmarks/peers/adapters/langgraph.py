"""LangGraph's PostgresStore, in process. A scope is a namespace, and a view is one batch."""

import heapq
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from queue import LifoQueue
from typing import Any

from langgraph.store.base import Op, PutOp, SearchOp
from langgraph.store.postgres import PostgresStore

from benchmarks.peers.adapters.model import Model
from benchmarks.peers.protocol import CLIENTS, DIMENSIONS, Item, Scope, Setup


class LangGraph:
    def __init__(self, stores: Sequence[PostgresStore]) -> None:
        # A store holds a lock for the length of a batch, even over a pool, so clients get one each.
        self._idle: LifoQueue[PostgresStore] = LifoQueue()
        for store in stores:
            self._idle.put(store)

    def write(self, scope: Scope, items: Sequence[Item]) -> None:
        self._batch([PutOp((scope.tenant, scope.name), i.id, {"text": i.text}) for i in items])

    def search(self, query: str, scopes: Sequence[Scope], limit: int) -> list[str]:
        searches = [
            SearchOp((scope.tenant, scope.name), query=query, limit=limit, refresh_ttl=False)
            for scope in scopes
        ]
        found = (item for answer in self._batch(searches) for item in answer)
        return [item.key for item in heapq.nlargest(limit, found, key=lambda item: item.score)]

    def _batch(self, operations: Sequence[Op]) -> list[Any]:
        store = self._idle.get()
        try:
            return store.batch(operations)
        finally:
            self._idle.put(store)


@contextmanager
def connect(setup: Setup) -> Iterator[LangGraph]:
    index = {
        "dims": DIMENSIONS,
        "embed": Model(setup).embed_all,
        "fields": ["text"],
        "ann_index_config": {"kind": "flat"},
    }
    with ExitStack() as stack:
        stores = [
            stack.enter_context(PostgresStore.from_conn_string(setup.database, index=index))
            for _ in range(CLIENTS)
        ]
        stores[0].setup()
        yield LangGraph(stores)
