"""The first scope, actor and key: of the platform, and of each organization."""

from collections.abc import Callable

from worklore import audit
from worklore.access import rules
from worklore.access.actors import insert_actor
from worklore.access.keys import NewKey, insert_key, new_secret
from worklore.access.lookup import load_scopes
from worklore.access.models import PLATFORM, Actor, ApiKey, Caller, Role, Scope, ScopeLevel
from worklore.access.statements import GRANT, RoleParams
from worklore.access.tree import insert_scope
from worklore.core.errors import Forbidden
from worklore.core.ids import new_id
from worklore.core.values import Input, Label, Slug
from worklore.graph import WriteTx


class NewOrganization(Input):
    slug: Slug
    name: Label | None = None


def found_platform(tx: WriteTx, keep_secret: Callable[[], str]) -> bool:
    """On a new database, create the platform and its operator.

    `keep_secret` runs before the commit, so no crash leaves an operator whose key nobody has.
    """
    if load_scopes(tx, [PLATFORM]):
        return False
    platform = insert_scope(tx, None, ScopeLevel.PLATFORM, "platform", "Platform")
    _first_admin(tx, platform, "operator", keep_secret(), issuer=None)
    return True


def create_organization(
    tx: WriteTx, caller: Caller, new: NewOrganization
) -> tuple[Scope, ApiKey, str]:
    if caller.organization != PLATFORM:
        raise Forbidden("Only the operator creates organizations. Use the operator's key.")
    rules.require_production(caller)
    platform = load_scopes(tx, [PLATFORM])[PLATFORM]
    organization = insert_scope(tx, platform, ScopeLevel.ORGANIZATION, new.slug, new.name)
    secret = new_secret()
    key = _first_admin(tx, organization, "admin", secret, issuer=caller.actor.id)
    for log in (platform, organization):
        targets = (organization.id, key.actor, key.id)
        audit.record(tx, caller, "organization.create", log, *targets, every_environment=True)
    return organization, key, secret


def _first_admin(tx: WriteTx, scope: Scope, handle: str, secret: str, issuer: str | None) -> ApiKey:
    admin = Actor(id=new_id("user"), organization=scope.id, handle=handle, created_at=tx.now())
    insert_actor(tx, admin)
    tx.run(GRANT, RoleParams(actor=admin.id, scope=scope.id, role=Role.ADMIN))
    return insert_key(tx, NewKey(actor=admin.id), secret, issuer or admin.id)
