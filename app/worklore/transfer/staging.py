"""Writing an organization in many transactions, and making it appear in one.

Until then it has no key, and the nodes by which anybody finds an organization have no labels. An
`Import` node points at all that was written, so that what a dead import left can be destroyed.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar

from worklore.core.errors import Conflict, Unavailable
from worklore.core.ids import new_id
from worklore.core.values import Input
from worklore.graph import Graph, WriteTx
from worklore.transfer import statements
from worklore.transfer.records import Link, Node
from worklore.transfer.spool import kind_of
from worklore.transfer.statements import HoldParams, StageParams, State, SweepParams

T = TypeVar("T")

STALLED = timedelta(hours=1)
_FOUND_UNASKED = {"Scope", "Invocation", "Erasure"}  # by path, or by a background job
_SWEPT_AT_ONCE = 1_000


class Stage:
    def __init__(self, graph: Graph, origin: str, slug: str) -> None:
        self._graph = graph
        self._id = new_id("import")
        self._held_back: list[dict[str, Any]] = []
        now = graph.clock()
        claim = statements.ClaimParams(
            id=self._id, origin=origin, slug=slug, now=now, stalled=now - STALLED
        )
        graph.write(lambda tx: tx.run(statements.CLAIM, claim))
        self._sweep()

    def close(self) -> None:
        with suppress(Unavailable):  # the next import sweeps up
            self._graph.write(lambda tx: self._hold(tx, "ABANDONED"))
            self._sweep()

    def add_nodes(self, nodes: Sequence[Node]) -> None:
        rows = []
        for node in nodes:
            row = {"number": node.number, "labels": node.labels}
            if kind_of(node) in _FOUND_UNASKED:
                self._held_back.append(row)
                row = row | {"labels": ["Staged"]}
            rows.append(row | {"properties": node.properties | node.binary})
        self._step(lambda tx: tx.run(statements.STAGE_NODES, StageParams(id=self._id, rows=rows)))

    def add_links(self, links: Sequence[Link]) -> None:
        rows = [
            {"type": link.type, "source": link.source, "properties": link.properties}
            | {"outside" if isinstance(link.target, str) else "target": link.target}
            for link in links
        ]
        self._step(lambda tx: tx.run(statements.STAGE_LINKS, StageParams(id=self._id, rows=rows)))

    def publish(self, before: Callable[[WriteTx], None], after: Callable[[WriteTx], T]) -> T:
        """In one transaction, with what must be checked before it and written after it."""

        def step(tx: WriteTx) -> T:
            before(tx)
            tx.run(statements.PUBLISH, statements.PublishParams(id=self._id, rows=self._held_back))
            return after(tx)

        return self._step(step, "PUBLISHED")

    def _step(self, work: Callable[[WriteTx], T], then: State = "STAGING") -> T:
        def held(tx: WriteTx) -> T:
            if not self._hold(tx, then):
                raise Conflict("A later import of this organization or slug took over from this.")
            return work(tx)

        return self._graph.write(held)

    def _hold(self, tx: WriteTx, then: State) -> bool:
        return bool(tx.run(statements.HOLD, HoldParams(id=self._id, now=tx.now(), state=then)))

    def _sweep(self) -> None:
        def some(id: str, tx: WriteTx) -> bool:
            return any(tx.run(statements.SWEEP, SweepParams(id=id, limit=_SWEPT_AT_ONCE)))

        for id in self._graph.read(lambda tx: tx.all(statements.ENDED, Input())):
            while self._graph.write(partial(some, id)):
                pass
