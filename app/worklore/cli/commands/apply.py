"""`apply`."""

from pathlib import Path
from typing import Annotated

import typer

from worklore.cli.registry import Panel, command
from worklore.cli.session import Session
from worklore.cli.text import counted


@command(Panel.ORGANIZATION)
def apply(
    cli: Session,
    file: Annotated[Path, typer.Argument(help="A YAML file, or - for standard input.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would change.")] = False,
) -> None:
    """Bring scopes, users, agents, roles, policy and knowledge up to date with a file."""
    from worklore.cli.apply import carry_out, plan, read_manifest

    manifest = read_manifest(file)
    changes = plan(cli.lore, manifest)
    if not dry_run:
        carry_out(cli.lore, manifest, changes, lambda steps: cli.progress(steps, "Applying"))
    listed = [{"line": change.line, "change": change.description} for change in changes]
    verdict = f"{'Would make' if dry_run else 'Made'} {counted(len(changes), 'change')}."
    lines = [*(change.description for change in changes), verdict]
    cli.say(
        {"applied": not dry_run, "changes": listed},
        "\n".join(lines if changes else ["Nothing to change."]),
    )
