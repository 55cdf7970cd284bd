"""Writing an organization out as it stood at one moment.

Neo4j has no snapshots. But every write adds an audit entry as it commits, so a reading during which
the log stood still is one. If the log moves, we read again with the organization's writes paused.
"""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import timedelta
from itertools import chain
from typing import BinaryIO

from worklore import audit
from worklore.access import Scope
from worklore.audit.models import Chain
from worklore.audit.statements import STRETCH, StretchParams
from worklore.core.errors import Conflict
from worklore.core.ids import new_id
from worklore.core.time import iso
from worklore.core.values import Input
from worklore.graph import Graph, Tx, WriteTx
from worklore.graph.migrations import APPLIED
from worklore.transfer import host, records
from worklore.transfer.records import Header, Link, Manifest, Node
from worklore.transfer.statements import EMBEDDER, PAUSE, RESUME, PauseParams
from worklore.transfer.walking import Walk

ATTEMPTS = 5
LEASE = timedelta(seconds=30)


@dataclass(frozen=True)
class Exported:
    organization: str
    counts: dict[str, int]
    sha256: str
    paused: bool
    """Whether the organization's writes had to be refused meanwhile."""


def export_organization(
    graph: Graph,
    slug: str,
    out: BinaryIO,
    *,
    may_pause: bool = True,
    progress: Callable[[int], None] = lambda records: None,
) -> Exported:
    """`out` must be seekable, since a reading that writes have overtaken is written over."""
    organization = graph.write(lambda tx: _announce(tx, slug))
    with closing(_Pause(graph, organization.id)) as pause:

        def watched(found: Walk) -> Iterator[Node | Link]:
            for count, record in enumerate(found, 1):
                if isinstance(record, Node) and "Organization" in record.labels:
                    _require_settled(record)
                pause.extend()
                progress(count)
                yield record

        def write(tx: Tx, head: Chain) -> Manifest:
            out.seek(0)
            out.truncate()
            header = _header(tx, organization)
            # Without its secret, which only signs this server's cursors.
            end = Node(0, ["AuditChain"], head.model_dump(exclude={"secret"}))
            with closing(Walk(tx, organization.id, head.position)) as walk:
                return records.write(out, header, chain([end], watched(walk)))

        def attempt() -> Manifest | None:
            head = audit.seal(graph, organization.id)
            manifest = graph.read(lambda tx: write(tx, head))
            return None if _changed_since(graph, head) else manifest

        for _ in range(ATTEMPTS):
            if manifest := attempt():
                return Exported(organization.path, manifest.counts, manifest.sha256, pause.begun)
            if may_pause:
                pause.begin()
    raise Conflict(
        f"{organization.path} changed during each of {ATTEMPTS} readings, so no file was written. "
        + ("Try again shortly." if may_pause else "Try at a quieter time, or let writes be paused.")
    )


def _announce(tx: WriteTx, slug: str) -> Scope:
    """Logged before anything is read, so that an export cannot be killed to go unrecorded."""
    found = host.organization(tx, slug)
    host.record(tx, "organization.export", found)
    return found


def _require_settled(organization: Node) -> None:
    """Jobs do not travel, so what one has half destroyed would stay so."""
    if "deletedAt" in organization.properties:
        raise Conflict("This organization is being deleted.")
    if organization.properties.get("erasing"):
        raise Conflict("An erasure is under way. Let a running server finish it, and try again.")


def _header(tx: Tx, organization: Scope) -> Header:
    return Header(
        version=records.VERSION,
        organization=organization.id,
        slug=organization.path,
        exported_at=iso(tx.now()),
        embedder=tx.one(EMBEDDER, Input()),
        migrations=sorted(tx.all(APPLIED, Input())),
    )


def _changed_since(graph: Graph, head: Chain) -> bool:
    now = audit.seal(graph, head.id)
    since = StretchParams(organization=head.id, after=head.position, through=now.position)
    return now.position < head.position or graph.read(
        lambda tx: any(not e["action"].startswith("denied.") for e in tx.stream(STRETCH, since))
    )


class _Pause:
    """Makes one organization's writes fail as UNAVAILABLE, for as long as it is extended."""

    def __init__(self, graph: Graph, organization: str) -> None:
        self.begun = False
        self._graph = graph
        self._lease = PauseParams(
            id=new_id("pause"), organization=organization, until=graph.clock()
        )

    def begin(self) -> None:
        self.begun = True
        self.extend()

    def extend(self) -> None:
        if self.begun and self._lease.until - (now := self._graph.clock()) < LEASE * 0.8:
            self._lease = self._lease.model_copy(update={"until": now + LEASE})
            self._graph.write(lambda tx: tx.run(PAUSE, self._lease))

    def close(self) -> None:
        if self.begun:
            ended = self._lease.model_copy(update={"until": self._graph.clock()})
            self._graph.write(lambda tx: tx.run(RESUME, ended))
