"""Users and agents."""

from typing import Annotated

import typer

from worklore.cli.inputs import Limit, Name, Yes, complete_scope, given
from worklore.cli.registry import Panel, command, group
from worklore.cli.session import Session
from worklore.cli.text import words
from worklore.client.calls.actors import WriteScope

users = group("user", "Create, list, change and delete users.", Panel.ORGANIZATION)
agents = group("agent", "Create, list, change and delete agents.", Panel.ORGANIZATION)

Handle = Annotated[str, typer.Argument(help="Unique among the organization's users and agents.")]
Rename = Annotated[str | None, typer.Option(help="A new handle.")]
WriteScopes = Annotated[
    list[WriteScope] | None,
    typer.Option("--write-scope", case_sensitive=False, help="A sort of write that it may make."),
]
DefaultWriteScope = Annotated[
    WriteScope | None, typer.Option(case_sensitive=False, help="Where a write lands by default.")
]
ActsForUsers = Annotated[bool | None, typer.Option(help="Let it act for any user that it names.")]
Definition = Annotated[str | None, typer.Option(help="What it is for, and how it works.")]
Model = Annotated[str | None, typer.Option(help="The model that it runs on.")]
RecallBudget = Annotated[int | None, typer.Option(help="The default budget of its recalls.")]
_HOME = typer.Option(help="The scope that it lives in.", autocompletion=complete_scope)


@command(users, "list")
def list_users(
    cli: Session,
    guests: Annotated[bool, typer.Option("--guests", help="List guests, not members.")] = False,
    limit: Limit = 100,
) -> None:
    """List the members, oldest first."""
    cli.listing(
        cli.lore.users(guests=guests),
        {
            "Handle": lambda user: user.handle,
            "Name": lambda user: user.name,
            "Created": lambda user: user.created_at,
        },
        limit,
    )


@command(users, "create")
def create_user(cli: Session, handle: Handle, name: Name = None) -> None:
    """Add a member."""
    user = cli.lore.create_user(handle, name)
    cli.say(user, f"Created {user.handle}, who has no role or key yet.")


@command(users, "update")
def update_user(
    cli: Session,
    handle: Handle,
    name: Name = None,
    rename: Rename = None,
    member: Annotated[bool, typer.Option("--member", help="Make a guest a member.")] = False,
) -> None:
    """Change a user. What you leave out stays."""
    changes = given(name=name, handle=rename, guest=False if member else None)
    user = cli.lore.update_user(handle, **changes)
    cli.say(user, f"Updated {user.handle}.")


@command(users, "delete")
def delete_user(cli: Session, handle: Handle, yes: Yes = False) -> None:
    """Erase a user: their keys, private items and copies of those, runs, notes and proposals."""
    cli.confirm(f"Erase {handle}, with their private items and runs, for good?", yes)
    cli.say({"id": cli.lore.delete_user(handle)}, f"Shut out {handle}. A job erases their data.")


@command(agents, "list")
def list_agents(cli: Session, limit: Limit = 100) -> None:
    """List the agents, oldest first."""
    cli.listing(
        cli.lore.agents(),
        {
            "Handle": lambda agent: agent.handle,
            "Home": lambda agent: agent.home,
            "Writes": lambda agent: [words(scope) for scope in agent.write_scopes],
            "Default": lambda agent: words(agent.default_write_scope),
            "For users": lambda agent: agent.acts_for_users,
        },
        limit,
    )


@command(agents, "create")
def create_agent(
    cli: Session,
    handle: Handle,
    home: Annotated[str, _HOME],
    name: Name = None,
    write_scopes: WriteScopes = None,
    default_write_scope: DefaultWriteScope = None,
    acts_for_users: ActsForUsers = None,
    definition: Definition = None,
    model: Model = None,
    recall_budget: RecallBudget = None,
) -> None:
    """Add an agent. By default it shares nothing that it writes."""
    details = given(name=name, write_scopes=write_scopes, acts_for_users=acts_for_users)
    details |= given(default_write_scope=default_write_scope)
    details |= given(definition=definition, model=model, recall_budget=recall_budget)
    agent = cli.lore.create_agent(handle, home, **details)
    cli.say(agent, f"Created {agent.handle} in {agent.home}. It has no key yet.")


@command(agents, "update")
def update_agent(
    cli: Session,
    handle: Handle,
    home: Annotated[str | None, _HOME] = None,
    name: Name = None,
    rename: Rename = None,
    write_scopes: WriteScopes = None,
    default_write_scope: DefaultWriteScope = None,
    acts_for_users: ActsForUsers = None,
    definition: Definition = None,
    model: Model = None,
    recall_budget: RecallBudget = None,
) -> None:
    """Change an agent. What you leave out stays."""
    changes = given(name=name, write_scopes=write_scopes, acts_for_users=acts_for_users)
    changes |= given(default_write_scope=default_write_scope, home=home, handle=rename)
    changes |= given(definition=definition, model=model, recall_budget=recall_budget)
    agent = cli.lore.update_agent(handle, **changes)
    cli.say(agent, f"Updated {agent.handle}.")


@command(agents, "delete")
def delete_agent(cli: Session, handle: Handle, yes: Yes = False) -> None:
    """Delete an agent with its roles, keys and own items."""
    cli.confirm(f"Delete {handle} and its own items for good?", yes)
    cli.say({"id": cli.lore.delete_agent(handle)}, f"Shut out {handle}. A job erases its data.")
