"""Agents and scopes with their long texts, which `access` lies too low to screen."""

from collections.abc import Sequence

from worklore import access
from worklore.access import Actor, Caller, Scope
from worklore.access.descriptions import describe, load_descriptions
from worklore.graph import Tx, WriteTx
from worklore.invocations.screening import screened


def create_agent(tx: WriteTx, caller: Caller, new: access.NewAgent) -> Actor:
    return _define(tx, caller, access.create_agent(tx, caller, new), new.definition)


def update_agent(tx: WriteTx, caller: Caller, change: access.AgentChange) -> Actor:
    return _define(tx, caller, access.update_agent(tx, caller, change), change.definition)


def create_scope(tx: WriteTx, caller: Caller, new: access.NewScope) -> Scope:
    return _describe(tx, caller, access.create_scope(tx, caller, new), new.description)


def update_scope(tx: WriteTx, caller: Caller, change: access.ScopeChange) -> Scope:
    return _describe(tx, caller, access.update_scope(tx, caller, change), change.description)


def _define(tx: WriteTx, caller: Caller, agent: Actor, text: str | None) -> Actor:
    if text is not None and agent.home:
        describe(tx, agent.id, screened(tx, caller, agent.home.scope, text, "definition"))
    return agent


def _describe(tx: WriteTx, caller: Caller, scope: Scope, text: str | None) -> Scope:
    if text is not None:
        describe(tx, scope.id, screened(tx, caller, scope.id, text, "description"))
    return scope


def may_inspect(caller: Caller, agent: Actor) -> bool:
    """How an agent is told to work is shown to itself and to those who oversee its home."""
    home = agent.home
    return agent.id == caller.actor.id or (
        home is not None and access.oversees(caller, home.lineage)
    )


def definitions(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, str]:
    agents = access.get_actors(tx, caller, ids).values()
    return load_descriptions(tx, list({one.id for one in agents if may_inspect(caller, one)}))


def descriptions(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, str]:
    """The operator sees that a tenant exists, and not what it says of itself."""
    return load_descriptions(tx, list({s.id for s in access.get_scopes(tx, caller, ids).values()}))
