"""Turning a function into a command, with the options and the exit codes that all share."""

import inspect
import sys
from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, NoReturn, TypeVar

import typer
from typer.core import TyperGroup

from worklore.cli.session import Session
from worklore.cli.text import as_json, printable
from worklore.client import WorkloreError

F = TypeVar("F", bound=Callable[..., None])

EXIT_CODES = {
    "INVALID_INPUT": 2,
    "UNAUTHENTICATED": 3,
    "FORBIDDEN": 4,
    "NOT_FOUND": 5,
    "CONFLICT": 6,
    "POLICY_VIOLATION": 7,
    "LIMIT_EXCEEDED": 8,
    "UNAVAILABLE": 9,
}


class Panel(StrEnum):
    """The sections of `worklore --help`, in order."""

    KNOWLEDGE = "Knowledge"
    WORK = "Workflows, runs and review"
    ORGANIZATION = "Organization"
    SERVER = "Server"


class _ByPanel(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        order = {panel.value: rank for rank, panel in enumerate(Panel)}
        panels = {name: getattr(c, "rich_help_panel", "") for name, c in self.commands.items()}
        return sorted(panels, key=lambda name: (order.get(panels[name], len(order)), name))


app = typer.Typer(
    cls=_ByPanel,
    help="Composed memory for an organization's people and agents. "
    "Set WORKLORE_KEY to your key, and WORKLORE_URL unless the server is on this machine.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


def _shared(name: str, type: Any, default: Any, help: str, **more: Any) -> inspect.Parameter:
    flag = f"--{name.replace('_', '-')}"
    option = typer.Option(flag, help=help, rich_help_panel="Every command", **more)
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, kind, default=default, annotation=Annotated[type, option])


# No option takes the key itself, because other users of a machine can read a command line.
_SHARED = [
    _shared("json", bool, False, "Print JSON, for scripts."),
    _shared("url", str | None, None, "The server.", envvar="WORKLORE_URL"),
    _shared("key_file", Path | None, None, "Read the key from a file, not from WORKLORE_KEY."),
    _shared("user", str | None, None, "The user that an agent acts for.", envvar="WORKLORE_USER"),
]


def group(name: str, help: str, panel: Panel, default: str | None = None) -> typer.Typer:
    """A noun with verbs beneath it, such as `worklore key create`. `default` may be left unsaid."""

    class Verbs(TyperGroup):
        def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
            if default and not (args and (args[0] == "--help" or args[0][:1] != "-")):
                args = [default, *args]
            return super().parse_args(ctx, args)

    verbs = typer.Typer(cls=Verbs, help=help, no_args_is_help=True)
    app.add_typer(verbs, name=name, rich_help_panel=panel)
    return verbs


def fail(code: str, message: str, details: Mapping[str, object], json: bool) -> NoReturn:
    failure = {"error": {**details, "code": code, "message": message}}
    print(as_json(failure) if json else printable(f"Error: {message}"), file=sys.stderr)
    raise typer.Exit(EXIT_CODES.get(code, 1)) from None


def command(within: Panel | typer.Typer, name: str | None = None) -> Callable[[F], F]:
    """The function takes a `Session`, and then its own arguments and options."""

    def register(function: F) -> F:
        @wraps(function, assigned=("__name__", "__doc__"))
        def run(**given: Any) -> None:
            cli = Session(**{option.name: given.pop(option.name) for option in _SHARED})
            try:
                function(cli, **given)
            except WorkloreError as error:
                fail(error.code, str(error), error.details, cli.json)

        parameters = [*inspect.signature(function).parameters.values(), *_SHARED][1:]
        vars(run)["__signature__"] = inspect.Signature(parameters)
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        if isinstance(within, Panel):
            app.command(name, rich_help_panel=within)(run)
        else:
            within.command(name)(run)
        return function

    return register
