from worklore.audit.models import AuditEntry, Author, Site
from worklore.audit.statements import PAGE, RECORD, PageParams, RecordParams
from worklore.core.ids import new_id
from worklore.core.paging import Page, Paging, cut
from worklore.graph import Tx, WriteTx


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
    tx.run(RECORD, RecordParams(entry=entry))


def page(tx: Tx, reader: Author, scope: Site, paging: Paging) -> Page[AuditEntry]:
    """What happened at or beneath `scope`, newest first. `access` decides who may ask."""
    params = PageParams(
        organization=scope.organization,
        scope=scope.id,
        environment=reader.environment,
        reader=reader.actor_id,
        before=paging.after or "~",
        limit=paging.first + 1,
    )
    return cut(tx.all(PAGE, params), paging)
