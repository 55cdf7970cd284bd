"""Users, guests and agents."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

from worklore import audit
from worklore.access import rules
from worklore.access.authority import require_command
from worklore.access.descriptions import Definition
from worklore.access.lookup import (
    get_actor,
    get_scope,
    keys_forbidden,
    load_actors,
    load_scopes,
    organization_of,
)
from worklore.access.models import (
    PLATFORM,
    Actor,
    Caller,
    Grant,
    Role,
    Scope,
    ScopeLevel,
    WriteScope,
)
from worklore.access.roles import require_another_admin
from worklore.access.statements import (
    CHANGE_ACTOR,
    CREATE_ACTOR,
    HOMES,
    SET_HOME,
    USERS,
    ChangeParams,
    CreateActorParams,
    HomeParams,
    UsersParams,
)
from worklore.access.tree import ModelName, lock_organization
from worklore.core import limits
from worklore.core.errors import Conflict, Forbidden, InvalidInput, NotFound
from worklore.core.ids import new_id
from worklore.core.paging import Page, Paging, cut, oldest_first
from worklore.core.time import iso
from worklore.core.values import Handle, Input, Label, Ref, no_more_than
from worklore.graph import ById, Tx, WriteTx


def _not_organization(scope: WriteScope) -> WriteScope:
    if scope is WriteScope.ORGANIZATION:
        raise ValueError("cannot be ORGANIZATION: sharing that widely is always explicit")
    return scope


DefaultWriteScope = Annotated[WriteScope, AfterValidator(_not_organization)]
WriteScopes = Annotated[
    tuple[WriteScope, ...], AfterValidator(lambda scopes: tuple(dict.fromkeys(scopes)))
]
Levels = Annotated[
    tuple[ScopeLevel, ...], AfterValidator(lambda levels: tuple(dict.fromkeys(levels)))
]


class AgentSettings(Input):
    model: ModelName | None = None
    recall_budget: Annotated[int, Field(ge=0), no_more_than(limits.RECALL_BUDGET)] | None = None
    inherited_levels: Levels | None = None
    definition: Definition | None = Field(default=None, exclude=True)
    """Stored by `invocations`, which screens it."""


class NewUser(Input):
    handle: Handle
    name: Label | None = None


class NewAgent(NewUser, AgentSettings):
    home: Ref
    write_scopes: WriteScopes
    default_write_scope: DefaultWriteScope
    acts_for_users: bool


class UserChange(Input):
    user: Ref
    handle: Handle | None = None
    name: Label | None = None
    guest: bool | None = None


class AgentChange(AgentSettings):
    agent: Ref
    handle: Handle | None = None
    name: Label | None = None
    home: Ref | None = None
    write_scopes: WriteScopes | None = None
    default_write_scope: DefaultWriteScope | None = None
    acts_for_users: bool | None = None


def insert_actor(tx: WriteTx, actor: Actor) -> None:
    stored = actor.model_dump(exclude={"grants"})
    label = "Agent" if actor.is_agent else "User"
    tx.run(CREATE_ACTOR, CreateActorParams(actor=stored, label=label))
    if actor.home:
        tx.run(SET_HOME, HomeParams(id=actor.id, home=actor.home.scope))


def create_user(tx: WriteTx, caller: Caller, new: NewUser) -> Actor:
    if not rules.holds_somewhere(caller, Role.ADMIN):
        raise Forbidden("To add a user you need ADMIN on a scope. Ask an admin.")
    rules.require_production(caller)
    lock_organization(tx, caller)
    user = Actor(
        id=new_id("user"),
        organization=caller.organization,
        created_at=tx.now(),
        awaits_link=keys_forbidden(tx, caller.organization),
        **dict(new),
    )
    return _create(tx, caller, user, "user.create", organization_of(tx, caller))


def create_agent(tx: WriteTx, caller: Caller, new: NewAgent) -> Actor:
    lock_organization(tx, caller)
    home = _home(tx, caller, new.home)
    agent = Actor(
        id=new_id("agent"),
        organization=caller.organization,
        created_at=tx.now(),
        grants=(Grant(lineage=home.lineage),),
        **new.model_dump(exclude={"home"}),
    )
    require_command(tx, caller, agent, "create this agent")
    return _create(tx, caller, agent, "agent.create", home)


def _home(tx: Tx, caller: Caller, ref: str) -> Scope:
    home = get_scope(tx, caller, ref, "home")
    rules.require_admin(caller, home, "house an agent")
    return home


def _create(tx: WriteTx, caller: Caller, actor: Actor, action: str, where: Scope) -> Actor:
    if caller.organization == PLATFORM:
        raise Forbidden("The platform has only its operator. Use an organization's admin key.")
    _require_free(tx, caller, actor.handle)
    insert_actor(tx, actor)
    audit.record(tx, caller, action, where, actor.id, every_environment=True)
    return actor


def _require_free(tx: Tx, caller: Caller, handle: str) -> None:
    holder = load_actors(tx, caller.organization, [handle]).get(handle)
    if holder and holder.erasing:
        raise Conflict("Its last holder is still being erased. Try again shortly.", field="handle")
    if holder:
        raise Conflict(
            "A user, guest or agent already has it. Choose another, or make a guest a member "
            "with userUpdate.",
            field="handle",
        )


def update_user(tx: WriteTx, caller: Caller, change: UserChange) -> Actor:
    user = managed(tx, caller, change.user, agent=False)
    if change.guest and not user.guest:
        raise InvalidInput("A member cannot become a guest. Revoke their roles.", field="guest")
    # Agents name people by handle, so its next holder would be given what is meant for them.
    renamed = change.handle not in (None, user.handle) and user.id != caller.actor.id
    if renamed and keys_forbidden(tx, user.organization):
        raise Forbidden(
            "While keys are forbidden, no admin changes another's handle. Change their name, or "
            "ask the operator to permit keys first.",
            field="handle",
        )
    changes = change.model_dump(exclude={"user"}, exclude_none=True)
    if user.guest and change.guest is False:  # what a guest holds was open to every agent anyway
        changes["awaitsLink"] = keys_forbidden(tx, user.organization)
    return _update(tx, caller, user, changes)


def update_agent(tx: WriteTx, caller: Caller, change: AgentChange) -> Actor:
    agent = managed(tx, caller, change.agent, agent=True)
    if change.home is not None:
        tx.run(SET_HOME, HomeParams(id=agent.id, home=_home(tx, caller, change.home).id))
    changes = change.model_dump(exclude={"agent", "home"}, exclude_none=True)
    agent = _update(tx, caller, agent, changes)
    require_command(tx, caller, agent, "give an agent these settings")
    return agent


def _update(tx: WriteTx, caller: Caller, actor: Actor, changes: dict[str, Any]) -> Actor:
    if changes.get("handle", actor.handle) != actor.handle:
        _require_free(tx, caller, changes["handle"])
    tx.run(CHANGE_ACTOR, ChangeParams(id=actor.id, changes=changes))
    actor = get_actor(tx, caller, actor.id)
    record_change(tx, caller, actor, "agent.update" if actor.is_agent else "user.update", actor.id)
    return actor


def managed(tx: WriteTx, caller: Caller, ref: str, *, agent: bool) -> Actor:
    """The user or agent that the caller means to change, if it may."""
    what = "agent" if agent else "user"
    lock_organization(tx, caller)
    actor = get_actor(tx, caller, ref, what)
    if actor.is_agent != agent:
        raise NotFound("user or agent", field=what)
    require_command(tx, caller, actor, f"change this {what}")
    return actor


def set_active(tx: WriteTx, caller: Caller, ref: str, active: bool) -> Actor:
    """While an actor is deactivated its keys are refused and no agent acts for it. All is kept."""
    verb = "reactivate" if active else "deactivate"
    lock_organization(tx, caller)
    actor = get_actor(tx, caller, ref)
    require_command(tx, caller, actor, f"{verb} an actor")
    if active == (actor.deactivated_at is None):
        return actor
    if not active:
        require_another_admin(tx, actor)
    since = None if active else iso(tx.now())
    tx.run(CHANGE_ACTOR, ChangeParams(id=actor.id, changes={"deactivatedAt": since}))
    record_change(tx, caller, actor, f"{'agent' if actor.is_agent else 'user'}.{verb}", actor.id)
    return get_actor(tx, caller, actor.id)


def record_change(tx: WriteTx, caller: Caller, actor: Actor, action: str, *targets: str) -> None:
    site = actor.home.scope if actor.home else actor.organization
    audit.record(
        tx, caller, action, load_scopes(tx, [site])[site], *targets, every_environment=True
    )


def users(tx: Tx, caller: Caller, guests: bool, paging: Paging) -> Page[Actor]:
    if not (
        rules.audits_organization(caller) if guests else rules.holds_somewhere(caller, Role.AUDITOR)
    ):
        raise Forbidden(
            "To list members you need ADMIN or AUDITOR on a scope, and for guests on the "
            "organization."
        )
    params = UsersParams(
        organization=caller.organization,
        guest=guests,
        after=paging.after or "",
        limit=paging.first + 1,
    )
    found = tx.one(USERS, params)
    by_id = load_actors(tx, caller.organization, found.ids)
    return cut([by_id[id] for id in found.ids if id in by_id], paging, found.total)


def agents(tx: Tx, caller: Caller, paging: Paging) -> Page[Actor]:
    """The agents that live where the caller may stand."""
    homes = tx.all(HOMES, ById(id=caller.organization))
    page = oldest_first([id for id, home in homes if rules.may_stand_at(caller, home)], paging, str)
    by_id = load_actors(tx, caller.organization, page.nodes)
    found = [by_id[id] for id in page.nodes if id in by_id]
    return Page(found, page.has_next_page, page.end_cursor, page.total_count)
