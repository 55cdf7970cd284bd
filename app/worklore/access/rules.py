"""Who may do what. Every function here is pure, and nothing else decides."""

from collections.abc import Container

from worklore.access.models import (
    PLATFORM,
    Actor,
    Audience,
    Caller,
    Environment,
    Partition,
    Role,
    Scope,
)
from worklore.core.errors import Forbidden

_LADDER = (Role.READER, Role.WRITER, Role.REVIEWER, Role.ADMIN)
_AT_LEAST = {role: _LADDER[rung:] for rung, role in enumerate(_LADDER)}
_AT_LEAST[Role.AUDITOR] = (Role.ADMIN, Role.AUDITOR)
_OVERSIGHT = (Role.REVIEWER, Role.ADMIN, Role.AUDITOR)
_ANY = (None, *Role)


def _parties(caller: Caller) -> tuple[Actor, ...]:
    """An agent that acts for a member has only what both have. A guest narrows nothing."""
    user = caller.represented
    return (caller.actor, user) if user and not user.guest else (caller.actor,)


def _over(actor: Actor, roles: Container[Role | None], lineage: tuple[str, ...]) -> bool:
    # The operator's role on the platform stops at each tenant's border.
    tenant = lineage[-2] if len(lineage) > 1 else lineage[0]
    return actor.organization == tenant and any(
        grant.role in roles and grant.scope in lineage for grant in actor.grants
    )


def _over_or_under(actor: Actor, roles: Container[Role | None], lineage: tuple[str, ...]) -> bool:
    return any(
        grant.role in roles and lineage[0] in grant.lineage for grant in actor.grants
    ) or _over(actor, roles, lineage)


def holds(caller: Caller, role: Role, lineage: tuple[str, ...]) -> bool:
    """Whether the caller has `role`, or one that includes it, on the scope with this lineage."""
    return all(_over(party, _AT_LEAST[role], lineage) for party in _parties(caller))


def holds_somewhere(caller: Caller, role: Role) -> bool:
    grants = (grant for party in _parties(caller) for grant in party.grants)
    return any(holds(caller, role, grant.lineage) for grant in grants)


def oversees(caller: Caller, lineage: tuple[str, ...]) -> bool:
    """Whether the caller reads what that scope's reviewers read."""
    return all(_over(party, _OVERSIGHT, lineage) for party in _parties(caller))


def may_stand(caller: Caller, scope: Scope) -> bool:
    """A caller stands where it works, and anywhere above, since that shows nothing more."""
    return may_stand_at(caller, scope.lineage)


def may_stand_at(caller: Caller, lineage: tuple[str, ...]) -> bool:
    return all(_over_or_under(party, _ANY, lineage) for party in _parties(caller))


def may_see(caller: Caller, scope: Scope) -> bool:
    """Whether the scope exists for this caller. Its organization and the root always do."""
    return scope.id in (caller.organization, PLATFORM) or may_stand(caller, scope)


def in_sight(caller: Caller, top: Scope) -> tuple[list[str], list[str]]:
    """All that `may_see` allows at or beneath a visible scope of a tenant, with none named twice:
    the scopes that are seen with everything beneath them, and those that are seen alone."""
    # Sight begins or ends only on the way to a grant.
    parties = _parties(caller)
    ways = {g.lineage[n:] for party in parties for g in party.grants for n in range(len(g.lineage))}
    whole: set[str] = set()
    alone: list[str] = []
    for way in sorted({top.lineage, *(way for way in ways if top.id in way)}, key=len):
        if not whole.isdisjoint(way):
            continue
        if all(_over(party, _ANY, way) for party in parties):
            whole.add(way[0])
        elif way == top.lineage or may_stand_at(caller, way):
            alone.append(way[0])
    return list(whole), alone


def may_see_actor(caller: Caller, actor: Actor) -> bool:
    """Colleagues know of each other. Guests are known only to those who answer for all of them."""
    if actor.organization != caller.organization or actor.erasing:
        return False
    return not actor.guest or actor.id in caller.selves or audits_organization(caller)


def audits_organization(caller: Caller) -> bool:
    return all(
        any(
            g.role in _AT_LEAST[Role.AUDITOR] and g.scope == party.organization
            for g in party.grants
        )
        for party in _parties(caller)
    )


def addresses(partition: Partition, caller: Caller) -> bool:
    """Whether the partition's items are meant for this caller, and so belong in its recall."""
    if partition.owner and partition.owner not in caller.selves:
        return False
    if partition.actor:
        return partition.actor in caller.selves
    if partition.about is Audience.AGENT:
        return caller.actor.is_agent
    if partition.about is Audience.USER:
        return caller.represented is not None or not caller.actor.is_agent
    return True


def may_read(caller: Caller, partition: Partition, scope: Scope, subject: Actor | None) -> bool:
    """The one answer to who reads a partition. `subject` is the actor that it names, if any."""
    if partition.environment is not caller.environment or partition.actor in caller.erasing:
        return False
    if partition.owner:
        return partition.owner in caller.selves and may_see(caller, scope)
    if not may_stand(caller, scope):
        return False
    if addresses(partition, caller):
        return True
    if partition.actor is None:
        return all(_over_or_under(party, _OVERSIGHT, scope.lineage) for party in _parties(caller))
    home = subject.home if subject else None
    return oversees(caller, scope.lineage) or (home is not None and oversees(caller, home.lineage))


def may_keep_private(caller: Caller) -> bool:
    """Everybody but an actor who only audits."""
    return any(grant.role is not Role.AUDITOR for grant in caller.actor.grants)


def require(caller: Caller, role: Role, scope: Scope, action: str) -> None:
    if not holds(caller, role, scope.lineage):
        raise Forbidden(f"To {action} you need {role} on {scope.path}. Ask one of its admins.")


def require_production(caller: Caller) -> None:
    if caller.environment is not Environment.PRODUCTION:
        raise Forbidden("All environments share what this would change. Use a production key.")


def require_admin(caller: Caller, scope: Scope, action: str) -> None:
    """For the tree, members, grants and keys."""
    require(caller, Role.ADMIN, scope, action)
    require_production(caller)
