"""One person's data, and changes to a whole subtree."""

from pathlib import Path
from typing import Annotated

import typer

from worklore.cli.commands.actors import agents, users
from worklore.cli.commands.scopes import organizations, scopes
from worklore.cli.inputs import Actor, ScopePath, Yes, complete_scope
from worklore.cli.outputs import replacing
from worklore.cli.registry import Panel, command
from worklore.cli.session import Session
from worklore.cli.text import counted, opening, spelled, words


@command(users, "export")
def export_user(
    cli: Session,
    handle: Annotated[str, typer.Argument(help="Your own, unless you are an admin.")],
    file: Annotated[Path, typer.Argument(help="The file to write, such as ana.jsonl.")],
) -> None:
    """Save all of one user's data, from every environment, as JSON Lines."""
    with replacing(file) as out:
        count = cli.lore.export_user(handle, out)
    cli.say({"count": count}, f"Saved {counted(count, 'record')} to {file}.")


@command(users)
@command(agents)
def deactivate(cli: Session, handle: Actor) -> None:
    """Refuse its keys, and keep its data and roles."""
    actor = cli.lore.deactivate(handle)
    cli.say(actor, f"Deactivated {actor}.")


@command(users)
@command(agents)
def reactivate(cli: Session, handle: Actor) -> None:
    """Undo `deactivate`."""
    actor = cli.lore.reactivate(handle)
    cli.say(actor, f"Reactivated {actor}.")


@command(users, "opt-out")
def opt_out(cli: Session) -> None:
    """Have nothing recorded or recalled about you, or about the user that you act for."""
    chosen = cli.lore.set_opt_out(True)
    cli.say({"optedOut": chosen}, "Opted out. What is already stored stays until it is forgotten.")


@command(users, "opt-in")
def opt_in(cli: Session) -> None:
    """Undo `opt-out`."""
    cli.say({"optedOut": cli.lore.set_opt_out(False)}, "Opted back in.")


@command(Panel.KNOWLEDGE, "end-session")
def end_session(
    cli: Session, name: Annotated[str, typer.Argument(help="The session's name.")], yes: Yes = False
) -> None:
    """Destroy your own items of one session."""
    cli.confirm(f"Destroy your items of the session {name}, for good?", yes)
    count = cli.lore.end_session(name)
    cli.say({"count": count}, f"Destroyed {counted(count, 'item')}.")


@command(Panel.ORGANIZATION)
def erasure(cli: Session, handle: Annotated[str, typer.Argument(help="Who was deleted.")]) -> None:
    """Show what deleting a user or an agent destroyed, and which shared items still name them."""
    found, mentions = cli.lore.erasure(handle), list(cli.lore.mentions(handle))
    job = found.job
    destroyed = (job.receipt or {}).get("destroyed", {}) if job else {}
    fields = {
        "Id": found.actor_id,
        "Requested": found.requested_at,
        "By": found.requested_by,
        "Finished": found.finished_at or (job and (job.error or f"not yet: {words(job.state)}")),
        "Destroyed": [f"{name}: {count:,}" for name, count in destroyed.items() if count],
        "Named in": "\n".join(f"{item.id}  {opening(item.text)}" for item in mentions),
    }
    cli.record({"erasure": found, "mentions": mentions}, fields)


@command(organizations, "delete")
def delete_organization(
    cli: Session, slug: Annotated[str, typer.Argument(help="Its path.")], yes: Yes = False
) -> None:
    """Destroy an organization for good, with its audit log."""
    cli.confirm(f"Destroy all that {slug} has, for good?", yes)
    id = cli.lore.delete_organization(slug, confirm=slug)
    cli.say({"id": id}, f"The keys of {slug} have stopped, and its data is being destroyed.")


@command(scopes)
def move(
    cli: Session,
    path: ScopePath,
    parent: Annotated[str, typer.Argument(help="Its new parent.", autocompletion=complete_scope)],
    slug: Annotated[str | None, typer.Option(help="A new last part for its path.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say who would gain and lose what.")
    ] = False,
) -> None:
    """Move a scope beneath another, with its knowledge and roles."""
    if not dry_run:
        moved = cli.lore.move_scope(path, parent, slug)
        cli.say(moved, f"Moved {path} to {moved.path}.")
        return
    preview = cli.lore.preview_move(path, parent, slug)
    shifts = list(cli.lore.move_shifts(path, parent, slug))
    told = (
        f"{spelled(one.actor)} {'gains' if one.gained else 'loses'} "
        f"{counted(one.knowledge.total_count, 'item')} of {spelled(one.scope)}"
        for one in shifts
    )
    fields = {
        "New path": preview.path,
        "Stops inheriting": preview.stops_inheriting,
        "Starts inheriting": preview.starts_inheriting,
        "Policy changes": preview.policy_changes,
        "Access": "\n".join(told),
    }
    cli.record({"preview": preview, "shifts": shifts}, fields)
