"""Large data, written straight to the graph as copies of what the API wrote.

Texts are real turns of conversation, numbered. Vectors are random, so this measures time and
memory, and says nothing about ranking.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import count, islice
from typing import Any

import numpy as np

from benchmarks.harness import Caller, Server
from worklore import index
from worklore.access import Audience, Environment, Partition
from worklore.core.ids import new_id
from worklore.graph import Graph
from worklore.graph.managed.server import running_in
from worklore.providers import count_tokens

DIMENSIONS = 384  # of the default model
_BATCH = 1_000
_TURNS_A_THREAD = 20

_VIEWER = "{ viewer { actor { id } } }"
_SEED = """
MATCH (item:Knowledge {id: $id})<-[:VERSION_OF]-(version)
RETURN properties(item) AS item, version { .*, vectors: null } AS version
"""
_ITEMS = """
UNWIND $rows AS row
MATCH (scope:Scope {id: row.scope})
WITH scope, row, $item AS item, $version AS version, row.said AS said
CREATE (scope)<-[:IN_SCOPE]-(copy:Knowledge:Memory)<-[:VERSION_OF]-(its:KnowledgeVersion)
SET copy = item { .*, id: row.id, versionId: row.versionId, slot: right(row.id, 32),
      text: said.text, tokens: said.tokens, thread: said.thread,
      partition: row.partition, revision: row.revision, about: row.about },
    its = version { .*, id: row.versionId, knowledge: row.id, vectors: row.vector,
      text: said.text, tokens: said.tokens, thread: said.thread, cuts: [0, size(said.text)] }
WITH copy, row
MATCH (actor:Actor {id: row.actor})
CREATE (copy)-[:ABOUT]->(actor)
"""
_WORKSPACES = """
MATCH (parent:Scope {path: $parent})
UNWIND $rows AS row
CREATE (scope:Scope:Workspace)-[:CHILD_OF]->(parent)
SET scope = parent { .*, id: row.id, level: 'WORKSPACE', name: row.name,
  path: parent.path + '/' + row.name }
"""
_USERS = """
MATCH (seed:Actor {id: $seed})
UNWIND $rows AS row
CREATE (user:Actor:User)
SET user = seed { .*, id: row.id, handle: row.name, guest: true }
"""


def shared(scope: str) -> Partition:
    return Partition(Environment.PRODUCTION, scope)


def private(scope: str, user: str) -> Partition:
    return Partition(Environment.PRODUCTION, scope, Audience.USER, user, user)


class Filler:
    def __init__(self, graph: Graph, admin: Caller, turns: Sequence[dict[str, Any]]) -> None:
        """`admin` is that of the organization `acme`."""
        self.graph, self._admin = graph, admin
        self._texts = [turn["text"].rpartition(" (")[0] for turn in turns]
        self._numbers = count()
        admin.do("scopeCreate", parent="acme", level="WORKSPACE", slug="seeds")
        (id,) = admin.remember([turns[0] | {"scope": "acme/seeds"}])
        (self._seed,) = graph.script(_SEED, id=id)

    def total(self) -> int:
        return int(self.graph.script("MATCH (n:Knowledge) RETURN count(n) AS n")[0]["n"])

    def id_of(self, path: str) -> str:
        found = self.graph.script("MATCH (s:Scope {path: $path}) RETURN s.id AS id", path=path)
        return str(found[0]["id"])

    def workspaces(self, parent: str, names: Sequence[str]) -> list[str]:
        return self._copies(_WORKSPACES, "scope", names, parent=parent)

    def users(self, handles: Sequence[str]) -> list[str]:
        """Guests, as the users of an application are."""
        return self._copies(_USERS, "user", handles, seed=self._admin.ask(_VIEWER)["actor"]["id"])

    def _copies(self, cypher: str, prefix: str, names: Sequence[str], **more: str) -> list[str]:
        rows = [{"id": new_id(prefix), "name": name} for name in names]
        for start in range(0, len(rows), _BATCH):
            self.graph.script(cypher, rows=rows[start : start + _BATCH], **more)
        return [row["id"] for row in rows]

    def fill(self, partitions: Sequence[Partition], total: int) -> None:
        """Spread `total` new items evenly over the partitions."""

        def write(start: int) -> None:
            numbers = range(start, min(start + _BATCH, total))
            self._write([partitions[n * len(partitions) // total] for n in numbers])

        with ThreadPoolExecutor(2) as pool:
            list(pool.map(write, range(0, total, _BATCH)))

    def _write(self, places: list[Partition]) -> None:
        # Nobody reads a partition while it is filled, so its revision may run ahead of its rows.
        revisions = self.graph.write(lambda tx: index.advance(tx, places))
        numbers = list(islice(self._numbers, len(places)))
        drawn = np.random.default_rng(numbers[0]).random((len(places), DIMENSIONS), "f4") - 0.5
        vectors = (drawn / np.linalg.norm(drawn, axis=1, keepdims=True)).astype("<f4")
        rows = [
            {
                "id": new_id("item"),
                "versionId": new_id("version"),
                "partition": place.id,
                "revision": revisions[place],
                "scope": place.scope,
                "about": place.about.value,
                "actor": place.actor,
                "said": self._said(number),
                "vector": vector.tobytes(),
            }
            for place, number, vector in zip(places, numbers, vectors, strict=True)
        ]
        self.graph.script(_ITEMS, rows=rows, **self._seed)

    def _said(self, number: int) -> dict[str, Any]:
        text = f"{self._texts[number % len(self._texts)]} ({number})"
        return {
            "text": text,
            "tokens": count_tokens(text),
            "thread": f"talk_{number // _TURNS_A_THREAD}",
        }


@contextmanager
def graph_of(server: Server) -> Iterator[Graph]:
    login = running_in(server.folder / "neo4j")
    assert login
    with closing(Graph(*login)) as graph:
        yield graph


def beside(server: Server) -> dict[str, str]:
    """The environment of another server on this one's database."""
    login = running_in(server.folder / "neo4j")
    assert login
    return {"WORKLORE_NEO4J_URI": login.uri, "WORKLORE_NEO4J_PASSWORD": login.password}
