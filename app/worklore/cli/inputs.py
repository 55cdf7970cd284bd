"""Options that several commands take, and reading what they name."""

import json
import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from worklore.client import InvalidInput, LimitExceeded, Worklore, WorkloreError
from worklore.client.calls.knowledge import Kind

FILE_BYTES = 16_000_000


def read_bytes(path: Path, limit: int = FILE_BYTES) -> bytes:
    """A file, or standard input for `-`."""
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from None
    if len(content) > limit:
        raise LimitExceeded(f"{path} is over {limit:,} bytes. Split it.")
    return content


def read_text(path: Path) -> str:
    content = read_bytes(path)
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InvalidInput(f"{path}:{line}: This is not UTF-8. Save it as UTF-8.") from None


def text_or_stdin(text: str) -> str:
    return read_text(Path(text)).removesuffix("\n").removesuffix("\r") if text == "-" else text


def json_value(text: str, option: str) -> Any:
    """JSON, given in place or as `@file`."""
    try:
        return json.loads(read_text(Path(text[1:])) if text.startswith("@") else text)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"{option} is not valid JSON: {error}.") from None


def given(**options: Any) -> Any:
    """The options that were passed."""
    return {name: value for name, value in options.items() if value is not None}


def complete_scope(incomplete: str) -> list[str]:
    try:
        scopes = Worklore(timeout=1, retries=0).scopes()
        return [scope.path for scope in scopes if scope.path.startswith(incomplete)]
    except WorkloreError:
        return []


def scope_option(help: str) -> Any:
    return typer.Option(
        "--scope", "-s", help=help, envvar="WORKLORE_SCOPE", autocompletion=complete_scope
    )


def time_option(help: str) -> Any:
    return typer.Option(help=f"{help} ISO 8601, local by default.", parser=_instant, metavar="TIME")


def _instant(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError):
        raise typer.BadParameter("Write it as 2030-01-31 or 2030-01-31T09:00Z.") from None


Id = Annotated[str, typer.Argument(help="Its id.")]
Name = Annotated[str | None, typer.Option(help="Its name for people.")]
Limit = Annotated[int, typer.Option(min=0, help="The most to show, or 0 for all.")]
AsOf = Annotated[datetime | None, time_option("As things stood then.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
Actor = Annotated[str, typer.Argument(help="A user's or an agent's handle.")]
ScopePath = Annotated[str, typer.Argument(help="A scope's path.", autocompletion=complete_scope)]
Under = Annotated[
    str | None,
    typer.Argument(help="A scope. By default, the organization.", autocompletion=complete_scope),
]
Kinds = Annotated[list[Kind] | None, typer.Option(case_sensitive=False, help="Only these kinds.")]
Tagged = Annotated[list[str] | None, typer.Option("--tag", help="Only items with all these.")]
