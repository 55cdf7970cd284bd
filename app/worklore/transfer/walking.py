"""Finding all of an organization: whatever can be reached from it, short of the platform."""

import sys
from collections.abc import Iterable, Iterator

import msgspec

from worklore.access import Environment
from worklore.graph import ByIds, Tx
from worklore.privacy.statements import PARTITIONS, PartitionsParams
from worklore.transfer.records import Link, Node
from worklore.transfer.spool import scratch
from worklore.transfer.statements import LINKS, NODES, ROOTS, Found, RootsParams

_BATCH = 500
_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE seen (number INTEGER PRIMARY KEY, element UNIQUE, known_as);
CREATE TABLE links (element UNIQUE, source, target, type, properties);
"""


class Walk:
    """Breadth first, with the queue on disk. It lists no labels, so it misses no new one."""

    def __init__(self, tx: Tx, organization: str, sealed: int) -> None:
        self._tx = tx
        self._organization = organization
        self._sealed = sealed
        # The same that deleting the organization would clear.
        every = PartitionsParams(id=organization, limit=sys.maxsize, environments=list(Environment))
        self._partitions = {partition.id for partition in tx.stream(PARTITIONS, every)}
        self._db = scratch()
        self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def __iter__(self) -> Iterator[Node | Link]:
        partitions = sorted(self._partitions)
        roots = RootsParams(id=self._organization, partitions=partitions, through=self._sealed)
        self._meet(self._tx.stream(ROOTS, roots))
        done = 0
        queue = "SELECT element, number FROM seen WHERE number > ? ORDER BY number LIMIT ?"
        while numbers := dict(self._db.execute(queue, (done, _BATCH))):
            yield from self._visit(numbers)
            done = max(numbers.values())
        yield from self._links()

    def _meet(self, elements: Iterable[str]) -> None:
        rows = ((element,) for element in elements)
        self._db.executemany("INSERT OR IGNORE INTO seen (element) VALUES (?)", rows)

    def _visit(self, numbers: dict[str, int]) -> Iterator[Node]:
        owned = []
        for found in self._tx.stream(NODES, ByIds(ids=list(numbers))):
            number, ours = numbers[found.element], self._owns(found)
            known_as = number if ours else found.properties.get("id")
            self._db.execute("UPDATE seen SET known_as = ? WHERE number = ?", (known_as, number))
            if ours:
                owned.append(found.element)
                yield _node(number, found)
        for other in self._tx.stream(LINKS, ByIds(ids=owned)):
            self._meet([other.element])
            if other.source:
                properties = msgspec.msgpack.encode(other.properties)
                row = (other.link, numbers[other.source], other.element, other.type, properties)
                self._db.execute("INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?, ?)", row)

    def _owns(self, found: Found) -> bool:
        if "organization" in found.properties:
            return bool(found.properties["organization"] == self._organization)
        return not found.partition or found.partition in self._partitions

    def _links(self) -> Iterator[Link]:
        for type, source, target, properties in self._db.execute(
            "SELECT type, source, known_as, properties FROM links "
            "JOIN seen ON seen.element = target WHERE known_as IS NOT NULL ORDER BY links.rowid"
        ):
            yield Link(type, source, target, msgspec.msgpack.decode(properties))


def _node(number: int, found: Found) -> Node:
    properties = found.properties
    if "ApiKey" in found.labels:
        properties.pop("hash", None)
    names = [name for name, value in properties.items() if isinstance(value, bytes | bytearray)]
    binary = {name: properties.pop(name) for name in names}
    return Node(number, sorted(found.labels), properties, binary)
