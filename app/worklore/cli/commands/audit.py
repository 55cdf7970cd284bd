"""The audit log."""

from datetime import datetime
from typing import Annotated

import typer

from worklore.cli.inputs import Limit, Under, time_option
from worklore.cli.registry import Panel, command, group
from worklore.cli.session import Session
from worklore.cli.text import words
from worklore.client.calls.audit import AuditEntry

log = group("audit", "Read the audit log, and check that it is intact.", Panel.ORGANIZATION, "list")


@command(log)
def verify(
    cli: Session,
    kept: Annotated[str | None, typer.Option(help="A head that an earlier check printed.")] = None,
) -> None:
    """Check the log's chain of hashes. Exits with 1 if it is broken."""
    found = cli.lore.verify_audit_log(kept)
    if found.intact:
        cli.say(found, f"The log is intact. Keep its head elsewhere, for --kept:\n{found.head}")
        return
    after = f" after {found.last_sound.id}" if found.last_sound else ""
    cli.say(found, f"The log is broken{after}: {words(found.problem or '')}.")
    raise typer.Exit(1)


@command(log, "list")
def list_entries(
    cli: Session,
    under: Under = None,
    action: Annotated[str | None, typer.Option(help="Such as knowledge.retire.")] = None,
    actor: Annotated[str | None, typer.Option(help="Only what this actor did.")] = None,
    target: Annotated[str | None, typer.Option(help="Only what happened to this id.")] = None,
    since: Annotated[datetime | None, time_option("At or after this.")] = None,
    before: Annotated[datetime | None, time_option("Before this.")] = None,
    limit: Limit = 50,
) -> None:
    """List the changes at or beneath a scope, newest first. --json adds their targets."""
    cli.listing(
        cli.lore.audit_log(
            under, action=action, actor=actor, target=target, since=since, before=before
        ),
        {
            "When": lambda entry: entry.at,
            "Who": _who,
            "Action": lambda entry: entry.action,
            "Scope": lambda entry: entry.scope,
        },
        limit,
    )


def _who(entry: AuditEntry) -> str:
    actor = str(entry.actor or entry.actor_id)
    return f"{actor} for {entry.acting_for}" if entry.acting_for else actor
