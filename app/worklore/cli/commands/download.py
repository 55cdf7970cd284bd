"""Knowledge as a file for a spreadsheet or a graph tool."""

from pathlib import Path
from typing import Annotated

import typer

from worklore.cli.inputs import Kinds, Tagged, given, scope_option
from worklore.cli.outputs import replacing, tally
from worklore.cli.registry import Panel, command
from worklore.cli.session import Session
from worklore.cli.text import counted
from worklore.client import InvalidInput
from worklore.client.calls.knowledge import Status


@command(Panel.KNOWLEDGE)
def download(
    cli: Session,
    file: Annotated[Path, typer.Argument(help="A name that ends in .csv or .graphml.")],
    scope: Annotated[str | None, scope_option("Only at and beneath this scope.")] = None,
    kind: Kinds = None,
    status: Annotated[
        list[Status] | None,
        typer.Option(case_sensitive=False, help="By default, active, retired and expired."),
    ] = None,
    tags: Tagged = None,
) -> None:
    """Save what you may read as CSV, or as GraphML with its lineage."""
    formats = {".csv": cli.lore.export_csv, ".graphml": cli.lore.export_graphml}
    if (export := formats.get(file.suffix.lower())) is None:
        raise InvalidInput(f"The name gives the format, so end {file} in .csv or .graphml.")
    wanted = given(kinds=kind, statuses=status, tags=tags)
    with replacing(file) as out, tally("Saving", cli.json) as progress:
        count = export(out, scope, progress=progress, **wanted)
    cli.say({"count": count}, f"Saved {counted(count, 'item')} to {file}.")
