"""The ids in an export, and which ones the imported organization gets.

It keeps its own if none of them means anything here. Otherwise it gets new ones throughout, which
is also why an id that a file borrows from another tenant leads nowhere.
"""

import re
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from worklore.graph import Graph
from worklore.transfer.records import Link, Node, Properties, fault
from worklore.transfer.spool import Spool, kind_of
from worklore.transfer.statements import KNOWN, WAS_HERE, Holder, KnownParams

ID = re.compile(r"(?<![a-z])[a-z]+_[0-9a-f]{12}7[0-9a-f]{3}[89ab][0-9a-f]{15}")
DIGEST = re.compile(r"[0-9a-f]{32}")
DIGESTS = {"id", "source", "slot", "vacantSlot", "fingerprint", "piece", "fact", "address"}
"""The properties that may hold a digest of ids."""

# What people wrote stays as they wrote it. An id in any other property is a reference.
_TEXT = {
    *("text", "originalText", "metadata", "tags", "thread", "session", "runKey", "document"),
    *("name", "handle", "note", "reason", "retiredReason", "step", "position"),
    *("input", "output", "failure", "tools", "arguments", "correction", "correctedFields"),
}
_SERVERS_REASON = re.compile(rf"(?:Folded into|Duplicate of|Superseded by) {ID.pattern}\.")
"""These name an item by id, and undoing a compaction goes by the first."""
_ALSO_TEXT = {
    "ApiKey": {"issuer", "subject"},
    "Knowledge": {"key", "source"},
    "KnowledgeVersion": {"source"},
    "Step": {"key"},
}
_MAY_NAME_THE_OPERATOR = {
    "AuditEntry": {"actor", "key"},
    "ApiKey": {"createdBy"},
    "Decision": {"decider"},
    "Erasure": {"requestedBy"},
}
_RANDOM_DIGITS = 8
_BATCH = 2_000


def stem(id: str) -> str:
    """What an id has in common with its renewals: the time and the counter, and so its order."""
    return id[:-_RANDOM_DIGITS]


def references(record: Node | Link) -> Iterator[tuple[str, str]]:
    """The strings in which ids may stand, each with the name of its property."""
    for name in _referring(record):
        value = record.properties[name]
        for one in value if isinstance(value, list) else [value]:
            if isinstance(one, str):
                yield name, one


def _referring(record: Node | Link) -> set[str]:
    also = _ALSO_TEXT.get(kind_of(record), ()) if isinstance(record, Node) else ()
    names = (record.properties.keys() - _TEXT).difference(also)
    if _SERVERS_REASON.fullmatch(str(record.properties.get("retiredReason"))):
        names.add("retiredReason")
    return names


@dataclass(frozen=True)
class Renewal:
    mask: int = 0
    """Flips an id's random digits. With 0, ids stay as they are."""
    platform: frozenset[str] = frozenset()
    """The platform's items and versions that the file names and this server has."""
    operator: frozenset[str] = frozenset()

    def __call__(self, value: Any) -> Any:
        """Renew every id in a string, or in a list of them."""
        if self.mask and isinstance(value, list | tuple):
            return list(map(self, value))
        return ID.sub(self._one, value) if self.mask and isinstance(value, str) else value

    def properties(self, record: Node | Link) -> Properties:
        return record.properties | {n: self(record.properties[n]) for n in _referring(record)}

    def _one(self, found: re.Match[str]) -> str:
        if (id := found[0]) in self.platform or id in self.operator:
            return id
        return f"{stem(id)}{int(id[-_RANDOM_DIGITS:], 16) ^ self.mask:0{_RANDOM_DIGITS}x}"


def choose(graph: Graph, spool: Spool, organization: str) -> Renewal:
    _note_mentions(spool)
    platform, operator, taken = set(), set(), False
    for id, holder in _known(graph, spool, Renewal()):
        if holder == "TENANT" or spool.defines(id):
            taken = True
        elif holder == "PLATFORM":
            platform.add(id)
        else:
            operator.add(id)
            query = "SELECT line FROM mentions WHERE id = ? AND NOT historic"
            for (line,) in spool.db.execute(query, (id,)):
                raise fault(line, "This names the operator, who has no part in an organization.")
    shared = frozenset(platform), frozenset(operator)
    if not taken and not graph.read(lambda tx: tx.all(WAS_HERE, KnownParams(ids=[organization]))):
        return Renewal(0, *shared)
    while True:
        renewal = Renewal(1 + secrets.randbelow(16**_RANDOM_DIGITS - 1), *shared)
        if not any(_known(graph, spool, renewal)):
            return renewal


def _note_mentions(spool: Spool) -> None:
    def mentions(record: Node | Link, line: int) -> Iterator[tuple[str, bool, int]]:
        past = _MAY_NAME_THE_OPERATOR.get(kind_of(record), ()) if isinstance(record, Node) else ()
        for name, value in references(record):
            digest = name in DIGESTS and DIGEST.fullmatch(value)
            for id in [value] if digest else ID.findall(value):
                yield id, name in past, line

    spool.db.execute("CREATE TABLE mentions (id, historic, line, PRIMARY KEY (id, historic))")
    insert = "INSERT OR IGNORE INTO mentions VALUES (?, ?, ?)"
    for node in spool.nodes():
        spool.db.executemany(insert, mentions(node, spool.line(node)))
    for line, link in spool.links():
        spool.db.executemany(insert, mentions(link, line))
        if isinstance(link.target, str) and ID.fullmatch(link.target):
            spool.db.execute(insert, (link.target, True, line))


def _known(graph: Graph, spool: Spool, renewal: Renewal) -> Iterator[tuple[str, Holder]]:
    """Those of the file's ids that are in use here. Given a mask, those of the new ones."""

    def ask(ids: list[str]) -> list[tuple[str, Holder]]:
        return graph.read(lambda tx: tx.all(KNOWN, KnownParams(ids=ids)))

    mentioned = (id for (id,) in spool.db.execute("SELECT DISTINCT id FROM mentions"))
    ids = (new for id in mentioned if (new := renewal(id)) != id or not renewal.mask)
    while batch := list(islice(ids, _BATCH)):
        yield from ask(batch)
