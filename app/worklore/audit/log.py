"""Writing entries, and listing them."""

from worklore.audit.models import AuditEntry, Author, Filter, Site
from worklore.audit.statements import (
    PAGE,
    PURGE,
    PURGE_CHAIN,
    RECORD,
    TALLY_DENIAL,
    PageParams,
    RecordParams,
    SomeParams,
    TallyParams,
)
from worklore.core.errors import Unavailable
from worklore.core.ids import new_id
from worklore.core.paging import Page, Paging, cut
from worklore.graph import ById, Tx, WriteTx

DENIALS_AN_HOUR = 100
_PAUSED = (
    "Writes are paused while this organization is exported. Nothing was stored. Try again shortly."
)


def record(
    tx: WriteTx,
    author: Author,
    action: str,
    scope: Site,
    *targets: str,
    owner: str | None = None,
    every_environment: bool = False,
) -> None:
    """Log a change in its own transaction, so that both land or neither does."""
    entry = AuditEntry(
        id=new_id("audit"),
        at=tx.now(),
        action=action,
        targets=targets,
        organization=scope.organization,
        scope=scope.id,
        within=scope.lineage,
        actor=author.actor_id,
        acting_for=author.acting_for,
        key=author.key,
        environment=None if every_environment else author.environment,
        owner=owner,
    )
    paused = None if action.startswith("denied.") else Unavailable(_PAUSED)
    tx.send(RECORD, RecordParams(entry=entry), refusal=paused)


def record_denial(tx: WriteTx, author: Author, denial: str, scope: Site) -> None:
    """Log a refusal. Past an actor's hourly allowance, one last entry says that more followed."""
    tally = TallyParams(
        organization=scope.organization,
        id=f"{author.actor_id}/{author.environment}",
        hour=f"{tx.now():%Y-%m-%dT%H}",
        most=DENIALS_AN_HOUR,
    )
    for count in tx.run(TALLY_DENIAL, tally):
        record(tx, author, f"denied.{denial if count <= DENIALS_AN_HOUR else 'flood'}", scope)


def purge(tx: WriteTx, organization: str, limit: int = 5_000) -> int:
    """Destroy some of a deleted organization's log. Call it until it returns 0."""
    (gone,) = tx.run(PURGE, SomeParams(id=organization, limit=limit))
    if not gone:
        tx.run(PURGE_CHAIN, ById(id=organization))
    return gone


def page(tx: Tx, reader: Author, scope: Site, filter: Filter, paging: Paging) -> Page[AuditEntry]:
    """What happened at or beneath `scope`, newest first. `access` decides who may ask."""
    params = PageParams(
        organization=scope.organization,
        scope=scope.id,
        environment=reader.environment,
        reader=reader.actor_id,
        **dict(filter),
        below=paging.after or "~",
        limit=paging.first + 1,
    )
    return cut(tx.all(PAGE, params), paging)
