"""From one environment to another, through review."""

import os
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from worklore.cli.inputs import Kinds, Tagged, given, read_text, scope_option
from worklore.cli.outputs import tally
from worklore.cli.registry import Panel, command
from worklore.cli.session import Session
from worklore.cli.text import opening
from worklore.client import InvalidInput, Worklore


@command(Panel.WORK)
def copy(
    cli: Session,
    scope: Annotated[str | None, scope_option("Only at and beneath this scope.")] = None,
    to_key_file: Annotated[
        Path | None, typer.Option(help="Read the second key from a file, not from WORKLORE_TO_KEY.")
    ] = None,
    to_scope: Annotated[str | None, typer.Option(help="What stands for --scope there.")] = None,
    to_url: Annotated[str | None, typer.Option(help="The second server, if it is another.")] = None,
    kind: Kinds = None,
    tags: Tagged = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what it would do.")] = False,
) -> None:
    """Propose this key's shared items in another key's environment."""
    from worklore.cli.copying import Copier

    key = read_text(to_key_file) if to_key_file else os.environ.get("WORKLORE_TO_KEY", "")
    if not key.strip():
        raise InvalidInput("Give the second key in WORKLORE_TO_KEY, or with --to-key-file.")
    source, target = cli.lore, Worklore(to_url or cli.url, key)
    here, there = source.whoami(), target.whoami()
    under = source.scope(scope or here.organization.path).path
    to = to_scope or "/".join([there.organization.path, *under.split("/")[1:]])
    if (source.url, here.environment, under) == (target.url, there.environment, to):
        raise InvalidInput(f"Both keys are for {here.environment.lower()}. Give one for another.")

    copies = []
    with tally("Copying", cli.json) as progress:
        for one in Copier(source, target, under, to).run(given(kinds=kind, tags=tags), dry_run):
            copies.append(one)
            progress(len(copies))
    lines = [
        f"{one.outcome:9} {one.scope}: {opening(one.text)}"
        + (f" ({one.reason})" * bool(one.reason))
        for one in copies
        if one.outcome != "there"
    ]
    counts = Counter(one.outcome for one in copies)
    total = ", ".join(f"{count:,} {outcome}" for outcome, count in counts.items()) or "No items"
    cli.say(copies, "\n".join([*lines, f"{total}.{' This was a dry run.' * dry_run}"]))
    if counts["refused"]:
        raise typer.Exit(1)
