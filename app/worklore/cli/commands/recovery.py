"""Mending and checking an installation. These need the host's database, and take no key."""

import sys
from contextlib import closing
from typing import Annotated

import typer

from worklore.cli import host
from worklore.cli.host import DataDir, Json
from worklore.cli.registry import Panel, app, group
from worklore.cli.text import counted, printable

recover = group("recover", "Get back in when keys are lost. Run it on the host.", Panel.SERVER)


@recover.command()
def operator(data_dir: DataDir = None, json: Json = False) -> None:
    """Revoke all of the operator's keys, and put a new one in the data folder."""
    from worklore import access, recovery
    from worklore.backup import Journalist
    from worklore.server import OPERATOR_KEY

    with host.on_host(data_dir, json) as settings, host.existing_graph(settings) as graph:
        file, secret = settings.data_dir / OPERATOR_KEY, access.new_secret()
        # First, so that no failure leaves an operator whose key nobody has.
        host.write_key(new := file.with_name(f"{file.name}.new"), secret)
        with Journalist(graph, settings.data_dir).started():
            done = graph.write(lambda tx: recovery.rotate_operator_keys(tx, secret))
        new.replace(file)
    summary = f"Revoked {counted(done.revoked, 'key')}. The operator's new key is in {file}."
    host.report(done, json, summary, file=str(file))


@recover.command()
def admin(
    organization: Annotated[str, typer.Argument(help="Its slug.")],
    data_dir: DataDir = None,
    json: Json = False,
) -> None:
    """Print a new admin key for an organization. Its audit log shows this."""
    from worklore import recovery

    with host.on_host(data_dir, json) as settings, host.existing_graph(settings) as graph:
        done = graph.write(lambda tx: recovery.recover_admin(tx, organization))
    if not json:
        if done.keys_permitted:
            print("Keys for people were forbidden, and are now permitted.", file=sys.stderr)
        note = (
            f"This key of {done.admin} in {done.organization} is shown only this once. "
            "Other keys still work: revoke any that is lost."
        )
        print(printable(note), file=sys.stderr)
    host.report(done, json, done.secret)


@app.command(rich_help_panel=Panel.SERVER)
def reembed(
    data_dir: DataDir = None,
    again: Annotated[
        bool, typer.Option("--again", help="Even if they come from this model already.")
    ] = False,
    json: Json = False,
) -> None:
    """Replace all vectors with those of the configured model. Stop the server first."""
    from worklore import recovery
    from worklore.providers import ModelSettings, open_embedder
    from worklore.server import read_settings

    with (
        host.on_host(data_dir, json) as settings,
        host.existing_graph(settings) as graph,
        closing(open_embedder(read_settings(ModelSettings))) as embedder,
        host.progress("Embedding", json) as seen,
    ):
        done = recovery.reembed(graph, embedder, seen, again=again)
    summary = (
        f"Embedded {counted(done.embedded, 'version')}. All vectors come from {done.embedder}."
    )
    host.report(done, json, summary)


@app.command(rich_help_panel=Panel.SERVER)
def doctor(data_dir: DataDir = None, json: Json = False) -> None:
    """Check the installation and the graph. Exits with 1 if a check fails. Run it on the host."""
    from worklore.doctor import Report, Status, examine

    findings = []
    with host.on_host(data_dir, json) as settings:
        for found in examine(settings):
            findings.append(found)
            if not json:
                remedy = f"\n{'':26}{found.remedy}" if found.remedy else ""
                line = f"{found.status:9}{found.check:17}{found.detail}{remedy}"
                print(printable(line), flush=True)
    failed, warned = (sum(f.status is s for f in findings) for s in (Status.FAILED, Status.WARNING))
    summary = f"\n{counted(failed, 'failure')}, {counted(warned, 'warning')}."
    host.report(Report(not failed, findings), json, summary)
    raise typer.Exit(1 if failed else 0)
