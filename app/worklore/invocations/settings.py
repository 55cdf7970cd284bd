"""An agent's permissions, and the names and texts that `access` lies too low to screen."""

from collections.abc import Sequence

from worklore import access
from worklore.access import Actor, ApiKey, Caller, Scope
from worklore.access.actors import record_change
from worklore.access.descriptions import describe, load_descriptions
from worklore.core.errors import Forbidden, LimitExceeded
from worklore.core.values import Ref
from worklore.graph import ByIds, Tx, WriteTx
from worklore.invocations import limits
from worklore.invocations.permissions import Permissions, from_stored
from worklore.invocations.rules import may_inspect
from worklore.invocations.screening import screened
from worklore.invocations.statements import PERMISSIONS, PERMIT, PermitParams
from worklore.policy.naming import screen_names


class PermissionsChange(Permissions):
    """Only the fields that were given change."""

    agent: Ref


def create_user(tx: WriteTx, caller: Caller, new: access.NewUser) -> Actor:
    user = access.create_user(tx, caller, new)
    screen_names(tx, user.organization, handle=new.handle, name=new.name)
    return user


def update_user(tx: WriteTx, caller: Caller, change: access.UserChange) -> Actor:
    user = access.update_user(tx, caller, change)
    screen_names(tx, user.organization, handle=change.handle, name=change.name)
    return user


def create_key(tx: WriteTx, caller: Caller, new: access.NewKey) -> tuple[ApiKey, str]:
    issued = access.create_key(tx, caller, new)
    screen_names(tx, caller.organization, name=new.name)
    return issued


def update_key(tx: WriteTx, caller: Caller, change: access.KeyChange) -> ApiKey:
    key = access.update_key(tx, caller, change)
    screen_names(tx, caller.organization, name=change.name)
    return key


def create_agent(tx: WriteTx, caller: Caller, new: access.NewAgent) -> Actor:
    return _define(tx, access.create_agent(tx, caller, new), new)


def update_agent(tx: WriteTx, caller: Caller, change: access.AgentChange) -> Actor:
    return _define(tx, access.update_agent(tx, caller, change), change)


def create_organization(
    tx: WriteTx, caller: Caller, new: access.NewOrganization
) -> tuple[Scope, ApiKey, str]:
    organization, key, secret = access.create_organization(tx, caller, new)
    screen_names(tx, organization.id, slug=new.slug, name=new.name)
    return organization, key, secret


def create_scope(tx: WriteTx, caller: Caller, new: access.NewScope) -> Scope:
    return _describe(tx, access.create_scope(tx, caller, new), new)


def update_scope(tx: WriteTx, caller: Caller, change: access.ScopeChange) -> Scope:
    return _describe(tx, access.update_scope(tx, caller, change), change)


def _define(tx: WriteTx, agent: Actor, given: access.NewAgent | access.AgentChange) -> Actor:
    screen_names(tx, _site(agent), handle=given.handle, name=given.name, model=given.model)
    if given.definition is not None:
        describe(tx, agent.id, screened(tx, _site(agent), given.definition, "definition"))
    return agent


def _site(agent: Actor) -> str:
    return agent.home.scope if agent.home else agent.organization


def _describe(tx: WriteTx, scope: Scope, given: access.NewScope | access.ScopeChange) -> Scope:
    screen_names(tx, scope.id, slug=given.slug, name=given.name, defaultModel=given.default_model)
    if given.description is not None:
        describe(tx, scope.id, screened(tx, scope.id, given.description, "description"))
    return scope


def definitions(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, str]:
    return load_descriptions(tx, _inspectable(tx, caller, ids))


def _inspectable(tx: Tx, caller: Caller, ids: Sequence[str]) -> list[str]:
    agents = access.get_actors(tx, caller, ids).values()
    return list({agent.id for agent in agents if may_inspect(caller, agent)})


def descriptions(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, str]:
    """The operator sees that a tenant exists, and not what it says of itself."""
    return load_descriptions(tx, list({s.id for s in access.get_scopes(tx, caller, ids).values()}))


def load_permissions(tx: Tx, ids: Sequence[str]) -> dict[str, Permissions]:
    stored = dict(tx.all(PERMISSIONS, ByIds(ids=ids)))
    return {id: from_stored(stored.get(id)) for id in ids}


def get_permissions(tx: Tx, caller: Caller, refs: Sequence[str]) -> dict[str, Permissions]:
    agents = access.get_actors(tx, caller, refs)
    shown = {ref: one.id for ref, one in agents.items() if one.home and may_inspect(caller, one)}
    found = load_permissions(tx, list(set(shown.values())))
    return {ref: found[id] for ref, id in shown.items()}


def set_permissions(tx: WriteTx, caller: Caller, change: PermissionsChange) -> Permissions:
    agent = access.managed(tx, caller, change.agent, agent=True)
    if caller.actor.is_agent:
        raise Forbidden("An agent cannot set what agents may do. Use a person's key.")
    before = load_permissions(tx, [agent.id])[agent.id]
    changes = {name: getattr(change, name) for name in change.model_fields_set - {"agent"}}
    for name in changes.keys() & {"limits", "autonomous_limits"}:
        given = changes[name].model_dump(by_alias=False, exclude_unset=True)
        changes[name] = getattr(before, name).model_copy(update=given)
    after = before.model_copy(update=changes)
    settings = after.model_dump_json(exclude_none=True)
    if len(settings.encode()) > limits.PERMISSIONS_BYTES:
        raise LimitExceeded(
            f"The rules take more than {limits.PERMISSIONS_BYTES:,} bytes. Use wider patterns.",
            field="tools",
        )
    screen_names(tx, _site(agent), tools=[rule.model_dump(mode="json") for rule in change.tools])
    tx.run(PERMIT, PermitParams(id=agent.id, settings=settings))
    record_change(tx, caller, agent, "agent.permit", agent.id, *(rule.id for rule in after.tools))
    return after
