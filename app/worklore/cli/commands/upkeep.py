"""The review queue, and consolidation."""

from typing import Annotated

import typer

from worklore.cli.inputs import Limit, scope_option
from worklore.cli.registry import Panel, command
from worklore.cli.session import Session
from worklore.cli.text import counted, opening, words
from worklore.client.calls.upkeep import QueueEntry, Reason


@command(Panel.WORK)
def queue(
    cli: Session,
    scope: Annotated[str | None, scope_option("Only at and beneath this scope.")] = None,
    reason: Annotated[
        list[Reason] | None, typer.Option(case_sensitive=False, help="Only for these reasons.")
    ] = None,
    limit: Limit = 50,
) -> None:
    """List the items that need a look. Revise, retire or confirm each."""
    found = cli.lore.review_queue(scope, reasons=reason)
    cli.listing(found, {"ID": lambda entry: entry.knowledge.id, "Item": _told}, limit)


@command(Panel.WORK)
def confirm(cli: Session, ids: Annotated[list[str], typer.Argument(help="Their ids.")]) -> None:
    """Say that items still hold, which takes them out of the queue."""
    items = cli.lore.confirm(*ids)
    cli.say(items, f"Confirmed {counted(len(items), 'item')}.")


@command(Panel.WORK)
def consolidate(cli: Session, scope: Annotated[str, scope_option("Here and beneath.")]) -> None:
    """Retire sure duplicates, reversibly, and put the likely ones in the queue."""
    done = cli.lore.consolidate(scope)
    retired, queued = (
        counted(done.retired_count, "duplicate"),
        counted(done.suggested_count, "pair"),
    )
    cli.say(done, f"Retired {retired}, and queued {queued} for review.")


def _told(entry: QueueEntry) -> str:
    reasons = ", ".join(dict.fromkeys(words(finding.reason) for finding in entry.findings))
    others = (f"\n  see {f.other.id}: {opening(f.other.text)}" for f in entry.findings if f.other)
    return f"({reasons}) {opening(entry.knowledge.text, 200)}{''.join(others)}"
