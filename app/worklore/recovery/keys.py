"""Getting back in: as the operator, or as an organization's admin."""

from dataclasses import dataclass
from itertools import count

from worklore import access
from worklore.access import PLATFORM, ApiKey, Credentials, Environment, NewKey, Role, Scope
from worklore.access.keys import insert_key, revoke_all
from worklore.access.sign_on import permit_keys
from worklore.access.statements import KEYS_OF, LOCK_SCOPE
from worklore.core.errors import Conflict, Unauthenticated
from worklore.graph import ById, ByIds, Tx, WriteTx
from worklore.recovery.statements import LOCKED_OUT, LockedOutParams
from worklore.transfer import host


@dataclass(frozen=True)
class Rotated:
    key: str
    revoked: int


@dataclass(frozen=True)
class Recovered:
    organization: str
    admin: str
    key: str
    secret: str
    keys_permitted: bool
    """The organization forbade keys for people, and no longer does."""


def rotate_operator_keys(tx: WriteTx, secret: str) -> Rotated:
    """Leave the operator with this one key, in any environment."""
    tx.run(LOCK_SCOPE, ById(id=PLATFORM))
    old = [key for key in _operator_keys(tx) if not key.revoked_at]
    revoke_all(tx, host.host(tx), access.load_scopes(tx, [PLATFORM])[PLATFORM], old)
    return Rotated(_issue_to_operator(tx, secret).id, len(old))


def is_operator_key(tx: Tx, secret: str) -> bool:
    try:
        caller = access.identify(tx, Credentials.of(secret))
    except Unauthenticated:
        return False
    return (caller.organization, caller.environment) == (PLATFORM, Environment.PRODUCTION)


def ensure_operator_key(tx: WriteTx, secret: str | None) -> str | None:
    """That secret if it works, or a new one. None for an operator who keeps theirs elsewhere."""
    if secret is None and any(key.is_lasting for key in _operator_keys(tx)):
        return None
    if not (secret and is_operator_key(tx, secret)):
        _issue_to_operator(tx, secret := access.new_secret())
    return secret


def _operator_keys(tx: Tx) -> list[ApiKey]:
    return tx.all(KEYS_OF, ByIds(ids=[host.host(tx).actor_id]))


def _issue_to_operator(tx: WriteTx, secret: str) -> ApiKey:
    operator = host.host(tx).actor_id
    key = insert_key(tx, NewKey(actor=operator), secret, operator)
    host.record_on_platform(tx, "operator.recover", key.id, operator)
    return key


def recover_admin(tx: WriteTx, slug: str) -> Recovered:
    """Issue a key to the first admin if it still is one, or else to a new one: never a person's."""
    organization = host.organization(tx, slug)
    # This takes the organization's lock too. A broken issuer must not keep everybody out.
    permitted = permit_keys(tx, host.host(tx), organization)
    handles = ("admin" if number == 1 else f"admin-{number}" for number in count(1))
    handle = next(handle for handle in handles if _may_take(tx, organization, handle))
    key, secret = host.hand_over(tx, organization, handle, "organization.recover")
    try:
        access.identify(tx, Credentials.of(secret))
    except Unauthenticated:
        raise Conflict(f"{organization.path} is being deleted, and that is for good.") from None
    return Recovered(organization.path, handle, key.id, secret, permitted)


def _may_take(tx: Tx, organization: Scope, handle: str) -> bool:
    holder = access.load_actors(tx, organization.id, [handle]).get(handle)
    if holder is None:
        return True
    administers = any((g.scope, g.role) == (organization.id, Role.ADMIN) for g in holder.grants)
    return handle == "admin" and administers and not (holder.deactivated_at or holder.is_agent)


def locked_out(tx: Tx) -> list[str]:
    """The slugs of the organizations in which no admin can get in."""
    return tx.all(LOCKED_OUT, LockedOutParams(now=tx.now()))
