"""Graphiti on Neo4j, in process. A scope is a group, and an item is a fact on an edge."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, NoReturn

import graphiti_core
from graphiti_core.cross_encoder import CrossEncoderClient
from graphiti_core.edges import EntityEdge
from graphiti_core.embedder import EmbedderClient
from graphiti_core.llm_client import LLMClient
from graphiti_core.nodes import EntityNode
from graphiti_core.utils.bulk_utils import add_nodes_and_edges_bulk

from benchmarks.peers.adapters.model import Model
from benchmarks.peers.adapters.shared import Loop, bolt_login
from benchmarks.peers.protocol import Item, Scope, Setup


class Embedder(EmbedderClient):
    def __init__(self, model: Model) -> None:
        self._model = model

    async def create(self, input_data: Any) -> list[float]:
        (text,) = input_data
        return await asyncio.to_thread(self._model.embed, text)


class NoModel(LLMClient, CrossEncoderClient):
    async def _generate_response(self, *_: Any, **__: Any) -> NoReturn:
        raise RuntimeError("Graphiti asked for a language model.")

    rank = _generate_response


class Graphiti:
    def __init__(self, graph: graphiti_core.Graphiti, model: Model, loop: Loop) -> None:
        self._graph, self._model, self._loop = graph, model, loop

    def write(self, scope: Scope, items: Sequence[Item]) -> None:
        # Without a language model to find entities, a fact joins its scope to its thread.
        names = list({scope.name, *(item.thread for item in items)})
        nodes = {
            name: EntityNode(
                uuid=f"{scope.name}-{name}", name=name, group_id=scope.name, name_embedding=vector
            )
            for name, vector in zip(names, self._model.embed_all(names), strict=True)
        }
        edges = [
            EntityEdge(
                uuid=item.id,
                group_id=scope.name,
                source_node_uuid=nodes[scope.name].uuid,
                target_node_uuid=nodes[item.thread].uuid,
                name="HOLDS",
                fact=item.text,
                fact_embedding=vector,
                created_at=datetime.now(UTC),
                valid_at=datetime.fromisoformat(item.observed_at),
                reference_time=datetime.fromisoformat(item.observed_at),
            )
            for item, vector in zip(
                items, self._model.embed_all([item.text for item in items]), strict=True
            )
        ]
        driver, embedder = self._graph.driver, self._graph.embedder
        self._loop.run(add_nodes_and_edges_bulk(driver, [], [], [*nodes.values()], edges, embedder))

    def search(self, query: str, scopes: Sequence[Scope], limit: int) -> list[str]:
        groups = [scope.name for scope in scopes]
        edges = self._loop.run(self._graph.search(query, group_ids=groups, num_results=limit))
        return [edge.uuid for edge in edges]


@contextmanager
def connect(setup: Setup) -> Iterator[Graphiti]:
    model, loop, absent = Model(setup), Loop(), NoModel(None)
    graph = graphiti_core.Graphiti(
        *bolt_login(setup.database),
        llm_client=absent,
        embedder=Embedder(model),
        cross_encoder=absent,
    )
    try:
        loop.run(graph.build_indices_and_constraints())
        yield Graphiti(graph, model, loop)
    finally:
        loop.run(graph.close())
