"""What the commands share that run on the host: they reach the database, and take no key."""

import logging
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from worklore.cli.inputs import given
from worklore.cli.outputs import replacing, tally
from worklore.cli.registry import fail
from worklore.cli.text import as_json, printable
from worklore.client import InvalidInput, WorkloreError
from worklore.client.operations import camel_keys

if TYPE_CHECKING:
    from worklore.graph import Graph
    from worklore.server import Settings

DataDir = Annotated[
    Path | None,
    typer.Option(
        help="The server's folder, unless WORKLORE_NEO4J_URI names its database.",
        show_default="worklore-data",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]

_LINE_SECONDS = 5


@contextmanager
def on_host(data_dir: Path | None, json: bool) -> Iterator["Settings"]:
    """The settings that reach the database, whether or not a server is running on it."""
    import sqlite3

    from pydantic import SecretStr

    from worklore.core import errors
    from worklore.graph.managed import running_in
    from worklore.server import Settings, read_settings

    logging.getLogger("neo4j").setLevel(logging.CRITICAL)  # we report its errors ourselves
    # As Ctrl-C does, so that a Neo4j that we started stops, and a partial file goes.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        settings = read_settings(Settings, **given(data_dir=data_dir))
        if not settings.neo4j_uri and (found := running_in(settings.data_dir / "neo4j")):
            login = {"neo4j_user": found.user, "neo4j_password": SecretStr(found.password)}
            address = {"neo4j_uri": found.uri, "neo4j_database": "neo4j"}
            settings = settings.model_copy(update=address | login)
        yield settings
    except (errors.WorkloreError, WorkloreError) as error:
        fail(error.code, str(error), error.details, json)
    except errors.StartupError as error:
        fail("UNAVAILABLE", str(error), {}, json)
    except OSError as error:
        fail("INVALID_INPUT", f"Cannot use {error.filename}: {error.strerror}.", {}, json)
    except sqlite3.OperationalError as error:
        fail("INTERNAL", f"Cannot work in the temporary folder ({error}). Set TMPDIR.", {}, json)
    finally:
        signal.signal(signal.SIGTERM, before)


def require_database(settings: "Settings") -> None:
    """So that a misspelled folder is not given a new, empty one."""
    if not (settings.neo4j_uri or (settings.data_dir / "neo4j").is_dir()):
        raise InvalidInput(
            f"{settings.data_dir} holds no database. Name the server's folder with --data-dir, "
            "or set WORKLORE_NEO4J_URI."
        )


@contextmanager
def existing_graph(settings: "Settings") -> Iterator["Graph"]:
    """One that a server has run on, brought up to this release as a server would."""
    from worklore.graph import migrations
    from worklore.server import open_graph

    require_database(settings)
    with open_graph(settings) as graph:
        if (pending := migrations.pending(graph)) == migrations.known():
            raise InvalidInput("No Worklore has run on this database. Check its settings.")
        migrations.apply(graph, pending)
        yield graph


def read_key(file: Path) -> str | None:
    return file.read_text("utf-8", "replace").strip() or None if file.exists() else None


def write_key(file: Path, secret: str) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(file) as out:
        out.write(f"{secret}\n".encode())


@contextmanager
def progress(doing: str, quiet: bool) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and in a log a line every few seconds."""
    if quiet or sys.stderr.isatty():
        with tally(doing, quiet) as seen:
            yield seen
        return
    due = time.monotonic() + _LINE_SECONDS

    def note(done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + _LINE_SECONDS
            print(f"{doing}: {done:,} of {total:,}", file=sys.stderr, flush=True)

    yield note


def report(result: Any, json: bool, *lines: str | None, **more: object) -> None:
    """A dataclass for scripts, or those of the lines that are not empty."""
    text = printable("\n".join(filter(None, lines)))
    print(as_json(camel_keys(asdict(result) | more)) if json else text)
