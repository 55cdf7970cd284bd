"""Making a new organization of an export. All is checked before anything is written."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import BinaryIO

from worklore import access
from worklore.access import Caller, NewOrganization, Role
from worklore.core.errors import Conflict
from worklore.core.time import iso
from worklore.core.values import Input, parse
from worklore.graph import Graph, Tx, WriteTx
from worklore.graph.migrations import APPLIED
from worklore.providers import Embedder
from worklore.transfer import checking, erased, host, ids
from worklore.transfer.arriving import Arrival
from worklore.transfer.spool import Spool
from worklore.transfer.staging import Stage


@dataclass(frozen=True)
class Imported:
    organization: str
    admin: str
    secret: str
    counts: dict[str, int]
    ids_kept: bool
    keys_revoked: int
    versions_embedded: int
    proposals_withdrawn: int
    platform_links_dropped: int
    skipped: list[erased.Skipped]


def import_organization(
    graph: Graph,
    embedder: Embedder,
    file: BinaryIO,
    slug: str | None = None,
    *,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Imported:
    with closing(Spool()) as spool:
        header = checking.load(file, spool, graph.read(lambda tx: tx.all(APPLIED, Input())))
        path = parse(NewOrganization, {"slug": header.slug if slug is None else slug}).slug
        graph.read(lambda tx: _require_free(tx, path))
        (end,) = spool.nodes("AuditChain")
        skipped = erased.skip(graph, spool, header.organization)
        gone = [one.actor for one in skipped]
        handle = _admin_of(spool, gone)

        # Claiming sweeps away an interrupted try, whose ids would otherwise look taken.
        with closing(Stage(graph, header.organization, path)) as stage:
            renewal = ids.choose(graph, spool, header.organization)
            arrival = Arrival(spool, header, renewal, path, iso(graph.clock()), embedder)
            done, total = 0, spool.count()
            for nodes in arrival.nodes():
                stage.add_nodes(nodes)
                progress(done := done + len(nodes), total)
            for links in arrival.links():
                stage.add_links(links)
                progress(done := done + len(links), total)
            origin = (header.organization, end.properties["hash"])
            secret = stage.publish(
                lambda tx: _require_free(tx, path),
                lambda tx: _hand_over(tx, arrival.organization, handle, origin, renewal(gone)),
            )
    if gone:
        erased.finish(graph)
    return Imported(
        organization=path,
        admin=handle,
        secret=secret,
        counts=dict(arrival.counts),
        ids_kept=not renewal.mask,
        keys_revoked=arrival.changes["keys"],
        versions_embedded=arrival.changes["vectors"],
        proposals_withdrawn=arrival.changes["proposals"],
        platform_links_dropped=arrival.changes["links"],
        skipped=skipped,
    )


def _require_free(tx: Tx, slug: str) -> None:
    if access.load_scopes(tx, [slug]):
        raise Conflict(f"{slug} already exists here. Choose another slug, with --as.")


def _admin_of(spool: Spool, gone: Sequence[str]) -> str:
    """The first admin if it still is one, or else a free handle: never a person's identity."""
    handles = {actor.properties["handle"]: actor for actor in spool.nodes("Actor")}
    first = handles.get("admin")
    usable = (
        first and first.properties["id"] not in gone and "deactivatedAt" not in first.properties
    )
    for grant in spool.leaving(first, "HAS_ROLE") if first and usable else ():
        scope = spool.node(grant.target)
        if scope and "Organization" in scope.labels and grant.properties.get("role") == Role.ADMIN:
            return "admin"
    names = ("admin", *(f"admin-{number}" for number in range(2, len(handles) + 2)))
    return next(name for name in names if name not in handles)


def _hand_over(
    tx: WriteTx, id: str, handle: str, origin: tuple[str, str], gone: Sequence[str]
) -> str:
    """Issue the only key that works, and log where the organization and its log came from."""
    organization = access.load_scopes(tx, [id])[id]
    key, secret = host.hand_over(tx, organization, handle, "organization.import", *origin)
    admin = access.load_actors(tx, id, [handle])[handle]
    erased.erase_again(
        tx, Caller(key=key.id, environment=key.environment, actor=admin, epoch=""), gone
    )
    return secret
