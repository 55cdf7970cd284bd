"""What changed in a view."""

from datetime import datetime
from typing import Annotated

import typer

from worklore.cli.inputs import Limit, given, scope_option, time_option
from worklore.cli.registry import Panel, command
from worklore.cli.session import Session
from worklore.cli.text import opening, words
from worklore.client.calls.history import ViewChange


@command(Panel.KNOWLEDGE)
def changes(
    cli: Session,
    since: Annotated[datetime, time_option("The earlier time.")],
    until: Annotated[datetime | None, time_option("The later time, if not now.")] = None,
    scope: Annotated[str | None, scope_option("Where you stand.")] = None,
    agent: Annotated[str | None, typer.Option(help="See what this agent would.")] = None,
    limit: Limit = 50,
) -> None:
    """List what a view gained, lost and had revised between two times."""
    found = cli.lore.view_changes(since, until, **given(scope=scope, agent=agent))
    cli.listing(found, {"ID": lambda c: c.knowledge and c.knowledge.id, "Change": _told}, limit)


def _told(change: ViewChange) -> str:
    texts = (opening(one.text, 200) for one in (change.before, change.after) if one)
    return f"{words(change.kind)}: {' → '.join(texts)}"
