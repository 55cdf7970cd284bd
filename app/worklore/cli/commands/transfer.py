"""Moving a whole organization. These need the host's database, and take no key."""

import logging
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from worklore.cli.inputs import given
from worklore.cli.outputs import replacing, tally
from worklore.cli.registry import Panel, app, fail
from worklore.cli.text import as_json, counted, printable
from worklore.client import InvalidInput, WorkloreError
from worklore.client.operations import camel_keys

if TYPE_CHECKING:
    from worklore.server import Settings

DataDir = Annotated[
    Path | None,
    typer.Option(
        help="The server's folder, unless WORKLORE_NEO4J_URI names its database.",
        show_default="worklore-data",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]

_NOUNS = {
    "Scope": "scope",
    "Actor": "actor",
    "Knowledge": "item",
    "Workflow": "workflow",
    "Run": "run",
    "Proposal": "proposal",
    "AuditEntry": "logged change",
}


@app.command(rich_help_panel=Panel.SERVER)
def export(
    organization: Annotated[str, typer.Argument(help="Its slug.")],
    file: Annotated[Path, typer.Argument(help="The file to write, such as acme.jsonl.")],
    data_dir: DataDir = None,
    pause: Annotated[
        bool, typer.Option(help="If it changes while it is read, pause its writes and read again.")
    ] = True,
    json: Json = False,
) -> None:
    """Write a whole organization to a file, private items included. Run it on the host."""
    from worklore.server import open_graph
    from worklore.transfer import export_organization

    with _on_host(data_dir, json) as settings:
        if not (settings.neo4j_uri or (settings.data_dir / "neo4j").is_dir()):
            raise InvalidInput(
                f"{settings.data_dir} holds no database. Name the server's folder with --data-dir, "
                "or set WORKLORE_NEO4J_URI."
            )
        with replacing(file) as out, open_graph(settings) as graph, tally("Reading", json) as seen:
            done = export_organization(graph, organization, out, may_pause=pause, progress=seen)
    paused = " Its writes were paused meanwhile." if done.paused else ""
    summary = f"Exported {done.organization} to {file}: {_contents(done.counts)}.{paused}"
    print(as_json(camel_keys(asdict(done))) if json else printable(summary))


@app.command("import", rich_help_panel=Panel.SERVER)
def import_(
    file: Annotated[Path, typer.Argument(help="What `worklore export` wrote, or - for a pipe.")],
    slug: Annotated[
        str | None, typer.Option("--as", help="Its slug here.", show_default="the same")
    ] = None,
    data_dir: DataDir = None,
    json: Json = False,
) -> None:
    """Make a new organization of an export, and print its admin's key. Run it on the host."""
    from worklore.server import open_services
    from worklore.transfer import import_organization

    with (
        _on_host(data_dir, json) as settings,
        sys.stdin.buffer if str(file) == "-" else file.open("rb") as source,
        open_services(settings) as services,
        tally("Importing", json) as seen,
    ):
        done = import_organization(services.graph, services.embedder, source, slug, progress=seen)
    if json:
        print(as_json(camel_keys(asdict(done))))
        return
    notes = {
        f"Imported {done.organization}: {_contents(done.counts)}.": True,
        "It has new ids, because this server knows its old ones.": not done.ids_kept,
        f"Embedded {counted(done.versions_embedded, 'version')} with this server's model.": (
            done.versions_embedded
        ),
        f"Left out {counted(done.platform_links_dropped, 'link')} to the old platform.": (
            done.platform_links_dropped
        ),
        f"Withdrew {counted(done.proposals_withdrawn, 'proposal')} that awaited the operator.": (
            done.proposals_withdrawn
        ),
        **{
            f"Skipped {counted(one.items, 'item')} of {one.actor}, who was erased here.": True
            for one in done.skipped
        },
        f"No old key works here. The key of {done.admin} is shown only this once.": True,
    }
    print(printable("\n".join(note for note, due in notes.items() if due)), file=sys.stderr)
    print(done.secret)


def _contents(counts: Mapping[str, int]) -> str:
    return ", ".join(counted(counts[of], noun) for of, noun in _NOUNS.items() if of in counts)


@contextmanager
def _on_host(data_dir: Path | None, json: bool) -> Iterator["Settings"]:
    """The settings that reach the database, whether or not a server is running on it."""
    import sqlite3

    from pydantic import SecretStr

    from worklore.core import errors
    from worklore.graph.managed import running_in
    from worklore.server import Settings, read_settings

    logging.getLogger("neo4j").setLevel(logging.CRITICAL)  # we report its errors ourselves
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
