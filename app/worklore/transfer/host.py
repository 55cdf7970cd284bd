"""How the audit log names whoever has access to the host: as the operator, with no key."""

from worklore import access, audit
from worklore.access import (
    PLATFORM,
    Actor,
    ApiKey,
    Caller,
    Environment,
    NewKey,
    Role,
    Scope,
    ScopeLevel,
)
from worklore.access.actors import insert_actor
from worklore.access.keys import insert_key
from worklore.access.models import Grant
from worklore.access.statements import GRANT, RoleParams
from worklore.core.errors import NotFound
from worklore.core.ids import new_id
from worklore.graph import Tx, WriteTx


def host(tx: Tx) -> Caller:
    operator = access.load_actors(tx, PLATFORM, ["operator"])["operator"]
    return Caller(key=PLATFORM, environment=Environment.PRODUCTION, actor=operator, epoch="")


def as_admin(tx: Tx, organization: Scope) -> Caller:
    """The host, able to call what an admin of that organization can."""
    caller, grant = host(tx), Grant(role=Role.ADMIN, lineage=organization.lineage)
    actor = caller.actor.model_copy(update={"organization": organization.id, "grants": (grant,)})
    return caller.model_copy(update={"actor": actor})


def organization(tx: Tx, slug: str) -> Scope:
    found = access.load_scopes(tx, [slug]).get(slug)
    if found is None or found.level is not ScopeLevel.ORGANIZATION:
        missing = NotFound("organization")
        missing.message = f"This database has no organization {slug!r}. Give its slug or its id."
        raise missing
    return found


def record_on_platform(tx: WriteTx, action: str, *targets: str) -> None:
    platform = access.load_scopes(tx, [PLATFORM])[PLATFORM]
    audit.record(tx, host(tx), action, platform, *targets, every_environment=True)


def record(tx: WriteTx, action: str, organization: Scope, *targets: str) -> None:
    """In the platform's log, and in the organization's."""
    targets = (organization.id, *targets)
    record_on_platform(tx, action, *targets)
    audit.record(tx, host(tx), action, organization, *targets, every_environment=True)


def hand_over(
    tx: WriteTx, organization: Scope, handle: str, action: str, *targets: str
) -> tuple[ApiKey, str]:
    """Issue a key to this admin, who is created if the handle is free, and log it as `action`."""
    id = organization.id
    admin = access.load_actors(tx, id, [handle]).get(handle)
    if admin is None:
        admin = Actor(id=new_id("user"), organization=id, handle=handle, created_at=tx.now())
        insert_actor(tx, admin)
        tx.run(GRANT, RoleParams(actor=admin.id, scope=id, role=Role.ADMIN))
    secret = access.new_secret()
    key = insert_key(tx, NewKey(actor=admin.id), secret, host(tx).actor_id)
    record(tx, action, organization, admin.id, key.id, *targets)
    return key, secret
