"""An organization's graph in a temporary SQLite file, so that its size is not bound by memory."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import TypeVar

import msgspec

from worklore.transfer.records import Link, Node

T = TypeVar("T", Node, Link)

_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE nodes (number INTEGER PRIMARY KEY, line, id, kind, body);
CREATE INDEX by_id ON nodes (id);
CREATE INDEX by_kind ON nodes (kind);
CREATE TABLE links (line INTEGER PRIMARY KEY, source, target, type, body);
CREATE INDEX by_source ON links (source, type);
CREATE INDEX by_target ON links (target, type);
"""
_BATCH_ROWS = 500
_BATCH_BYTES = 8_000_000
_NODE = msgspec.msgpack.Decoder(Node).decode
_LINK = msgspec.msgpack.Decoder(Link).decode

_LIKE = {
    "Scope": ("Organization", "Department", "Group", "Workspace"),
    "Actor": ("User", "Agent"),
    "Knowledge": ("Memory", "Learning", "Skill", "Guideline"),
}
NATURAL_LABELS = {label: kind for kind, labels in _LIKE.items() for label in labels}


def kind_of(node: Node) -> str:
    """The label that statements look a node up by: `Scope`, rather than `Workspace`."""
    return next((label for label in node.labels if label not in NATURAL_LABELS), node.labels[0])


def scratch() -> sqlite3.Connection:
    """A database whose file has no name, and so is gone however the process ends."""
    return sqlite3.connect("")


def batched(records: Iterable[T]) -> Iterator[list[T]]:
    batch: list[T] = []
    size = 0
    for record in records:
        batch.append(record)
        size += len(msgspec.msgpack.encode(record))
        if len(batch) == _BATCH_ROWS or size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class Spool:
    def __init__(self) -> None:
        self.db = scratch()
        self.db.executescript(_SCHEMA)

    def close(self) -> None:
        self.db.close()

    def add(self, line: int, record: Node | Link) -> None:
        body = msgspec.msgpack.encode(record)
        if isinstance(record, Node):
            id = str(record.properties.get("id", ""))
            node = (record.number, line, id, kind_of(record), body)
            self.db.execute("INSERT INTO nodes VALUES (?, ?, ?, ?, ?)", node)
        else:
            link = (line, record.source, record.target, record.type, body)
            self.db.execute("INSERT INTO links VALUES (?, ?, ?, ?, ?)", link)

    def replace(self, node: Node) -> None:
        body = msgspec.msgpack.encode(node)
        self.db.execute("UPDATE nodes SET body = ? WHERE number = ?", (body, node.number))

    def drop(self, number: int) -> None:
        """Take a node out, with its links."""
        self.db.execute("DELETE FROM nodes WHERE number = ?", (number,))
        self.db.execute("DELETE FROM links WHERE source = ?1 OR target = ?1", (number,))

    def nodes(self, kind: str | None = None) -> Iterator[Node]:
        where, given = ("WHERE kind = ?", [kind]) if kind else ("", [])
        rows = self.db.execute(f"SELECT body FROM nodes {where} ORDER BY number", given)
        return (_NODE(body) for (body,) in rows)

    def links(self) -> Iterator[tuple[int, Link]]:
        """Each with its line."""
        rows = self.db.execute("SELECT line, body FROM links ORDER BY line")
        return ((line, _LINK(body)) for line, body in rows)

    def count(self) -> int:
        query = "SELECT (SELECT count(*) FROM nodes) + (SELECT count(*) FROM links)"
        return int(self.db.execute(query).fetchone()[0])

    def node(self, number: int | str) -> Node | None:
        row = self.db.execute("SELECT body FROM nodes WHERE number = ?", (number,)).fetchone()
        return _NODE(row[0]) if row else None

    def named(self, id: str, kind: str) -> Node | None:
        query = "SELECT body FROM nodes INDEXED BY by_id WHERE id = ? AND kind = ?"
        row = self.db.execute(query, (id, kind)).fetchone()
        return _NODE(row[0]) if row else None

    def defines(self, id: object, *kinds: str) -> bool:
        found = self.db.execute("SELECT kind FROM nodes WHERE id = ?", (str(id),))
        return any(not kinds or kind in kinds for (kind,) in found)

    def line(self, node: Node) -> int:
        query = "SELECT line FROM nodes WHERE number = ?"
        return int(self.db.execute(query, (node.number,)).fetchone()[0])

    def leaving(self, node: Node, type: str) -> list[Link]:
        query = "SELECT body FROM links WHERE source = ? AND type = ?"
        return [_LINK(body) for (body,) in self.db.execute(query, (node.number, type))]

    def entering(self, node: Node, type: str) -> Iterator[Link]:
        query = "SELECT body FROM links WHERE target = ? AND type = ?"
        return (_LINK(body) for (body,) in self.db.execute(query, (node.number, type)))

    def after(self, node: Node, type: str) -> list[Node]:
        """The nodes that its links of this type lead to."""
        return [found for link in self.leaving(node, type) if (found := self.node(link.target))]

    def before(self, node: Node, type: str) -> Iterator[Node]:
        return (found for link in self.entering(node, type) if (found := self.node(link.source)))
