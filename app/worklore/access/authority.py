"""Nobody hands out more than they hold: managing an actor needs ADMIN over all that it can do."""

from worklore.access import rules
from worklore.access.lookup import load_scopes, organization_of
from worklore.access.models import Actor, Caller, Role, WriteScope
from worklore.core.errors import Forbidden
from worklore.graph import Tx


def commands(tx: Tx, caller: Caller, actor: Actor) -> bool:
    return all(rules.holds(caller, Role.ADMIN, lineage) for lineage in _reach(tx, caller, actor))


def require_command(tx: Tx, caller: Caller, actor: Actor, action: str) -> None:
    if not commands(tx, caller, actor):
        raise Forbidden(
            f"To {action} you need ADMIN on every scope where {actor.handle} has a role, lives or "
            "may write, and on the organization if it has none or acts for users."
        )
    rules.require_production(caller)


def _reach(tx: Tx, caller: Caller, actor: Actor) -> list[tuple[str, ...]]:
    # An agent that acts for users can name any of them, and so read their private items. One that
    # writes document text can share and forget it at every level above its home.
    if actor.acts_for_users or WriteScope.DOCUMENT in actor.write_scopes or not actor.grants:
        return [organization_of(tx, caller).lineage]
    reach = [grant.lineage for grant in actor.grants]
    if actor.home:
        above = load_scopes(tx, actor.home.lineage).values()
        levels = {write_scope.value for write_scope in actor.write_scopes}
        reach += [scope.lineage for scope in above if scope.level.value in levels]
    return reach
