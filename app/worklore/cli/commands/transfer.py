"""Moving a whole organization. These need the host's database, and take no key."""

import sys
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from worklore.cli.host import DataDir, Json, on_host, require_database
from worklore.cli.outputs import replacing, tally
from worklore.cli.registry import Panel, app
from worklore.cli.text import as_json, counted, printable
from worklore.client.operations import camel_keys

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

    with on_host(data_dir, json) as settings:
        require_database(settings)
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
        on_host(data_dir, json) as settings,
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
