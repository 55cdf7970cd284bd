"""Granting and revoking roles."""

from collections.abc import Sequence

from worklore import audit
from worklore.access import rules
from worklore.access.lookup import get_actor, get_scope, keys_forbidden, load_actors, load_scopes
from worklore.access.models import Actor, Caller, Role, Scope
from worklore.access.statements import GRANT, GRANTS, KEYS_OF, REVOKE, RoleParams, ScopeGrant
from worklore.access.tree import lock_organization
from worklore.core.errors import Conflict, InvalidInput
from worklore.core.values import Input, Ref
from worklore.graph import ByIds, Tx, WriteTx


class RoleChange(Input):
    actor: Ref
    scope: Ref
    role: Role


def grant_role(tx: WriteTx, caller: Caller, change: RoleChange) -> Scope:
    actor, scope = _parties(tx, caller, change)
    _grant(tx, caller, actor, scope, change.role)
    return scope


def revoke_role(tx: WriteTx, caller: Caller, change: RoleChange) -> Scope:
    actor, scope = _parties(tx, caller, change)
    if change.role not in _roles(actor, scope):
        # Silence here would let an admin believe that an inherited role was gone.
        raise Conflict(
            f"{actor.handle} was not granted {change.role} on {scope.path} itself. "
            "Read their `grants` to see where their roles come from.",
            field="role",
        )
    _revoke(tx, caller, actor, scope, change.role)
    return scope


def set_role(tx: WriteTx, caller: Caller, change: RoleChange) -> Scope:
    """Leave the actor with this one role on the scope."""
    actor, scope = _parties(tx, caller, change)
    for role in _roles(actor, scope) - {change.role}:
        _revoke(tx, caller, actor, scope, role)
    _grant(tx, caller, actor, scope, change.role)
    return scope


def _parties(tx: WriteTx, caller: Caller, change: RoleChange) -> tuple[Actor, Scope]:
    lock_organization(tx, caller)
    scope = get_scope(tx, caller, change.scope)
    actor = get_actor(tx, caller, change.actor)
    rules.require_admin(caller, scope, "change roles")
    if actor.guest:
        raise InvalidInput("A guest has no roles. Make them a member first.", field="actor")
    return actor, scope


def _roles(actor: Actor, scope: Scope) -> set[Role]:
    return {grant.role for grant in actor.grants if grant.role and grant.scope == scope.id}


def _grant(tx: WriteTx, caller: Caller, actor: Actor, scope: Scope, role: Role) -> None:
    tx.run(GRANT, RoleParams(actor=actor.id, scope=scope.id, role=role))
    audit.record(tx, caller, f"role.grant.{role.lower()}", scope, actor.id, every_environment=True)


def _revoke(tx: WriteTx, caller: Caller, actor: Actor, scope: Scope, role: Role) -> None:
    if role is Role.ADMIN and scope.id == actor.organization:
        require_another_admin(tx, actor)
    tx.run(REVOKE, RoleParams(actor=actor.id, scope=scope.id, role=role))
    audit.record(tx, caller, f"role.revoke.{role.lower()}", scope, actor.id, every_environment=True)


def require_another_admin(tx: Tx, leaving: Actor) -> None:
    if _active_admins(tx, leaving.organization) == {leaving.id}:
        raise Conflict(f"{leaving.handle} is the last admin. Make somebody else one first.")
    require_linked_admin(tx, leaving)


def require_linked_admin(tx: Tx, leaving: Actor) -> None:
    """Where keys are forbidden, an admin who cannot sign in is no admin."""
    if not keys_forbidden(tx, leaving.organization):
        return
    keys = tx.all(KEYS_OF, ByIds(ids=list(_active_admins(tx, leaving.organization))))
    if {key.actor for key in keys if key.is_lasting_link} == {leaving.id}:
        raise Conflict(f"{leaving.handle} is the last admin who can sign in. Link another first.")


def _active_admins(tx: Tx, organization: str) -> set[str]:
    grants = tx.all(GRANTS, ByIds(ids=[organization]))
    ids = (grant.actor for grant in grants if grant.role is Role.ADMIN)
    admins = load_actors(tx, organization, ids).values()
    return {admin.id for admin in admins if not admin.deactivated_at}


def grants_on(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, list[ScopeGrant]]:
    """The grants made on each scope itself: all for its admins and auditors, else one's own."""
    scopes = load_scopes(tx, ids)
    found: dict[str, list[ScopeGrant]] = {id: [] for id in ids}
    for grant in tx.all(GRANTS, ByIds(ids=ids)):
        if may_see_grant(caller, grant.actor, scopes[grant.scope].lineage):
            found[grant.scope].append(grant)
    return found


def grants_of(caller: Caller, actor: Actor) -> list[ScopeGrant]:
    return [
        ScopeGrant(actor=actor.id, scope=grant.scope, role=grant.role)
        for grant in sorted(actor.grants, key=lambda grant: (grant.scope, grant.role or ""))
        if grant.role and may_see_grant(caller, actor.id, grant.lineage)
    ]


def may_see_grant(caller: Caller, actor: str, lineage: tuple[str, ...]) -> bool:
    return actor == caller.actor.id or rules.holds(caller, Role.AUDITOR, lineage)
