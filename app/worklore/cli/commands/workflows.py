"""Workflows."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from worklore.cli.inputs import Id, Limit, Name, Under, read_bytes, scope_option
from worklore.cli.registry import Panel, command, group
from worklore.cli.session import Session
from worklore.cli.text import words
from worklore.client import InvalidInput, NotFound
from worklore.client.calls.workflows import Format, Workflow

workflows = group("workflow", "Import, read, compare, fork and merge workflows.", Panel.WORK)

Version = Annotated[str, typer.Argument(help="A version's id, or a workflow's for its head.")]
Message = Annotated[str | None, typer.Option("--message", "-m", help="What changed, and why.")]


@command(workflows, "list")
def list_workflows(
    cli: Session,
    under: Under = None,
    archived: Annotated[bool, typer.Option("--archived", help="List archived ones.")] = False,
    limit: Limit = 50,
) -> None:
    """List the workflows at or beneath a scope."""
    cli.listing(
        cli.lore.workflows(under, archived=archived),
        {"ID": lambda one: one.id, "Workflow": lambda one: f"{one}, version {one.head.number}"},
        limit,
    )


@command(workflows)
def show(cli: Session, version: Version) -> None:
    """Show a version's steps, and what follows each."""
    found = cli.lore.workflow_version(_version(cli, version))
    cli.say(found, f"{found.workflow}, version {found.number}\n")
    if cli.json:
        return
    onward = found.onward()
    cli.table(
        found.steps,
        {
            "Step": lambda step: step.key,
            "Kind": lambda step: words(step.kind),
            "Name": lambda step: step.name,
            "Then": lambda step: [
                f"{edge.target} ({edge.guard})" if edge.guard else edge.target
                for edge in onward[step.key]
            ],
        },
    )


@command(workflows)
def log(
    cli: Session,
    version: Version,
    descendants: Annotated[
        bool, typer.Option("--descendants", help="List what derives from it instead.")
    ] = False,
    limit: Limit = 50,
) -> None:
    """List the versions that one derives from, through edits, forks and merges."""
    relatives = cli.lore.descendants if descendants else cli.lore.ancestors
    cli.listing(
        relatives(_version(cli, version)),
        {
            "ID": lambda one: one.version.id,
            "Hops": lambda one: one.distance,
            "Version": lambda one: ": ".join(
                filter(
                    None, (f"{one.version.number} of {one.version.workflow}", one.version.message)
                )
            ),
        },
        limit,
    )


@command(workflows)
def diff(cli: Session, old: Version, new: Version) -> None:
    """Show what changed from one version to another, layout aside."""
    found = cli.lore.diff(_version(cli, old), _version(cli, new))
    cli.say(found, "\n".join(found.lines()) or "Nothing changed.")


@command(workflows, "import")
def import_file(
    cli: Session,
    file: Annotated[Path, typer.Argument(help="BPMN, n8n or native JSON.")],
    scope: Annotated[str | None, scope_option("The workspace of a new workflow.")] = None,
    into: Annotated[str | None, typer.Option(help="Make it this workflow's next version.")] = None,
    base: Annotated[str | None, typer.Option(help="The version that it was edited from.")] = None,
    name: Name = None,
    message: Message = None,
) -> None:
    """Store a file as a new workflow, or as the next version of one."""
    if not (scope := cli.lore.workflow(into).scope.path if into else scope):
        raise InvalidInput("Name a workspace with --scope, or a workflow with --into.")
    content = read_bytes(file)
    _report(
        cli,
        cli.lore.import_workflow(
            content, scope=scope, workflow=into, base=base, name=name, message=message
        ),
    )


@command(workflows)
def export(
    cli: Session,
    version: Version,
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="The kind of file.")
    ] = "JSON",
) -> None:
    """Print a version as a file."""
    text = cli.lore.export_workflow(_version(cli, version), format)
    if cli.json or sys.stdout.isatty():
        cli.say({"content": text}, text)
    else:
        sys.stdout.buffer.write(text.encode())


@command(workflows)
def fork(
    cli: Session,
    version: Version,
    scope: Annotated[str, scope_option("The workspace of the fork.")],
    name: Name = None,
    message: Message = None,
) -> None:
    """Start a new workflow from a version."""
    source = _version(cli, version)
    _report(cli, cli.lore.fork_workflow(source, scope=scope, name=name, message=message))


@command(workflows)
def merge(
    cli: Session,
    id: Id,
    source: Annotated[
        str | None, typer.Option("--from", help="By default, the workflow it was forked from.")
    ] = None,
    ours: Annotated[list[str] | None, typer.Option(help="A part to keep as it is.")] = None,
    theirs: Annotated[list[str] | None, typer.Option(help="A part to take as theirs is.")] = None,
    message: Message = None,
) -> None:
    """Merge another workflow's changes into this one."""
    version = source and _version(cli, source)
    _report(
        cli, cli.lore.merge_workflow(id, version=version, ours=ours, theirs=theirs, message=message)
    )


@command(workflows)
def revert(cli: Session, version: Version, message: Message = None) -> None:
    """Append a version that equals an earlier one."""
    _report(cli, cli.lore.revert_workflow(_version(cli, version), message))


@command(workflows)
def rename(
    cli: Session, id: Id, name: Annotated[str, typer.Argument(help="Its new name.")]
) -> None:
    """Give a workflow another name."""
    _report(cli, cli.lore.rename_workflow(id, name))


@command(workflows)
def archive(cli: Session, id: Id) -> None:
    """Take a workflow out of lists. `restore` undoes it."""
    archived = cli.lore.archive_workflow(id)
    cli.say(archived, f"Archived {archived}.")


@command(workflows)
def restore(cli: Session, id: Id) -> None:
    """Bring an archived workflow back."""
    _report(cli, cli.lore.restore_workflow(id))


def _version(cli: Session, id: str) -> str:
    try:
        return cli.lore.workflow(id).head.id
    except NotFound:
        return id


def _report(cli: Session, workflow: Workflow) -> None:
    cli.say(workflow, f"{workflow} is at version {workflow.head.number}.\n{workflow.id}")
