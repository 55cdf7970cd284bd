"""Any operation."""

from pathlib import Path
from typing import Annotated

import typer

from worklore.cli.inputs import json_value, read_text, text_or_stdin
from worklore.cli.registry import Panel, command
from worklore.cli.session import Session
from worklore.cli.text import as_json
from worklore.client import InvalidInput, WorkloreError


@command(Panel.SERVER)
def graphql(
    cli: Session,
    query: Annotated[str, typer.Argument(help="The document, @file, or - for standard input.")],
    variables: Annotated[str, typer.Option(help="A JSON object, or @file.")] = "{}",
    operation: Annotated[str | None, typer.Option(help="Which of several to run.")] = None,
) -> None:
    """Run a GraphQL operation, and print its data as JSON."""
    document = read_text(Path(query[1:])) if query.startswith("@") else text_or_stdin(query)
    if not isinstance(values := json_value(variables, "--variables"), dict):
        raise InvalidInput("--variables must be a JSON object.")
    try:
        print(as_json(cli.lore.graphql(document, values, name=operation)))
    except WorkloreError as error:
        if error.data:  # an earlier mutation's result, such as a key, may not be had again
            print(as_json(error.data))
        raise
