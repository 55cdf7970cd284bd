"""Organizations and the tree."""

from collections import defaultdict
from typing import Annotated

import typer

from worklore.cli.inputs import Limit, Name, ScopePath, Under, Yes, given
from worklore.cli.registry import Panel, command, group
from worklore.cli.session import Columns, Session
from worklore.cli.text import words
from worklore.client import InvalidInput
from worklore.client.calls.scopes import Level, Scope

organizations = group("org", "Create and list organizations.", Panel.ORGANIZATION)
scopes = group("scope", "Create, list, rename and delete scopes.", Panel.ORGANIZATION)

Description = Annotated[str | None, typer.Option(help="What is done there.")]
DefaultModel = Annotated[str | None, typer.Option(help="For agents that name none.")]

_COLUMNS: Columns[Scope] = {
    "Path": lambda scope: scope.path,
    "Level": lambda scope: words(scope.level),
    "Name": lambda scope: scope.name,
    "Created": lambda scope: scope.created_at,
}


@command(Panel.ORGANIZATION)
def tree(cli: Session, under: Under = None) -> None:
    """Draw the scopes that you may see."""
    found = sorted(cli.lore.scopes(under), key=lambda scope: scope.path)
    paths = {scope.path for scope in found}
    children: dict[str | None, list[Scope]] = defaultdict(list)
    for scope in found:
        parent = scope.path.rpartition("/")[0] or "platform"
        children[parent if parent in paths and scope.level != "PLATFORM" else None].append(scope)

    def draw(scope: Scope, label: str, margin: str) -> list[str]:
        named = "" if scope.name == scope.path.rpartition("/")[2] else f"{scope.name}, "
        lines = [f"{label}  ({named}{words(scope.level)})"]
        for child in children[scope.path]:
            fork, rail = ("└── ", "    ") if child is children[scope.path][-1] else ("├── ", "│   ")
            lines += draw(child, margin + fork + child.path.rpartition("/")[2], margin + rail)
        return lines

    cli.say(found, "\n".join(line for top in children[None] for line in draw(top, top.path, "")))


@command(organizations, "create")
def create_organization(
    cli: Session, slug: Annotated[str, typer.Argument(help="Its path.")], name: Name = None
) -> None:
    """Create an organization with the operator's key, and print its admin's key."""
    created = cli.lore.create_organization(slug, name)
    cli.note(f"Created {created.organization.path}. Its admin's key is shown only this once.")
    cli.say(created, created.secret)


@command(organizations, "list")
def list_organizations(cli: Session, limit: Limit = 0) -> None:
    """List every organization for the operator, or else your own."""
    cli.listing(cli.lore.organizations(), _COLUMNS, limit)


@command(scopes, "list")
def list_scopes(cli: Session, under: Under = None, limit: Limit = 0) -> None:
    """List a scope and all beneath it, oldest first."""
    cli.listing(cli.lore.scopes(under), _COLUMNS, limit)


@command(scopes)
def create(
    cli: Session,
    path: ScopePath,
    level: Annotated[Level, typer.Option(case_sensitive=False, help="Its rank.")] = "WORKSPACE",
    name: Name = None,
    description: Description = None,
    default_model: DefaultModel = None,
) -> None:
    """Add a scope beneath one that exists."""
    if "/" not in path:
        raise InvalidInput(f"Give the whole path, such as acme/{path}.")
    details = given(name=name, description=description, default_model=default_model)
    scope = cli.lore.create_scope(path, level, **details)
    cli.say(scope, f"Created the {words(scope.level)} {scope.path}.")


@command(scopes)
def update(
    cli: Session,
    path: ScopePath,
    name: Name = None,
    slug: Annotated[str | None, typer.Option(help="A new last part for its path.")] = None,
    description: Description = None,
    default_model: DefaultModel = None,
) -> None:
    """Change a scope. Its knowledge and roles stay with it."""
    changes = given(name=name, description=description, default_model=default_model)
    scope = cli.lore.update_scope(path, slug=slug, **changes)
    cli.say(scope, f"Updated {scope.path}.")


@command(scopes)
def delete(cli: Session, path: ScopePath, yes: Yes = False) -> None:
    """Delete an empty scope, with the roles on it."""
    cli.confirm(f"Delete {path} and the roles on it?", yes)
    cli.say({"id": cli.lore.delete_scope(path)}, f"Deleted {path}.")
