"""The `worklore` command. Server code is imported only by the commands that run it."""

import typer

from worklore.cli import serving

app = typer.Typer(
    help="Composed memory for an organization's people and agents.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
app.command()(serving.serve)
app.command()(serving.demo)
app.command()(serving.schema)


def main() -> None:
    app(prog_name="worklore")
