"""Setting a policy, and reading it back."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic.alias_generators import to_camel

from worklore import access, audit
from worklore.access import PLATFORM, Caller, Role, Scope
from worklore.core.errors import Conflict, InvalidInput, PolicyViolation
from worklore.core.ids import new_id
from worklore.core.values import Input, Label, Ref
from worklore.graph import ById, ByIds, Tx, WriteTx
from worklore.policy.inheritance import TIGHTER, InForce, at, in_force
from worklore.policy.models import Policy, PolicyVersion
from worklore.policy.statements import CLOSING, SET, VERSIONS, SetParams

_NAMES = {to_camel(name): name for name in Policy.model_fields}


class PolicyChange(Input):
    scope: Ref
    settings: Policy = Policy()
    inherit: tuple[Label, ...] = ()
    expected_version: int | None = None


class ScopePolicy(NamedTuple):
    scope: Scope
    in_force: InForce


def set_policy(tx: WriteTx, caller: Caller, change: PolicyChange) -> ScopePolicy:
    access.lock_organization(tx, caller)
    # Deletion looks for a legal hold under the same lock, so one of the two is always refused.
    if tx.first(CLOSING, ById(id=caller.organization)):
        raise Conflict("The organization is being deleted, and no policy can stop that now.")
    scope = access.get_scope(tx, caller, change.scope)
    access.require_admin(caller, scope, "set policy")
    if scope.id == PLATFORM:
        raise InvalidInput("Each organization sets its own policy. Name one.", field="scope")
    if change.expected_version not in (None, scope.policy_version):
        raise Conflict(
            f"The policy is at version {scope.policy_version}. Read it again.",
            field="expectedVersion",
        )
    if unknown := set(change.inherit) - _NAMES.keys():
        raise InvalidInput(f"{min(unknown)!r} is none of {', '.join(_NAMES)}.", field="inherit")
    given = {name: getattr(change.settings, name) for name in change.settings.model_fields_set}
    if scope.parent and scope.parent != PLATFORM:
        inherited = at(tx, access.load_scopes(tx, [scope.parent])[scope.parent])
        for name, value in sorted(given.items()):
            if TIGHTER[name].loosens(getattr(inherited, name), value):
                raise PolicyViolation(
                    "A scope may tighten what it inherits, never loosen it. Change it above.",
                    field=f"settings.{to_camel(name)}",
                )

    before = Policy.model_validate_json(scope.policy or "{}")
    kept = before.model_fields_set - {_NAMES[name] for name in change.inherit}
    own = {name: getattr(before, name) for name in kept}
    for name, value in given.items():
        own[name] = TIGHTER[name].changed(own[name], value) if name in own else value
    stored = Policy(**own).model_dump_json(exclude_unset=True)
    if stored != (scope.policy or "{}"):
        params = SetParams(
            id=new_id("policy"),
            scope=scope.id,
            settings=stored,
            author=caller.actor.id,
            now=tx.now(),
        )
        tx.run(SET, params)
        audit.record(tx, caller, "policy.set", scope, params.id, every_environment=True)
    return policies(tx, caller, [scope.id])[scope.id]


def policies(tx: Tx, caller: Caller, refs: Sequence[str]) -> dict[str, ScopePolicy]:
    """Whoever may see a scope may read the rules that bind them there."""
    scopes = access.get_scopes(tx, caller, refs)
    found = in_force(tx, list(scopes.values()))
    return {ref: ScopePolicy(scope, found[scope.id]) for ref, scope in scopes.items()}


def histories(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, list[PolicyVersion]]:
    scopes = access.get_scopes(tx, caller, ids)
    found: dict[str, list[PolicyVersion]] = {
        scope.id: []
        for scope in scopes.values()
        if access.holds(caller, Role.AUDITOR, scope.lineage)
    }
    for version in tx.all(VERSIONS, ByIds(ids=list(found))):
        found[version.scope].append(version)
    return found
