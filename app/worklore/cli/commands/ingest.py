"""Loading files."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from worklore.cli.inputs import scope_option
from worklore.cli.registry import Panel, command
from worklore.cli.session import Session
from worklore.cli.text import counted
from worklore.client.calls.ingest import Ingested
from worklore.client.calls.knowledge import Audience


def _reading(help: str, *names: str) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Reading")


@command(Panel.KNOWLEDGE)
def ingest(
    cli: Session,
    files: Annotated[list[Path], typer.Argument(help="Files or folders.")],
    scope: Annotated[str | None, scope_option("Where their items apply.")] = None,
    source: Annotated[str | None, typer.Option(help="A name other than the file's.")] = None,
    about: Annotated[
        Audience | None, typer.Option(case_sensitive=False, help="Whom they are for.")
    ] = None,
    actor: Annotated[
        str | None, typer.Option(help="The one actor they are about. Yourself keeps them private.")
    ] = None,
    session: Annotated[str | None, typer.Option(help="Bind them to a session.")] = None,
    run_key: Annotated[str | None, typer.Option(help="Bind them to a run.")] = None,
    document: Annotated[str | None, typer.Option(help="Bind them to a document.")] = None,
    workflow: Annotated[str | None, typer.Option(help="Attach them to a workflow, by id.")] = None,
    step: Annotated[str | None, typer.Option(help="Attach them to one step of that.")] = None,
    tags: Annotated[list[str] | None, typer.Option("--tag", help="A label for all.")] = None,
    keys: Annotated[
        bool, typer.Option("--keys", help="Make a key column the items' keys, which override.")
    ] = False,
    extract: Annotated[
        bool, typer.Option("--extract", help="Extract facts from chats with the server's model.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only check.")] = False,
    format: Annotated[str | None, _reading("If the name does not end in it.")] = None,
    encoding: Annotated[str | None, _reading("If not UTF-8, such as cp1252.")] = None,
    text_columns: Annotated[
        list[str] | None,
        _reading("A column that holds the text. May be repeated.", "--text-column"),
    ] = None,
    day_first: Annotated[
        bool | None, _reading("How to read 01/02/2026.", "--day-first/--month-first")
    ] = None,
    allow_empty: Annotated[
        bool, _reading("Let an empty file retire all of its source.", "--allow-empty")
    ] = False,
) -> None:
    """Load documents, tables, chats, or an export of mem0 or the MCP memory server.

    It reads md, txt, pdf, docx, html, csv, xlsx, json and jsonl.
    Loading a name again revises what changed, and retires what vanished.
    """
    with _bar(cli) as progress:
        results = cli.lore.ingest(
            *files,
            scope=scope,
            source=source,
            about=about,
            actor=actor,
            session=session,
            run_key=run_key,
            document=document,
            workflow=workflow,
            step=step,
            tags=tags,
            keys=keys,
            extract=extract,
            format=format,
            encoding=encoding,
            text_columns=text_columns or (),
            day_first=day_first,
            allow_empty=allow_empty,
            dry_run=dry_run,
            progress=progress,
        )
    for result in results:
        for note in result.notes:
            cli.note(f"{result.source}: {note}")
    if dry_run:
        cli.say(results, f"Found no fault in {counted(len(results), 'file')}, and stored nothing.")
    else:
        cli.say(results, "\n".join(map(_summary, results)))


def _summary(result: Ingested) -> str:
    states = ("created", "revised", "unchanged", "retired")
    counts = [f"{count:,} {state}" for state in states if (count := getattr(result, state))]
    counts += [f"{counted(result.facts, 'fact')} extracted"] if result.facts else []
    waiting = f" Waiting for a reviewer: {result.pending:,}." if result.pending else ""
    return f"{result.source}: {', '.join(counts) or 'no items'}.{waiting}"


@contextmanager
def _bar(cli: Session) -> Iterator[Callable[[str, int, int], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    quiet = cli.json or not sys.stderr.isatty()
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=quiet) as bar:
        task = bar.add_task("Reading", total=None)

        def advance(stage: str, done: int, total: int) -> None:
            show = bar.update if done else bar.reset  # each stage has a pace of its own
            show(task, description=stage.capitalize(), completed=done, total=total)

        yield advance
