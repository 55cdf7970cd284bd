"""A legal hold keeps what lies in its scope from being destroyed."""

from collections.abc import Iterable

from worklore import access, policy
from worklore.access import Caller, Scope
from worklore.access.statements import SUBTREE
from worklore.core.errors import PolicyViolation
from worklore.graph import ById, Tx


def held(tx: Tx, organization: str) -> dict[str, Scope]:
    """The organization's scopes that are under a hold, each with the scope that placed it."""
    scopes = {scope.id: scope for scope in tx.all(SUBTREE, ById(id=organization))}
    return {
        id: scopes[in_force.sources["legal_hold"]]
        for id, in_force in policy.in_force(tx, scopes.values()).items()
        if in_force.policy.legal_hold
    }


def refuse(caller: Caller, holders: Iterable[Scope], action: str) -> None:
    """Raises if there is any such scope."""
    for holder in holders:
        where = holder.path if access.may_see(caller, holder) else "a scope of the organization"
        raise PolicyViolation(
            f"A legal hold on {where} forbids {action}. Ask again once an admin there has turned "
            "the policy `legalHold` off."
        )
