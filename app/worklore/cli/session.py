"""What a command works with: the client, and output for a person or for a script."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import typer

from worklore.cli.inputs import read_text
from worklore.cli.text import as_json, printable, spelled
from worklore.client import AsyncWorklore, InvalidInput, Worklore

if TYPE_CHECKING:  # rich is imported only by the commands that draw, since it is slow to load
    from rich.console import Console

T = TypeVar("T")
C = TypeVar("C", Worklore, AsyncWorklore)
Columns = Mapping[str, Callable[[T], object]]

_UNBROKEN = ("ID", "When", "Created", "Score")
_PIPE_WIDTH = 10_000


@dataclass
class Session:
    json: bool
    url: str | None
    key_file: Path | None
    user: str | None

    @cached_property
    def lore(self) -> Worklore:
        return self.connect(Worklore)

    def connect(self, client: type[C]) -> C:
        lore = client(self.url, read_text(self.key_file) if self.key_file else None)
        return lore if self.user is None else lore.acting_for(self.user)

    @cached_property
    def console(self) -> "Console":
        from rich.console import Console

        # In a pipe a row stays on one line, for grep.
        width = None if sys.stdout.isatty() else _PIPE_WIDTH
        return Console(markup=False, emoji=False, highlight=False, width=width)

    def say(self, result: object, text: str) -> None:
        """Print the result for a script, or else the text."""
        print(as_json(result) if self.json else printable(text))

    def note(self, text: str) -> None:
        """An aside for a person, which stays out of a pipe."""
        if not self.json:
            print(printable(text), file=sys.stderr)

    def listing(self, found: Iterable[T], columns: Columns[T], limit: int | None = None) -> None:
        rows = list(islice(found, limit + 1 if limit else None))
        shown = rows[: limit or None]
        if self.json:
            print(as_json(shown))
        elif rows:
            self.table(shown, columns)
        else:
            self.note("There are none.")
        if len(rows) > len(shown):
            print(f"These are the first {limit:,}. Pass --limit 0 for all.", file=sys.stderr)

    def table(self, rows: Sequence[T], columns: Columns[T]) -> None:
        """A column that is empty in every row is left out."""
        from rich import box
        from rich.table import Table

        cells = {name: [spelled(read(row)) for row in rows] for name, read in columns.items()}
        cells = {name: column for name, column in cells.items() if any(column)}
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for name in cells:
            table.add_column(name, overflow="fold", no_wrap=name in _UNBROKEN)
        for row in zip(*cells.values(), strict=True):
            table.add_row(*row)
        self.console.print(table)

    def record(self, result: object, fields: Mapping[str, Any]) -> None:
        """One thing, a field to a line. Empty fields are left out."""
        margin = max(map(len, fields)) + 2
        shown = {name: text for name, value in fields.items() if (text := spelled(value))}
        lines = (
            name.ljust(margin) + text.replace("\n", "\n" + " " * margin)
            for name, text in shown.items()
        )
        self.say(result, "\n".join(lines))

    def progress(self, steps: Sequence[T], doing: str) -> Iterator[T]:
        from rich.console import Console
        from rich.progress import track

        quiet = self.json or not sys.stderr.isatty()
        yield from track(steps, doing, console=Console(stderr=True), transient=True, disable=quiet)

    def confirm(self, question: str, yes: bool) -> None:
        if yes:
            return
        if not sys.stdin.isatty():
            raise InvalidInput("This cannot be undone. Pass --yes to go ahead.")
        typer.confirm(printable(question), abort=True, err=True)
