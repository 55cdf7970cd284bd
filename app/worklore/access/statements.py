from collections.abc import Sequence
from typing import Any

from worklore.access.models import (
    Actor,
    ApiKey,
    Environment,
    Role,
    Scope,
    SignOn,
    StoredPartition,
    TokenAudience,
)
from worklore.core.time import Instant
from worklore.core.values import Input, Value
from worklore.graph import ById, ByIds, Read, Write


class IdentifyParams(Input):
    hash: str
    now: Instant
    audience: str | None
    user: str | None
    user_link: str | None
    user_audience: str | None
    stand: bool = False
    scope: str | None = None
    agent: str | None = None


class Identity(Value):
    key: str
    environment: Environment
    epoch: str
    erasing: tuple[str, ...]
    actors: tuple[Actor, Actor | None, Actor | None]
    """The key's own, the user that it names, and the agent to preview."""
    needs_token: bool
    """It names a member by handle or id, where keys are forbidden."""
    path: tuple[Scope, ...]
    revisions: tuple[tuple[StoredPartition, int], ...]


class ByRefs(Input):
    refs: Sequence[str]


class ActorsParams(ByRefs):
    organization: str


class ChangeParams(ById):
    changes: dict[str, Any]


class CreateScopeParams(Input):
    scope: dict[str, Any]
    label: str
    parent: str | None


class RepathParams(ById):
    path: str


class MoveParams(ById):
    parent: str


class CreateActorParams(Input):
    actor: dict[str, Any]
    label: str


class HomeParams(ById):
    home: str


class UsersParams(Input):
    organization: str
    guest: bool
    after: str
    limit: int


class SightParams(Input):
    whole: Sequence[str]
    alone: Sequence[str]
    after: str
    limit: int


class Users(Value):
    total: int
    ids: tuple[str, ...]


class RoleParams(Input):
    actor: str
    scope: str
    role: Role


class ScopeGrant(Value):
    actor: str
    scope: str
    role: Role


class CreateKeyParams(Input):
    key: ApiKey
    hash: str


class RevokeKeysParams(ByIds):
    now: Instant


class CreateSignOnParams(ById):
    issuer: str
    audiences: list[dict[str, Any]]


IDENTIFY = Read("access/identify", params=IdentifyParams, row=Identity)

SCOPES = Read("access/scopes", params=ByRefs, row=Scope)
CHILDREN = Read("access/children", params=ByIds, row=Scope)
IN_SIGHT = Read("access/in_sight", params=SightParams, row=tuple[int, list[Scope]])
SUBTREE = Read("access/subtree", params=ById, row=Scope)
LOCK_SCOPE = Write("access/lock_scope", params=ById, row=str)
CREATE_SCOPE = Write("access/create_scope", params=CreateScopeParams, row=str)
CHANGE_SCOPE = Write("access/change_scope", params=ChangeParams, row=str)
REPATH = Write("access/repath", params=RepathParams, row=str)
MOVE_SCOPE = Write("access/move_scope", params=MoveParams, row=str)
DELETE_SCOPE = Write("access/delete_scope", params=ById, row=str)

ACTORS = Read("access/actors", params=ActorsParams, row=Actor)
USERS = Read("access/users", params=UsersParams, row=Users)
HOMES = Read("access/homes", params=ById, row=tuple[str, tuple[str, ...]])
CREATE_ACTOR = Write("access/create_actor", params=CreateActorParams, row=str)
CHANGE_ACTOR = Write("access/change_actor", params=ChangeParams, row=str)
SET_HOME = Write("access/set_home", params=HomeParams, row=str)

GRANTS = Read("access/grants", params=ByIds, row=ScopeGrant)
GRANT = Write("access/grant", params=RoleParams, row=str)
REVOKE = Write("access/revoke", params=RoleParams, row=str)

KEYS = Read("access/keys", params=ByIds, row=ApiKey)
KEYS_OF = Read("access/keys_of", params=ByIds, row=ApiKey)
CREATE_KEY = Write("access/create_key", params=CreateKeyParams, row=str)
CHANGE_KEY = Write("access/change_key", params=ChangeParams, row=ApiKey)
REVOKE_KEYS = Write("access/revoke_keys", params=RevokeKeysParams, row=str)
KEY_BY_HASH = Read("access/key_by_hash", params=ByRefs, row=ApiKey)
MEMBERS_KEYS = Read("access/members_keys", params=ById, row=ApiKey)

SIGN_ON = Read("access/sign_on", params=ById, row=SignOn)
NEVER_KEYED = Read("access/never_keyed", params=ById, row=str)
STOP_AWAITING = Write("access/stop_awaiting", params=ById, row=str)
AUDIENCES = Read("access/audiences", params=ByRefs, row=TokenAudience)
CREATE_SIGN_ON = Write("access/create_sign_on", params=CreateSignOnParams, row=str)
CHANGE_SIGN_ON = Write("access/change_sign_on", params=ChangeParams, row=str)
CLEAR_SIGN_ON = Write("access/clear_sign_on", params=ById, row=str)
