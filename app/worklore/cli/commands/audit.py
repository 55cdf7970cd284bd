"""The audit log."""

from worklore.cli.inputs import Limit, Under
from worklore.cli.registry import Panel, command
from worklore.cli.session import Session
from worklore.client.calls.audit import AuditEntry


@command(Panel.ORGANIZATION)
def audit(cli: Session, under: Under = None, limit: Limit = 50) -> None:
    """List the changes at or beneath a scope, newest first. --json adds their targets."""
    cli.listing(
        cli.lore.audit_log(under),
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
