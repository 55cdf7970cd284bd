"""API keys. Only a key's hash is stored, so its secret is shown once."""

import secrets
from collections.abc import Iterable, Sequence
from typing import Any

from worklore import audit
from worklore.access import rules
from worklore.access.actors import record_change
from worklore.access.authority import commands, require_command
from worklore.access.identity import Credentials
from worklore.access.lookup import get_actor, keys_forbidden, load_actors
from worklore.access.models import PLATFORM, Actor, ApiKey, Caller, Environment, Scope
from worklore.access.roles import require_linked_admin
from worklore.access.statements import (
    CHANGE_KEY,
    CREATE_KEY,
    KEYS,
    KEYS_OF,
    REVOKE_KEYS,
    ChangeParams,
    CreateKeyParams,
    RevokeKeysParams,
)
from worklore.access.tree import lock_organization
from worklore.core.errors import Conflict, Forbidden, InvalidInput, NotFound
from worklore.core.ids import new_id
from worklore.core.time import GivenInstant, iso
from worklore.core.values import Input, Label, Ref
from worklore.graph import ByIds, Tx, WriteTx


class NewKey(Input):
    actor: Ref
    environment: Environment = Environment.PRODUCTION
    name: Label | None = None
    expires_at: GivenInstant | None = None


class KeyChange(Input):
    id: Ref
    name: Label | None = None
    expires_at: GivenInstant | None = None


def new_secret() -> str:
    return f"wl_{secrets.token_urlsafe(32)}"


def insert_key(tx: WriteTx, new: NewKey, secret: str, issuer: str) -> ApiKey:
    key = ApiKey(
        id=new_id("key"), hint=secret[-4:], created_at=tx.now(), created_by=issuer, **dict(new)
    )
    tx.run(CREATE_KEY, CreateKeyParams(key=key, hash=Credentials.of(secret).hash))
    return key


def create_key(tx: WriteTx, caller: Caller, new: NewKey) -> tuple[ApiKey, str]:
    lock_organization(tx, caller)
    actor = get_actor(tx, caller, new.actor)
    require_command(tx, caller, actor, "issue a key")
    if actor.guest:
        raise InvalidInput("A guest has no keys. Make them a member first.", field="actor")
    if not actor.is_agent and keys_forbidden(tx, actor.organization):
        raise Forbidden(
            "This organization forbids keys for people. Link them to single sign-on with userLink.",
            field="actor",
        )
    if new.expires_at and new.expires_at <= tx.now():
        raise InvalidInput("That time has passed. Give one in the future.", field="expiresAt")
    secret = new_secret()
    key = insert_key(tx, new.model_copy(update={"actor": actor.id}), secret, caller.actor.id)
    record_change(tx, caller, actor, "key.create", key.id, actor.id)
    return key, secret


def update_key(tx: WriteTx, caller: Caller, change: KeyChange) -> ApiKey:
    key, actor = _locked(tx, caller, change.id)
    require_command(tx, caller, actor, "change a key")
    changes = change.model_dump(exclude={"id"}, exclude_unset=True)
    if change.expires_at:
        _require_spare(tx, key, actor)
    return _change(tx, caller, key, actor, "key.update", changes)


def revoke_key(tx: WriteTx, caller: Caller, id: str) -> ApiKey:
    """Anybody may revoke their own keys, since that hands out nothing."""
    key, actor = _locked(tx, caller, id)
    if actor.id != caller.actor.id:
        require_command(tx, caller, actor, "revoke a key")
    rules.require_production(caller)
    if key.revoked_at:
        return key
    _require_spare(tx, key, actor)
    return _change(tx, caller, key, actor, "key.revoke", {"revokedAt": iso(tx.now())})


def revoke_all(tx: WriteTx, caller: Caller, organization: Scope, keys: Sequence[ApiKey]) -> None:
    """People's keys or links. Whoever calls this has decided that the caller may."""
    for key in keys:  # an entry each, which is what a restore replays
        targets = (key.id, key.actor)
        audit.record(tx, caller, "key.revoke", organization, *targets, every_environment=True)
    tx.run(REVOKE_KEYS, RevokeKeysParams(ids=[key.id for key in keys], now=tx.now()))


def _locked(tx: WriteTx, caller: Caller, id: str) -> tuple[ApiKey, Actor]:
    lock_organization(tx, caller)
    if key := get_keys(tx, caller, [id]).get(id):
        return key, get_actor(tx, caller, key.actor)
    raise NotFound("key", field="id")


def _require_spare(tx: Tx, key: ApiKey, actor: Actor) -> None:
    """Nobody else can issue the operator a key, so it keeps a lasting one."""
    if actor.organization == PLATFORM and not any(
        other.id != key.id and other.is_lasting for other in tx.all(KEYS_OF, ByIds(ids=[actor.id]))
    ):
        raise Conflict("This is the operator's last lasting production key. Issue another first.")
    if key.is_lasting_link:
        require_linked_admin(tx, actor)


def _change(
    tx: WriteTx, caller: Caller, key: ApiKey, actor: Actor, action: str, changes: dict[str, Any]
) -> ApiKey:
    record_change(tx, caller, actor, action, key.id, actor.id)
    return tx.run(CHANGE_KEY, ChangeParams(id=key.id, changes=changes))[0]


def get_keys(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, ApiKey]:
    return {key.id: key for key in _visible(tx, caller, tx.all(KEYS, ByIds(ids=ids)))}


def keys_of(tx: Tx, caller: Caller, actors: Sequence[str]) -> dict[str, list[ApiKey]]:
    found: dict[str, list[ApiKey]] = {id: [] for id in actors}
    for key in _visible(tx, caller, tx.all(KEYS_OF, ByIds(ids=actors))):
        found[key.actor].append(key)
    return found


def _visible(tx: Tx, caller: Caller, keys: Sequence[ApiKey]) -> Iterable[ApiKey]:
    """An actor sees every key that was issued in its name, and so does whoever could issue one."""
    actors = load_actors(tx, caller.organization, (key.actor for key in keys))
    everything = rules.audits_organization(caller)
    shown = {
        actor.id
        for actor in actors.values()
        if everything or actor.id == caller.actor.id or commands(tx, caller, actor)
    }
    return (key for key in keys if key.actor in shown)
