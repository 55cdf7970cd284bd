"""neo4j-agent-memory on Neo4j, in process. An item is a message, with its scope as metadata."""

import asyncio
import heapq
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from neo4j_agent_memory import MemoryClient, MemorySettings

from benchmarks.peers.adapters.model import Model
from benchmarks.peers.adapters.shared import Loop, bolt_login
from benchmarks.peers.protocol import DIMENSIONS, Item, Scope, Setup


class Embedder:
    dimensions = DIMENSIONS

    def __init__(self, model: Model) -> None:
        self._model = model
        self._running: dict[str, asyncio.Task[list[float]]] = {}

    async def embed(self, text: str) -> list[float]:
        """The searches of one view start together, and share one run of the model."""
        if text not in self._running:
            self._running[text] = asyncio.create_task(asyncio.to_thread(self._model.embed, text))
            self._running[text].add_done_callback(lambda _: self._running.pop(text))
        return await self._running[text]

    async def embed_batch(self, texts: list[str]) -> list[list[float]]:
        return await asyncio.to_thread(self._model.embed_all, texts)


class AgentMemory:
    def __init__(self, client: MemoryClient, loop: Loop) -> None:
        self._messages, self._loop = client.short_term, loop

    def write(self, scope: Scope, items: Sequence[Item]) -> None:
        messages = [
            {
                "role": "user",
                "content": item.text,
                "timestamp": item.observed_at,
                "metadata": {"scope": scope.name, "item": item.id},
            }
            for item in items
        ]
        self._loop.run(
            self._messages.add_messages_batch(scope.name, messages, batch_size=len(messages))
        )

    def search(self, query: str, scopes: Sequence[Scope], limit: int) -> list[str]:
        # Only equality filters are applied, so each scope takes a search.
        return self._loop.run(self._best(query, [{"scope": s.name} for s in scopes], limit))

    def search_everything(self, query: str, limit: int) -> list[str]:
        return self._loop.run(self._best(query, [None], limit))

    async def _best(self, query: str, filters: Sequence[Any], limit: int) -> list[str]:
        searches = (
            self._messages.search_messages(query, limit=limit, threshold=0, metadata_filters=one)
            for one in filters
        )
        found = [one.metadata for answer in await asyncio.gather(*searches) for one in answer]
        return [one["item"] for one in heapq.nlargest(limit, found, lambda m: m["similarity"])]


@contextmanager
def connect(setup: Setup) -> Iterator[AgentMemory]:
    uri, username, password = bolt_login(setup.database)
    settings = MemorySettings(
        backend="bolt",
        neo4j={"uri": uri, "username": username, "password": password},
        embedding={"provider": "custom", "dimensions": DIMENSIONS},
        extraction={"extractor_type": "none", "enable_llm_fallback": False},
        llm=None,
    )
    client, loop = MemoryClient(settings, embedder=Embedder(Model(setup))), Loop()
    loop.run(client.connect())
    try:
        yield AgentMemory(client, loop)
    finally:
        loop.run(client.close())
