"""Finding scopes, actors and partitions. What the caller may not see is simply absent."""

from collections.abc import Collection, Iterable, Sequence

from worklore.access import rules
from worklore.access.models import Actor, Caller, Partition, Scope, SignOn
from worklore.access.statements import ACTORS, SCOPES, SIGN_ON, ActorsParams, ByRefs
from worklore.core.errors import NotFound
from worklore.graph import ById, Tx


def load_scopes(tx: Tx, refs: Iterable[str]) -> dict[str, Scope]:
    """Scopes by id and by path, whoever asks. For deciding, never for showing."""
    wanted = list(set(refs))
    scopes = tx.all(SCOPES, ByRefs(refs=wanted)) if wanted else []
    return {ref: scope for scope in scopes for ref in (scope.id, scope.path)}


def load_actors(tx: Tx, organization: str, refs: Iterable[str]) -> dict[str, Actor]:
    """One organization's actors by id and by handle. For deciding, never for showing."""
    params = ActorsParams(organization=organization, refs=list(set(refs)))
    actors = tx.all(ACTORS, params) if params.refs else []
    return {ref: actor for actor in actors for ref in (actor.id, actor.handle)}


def load_sign_on(tx: Tx, organization: str) -> SignOn | None:
    return tx.first(SIGN_ON, ById(id=organization))


def keys_forbidden(tx: Tx, organization: str) -> bool:
    sign_on = load_sign_on(tx, organization)
    return sign_on is not None and sign_on.keys_forbidden


def get_scopes(tx: Tx, caller: Caller, refs: Iterable[str]) -> dict[str, Scope]:
    return {ref: s for ref, s in load_scopes(tx, refs).items() if rules.may_see(caller, s)}


def get_actors(tx: Tx, caller: Caller, refs: Iterable[str]) -> dict[str, Actor]:
    actors = load_actors(tx, caller.organization, refs)
    return {ref: actor for ref, actor in actors.items() if rules.may_see_actor(caller, actor)}


def get_scope(tx: Tx, caller: Caller, ref: str, field: str = "scope") -> Scope:
    if scope := get_scopes(tx, caller, [ref]).get(ref):
        return scope
    raise NotFound("scope", field=field)


def get_actor(tx: Tx, caller: Caller, ref: str, field: str = "actor") -> Actor:
    if actor := get_actors(tx, caller, [ref]).get(ref):
        return actor
    raise NotFound("user or agent", field=field)


def organization_of(tx: Tx, caller: Caller) -> Scope:
    return get_scope(tx, caller, caller.organization)


def readable(
    tx: Tx, caller: Caller, partitions: Collection[Partition], at_hand: Iterable[Scope] = ()
) -> dict[Partition, Scope]:
    """Those of the partitions that the caller may read, each with its scope.

    Scopes `at_hand` were read just now, and are not read again.
    """
    scopes = {scope.id: scope for scope in at_hand}
    scopes |= load_scopes(tx, {partition.scope for partition in partitions} - scopes.keys())
    others: Sequence[str] = [
        partition.actor
        for partition in partitions
        if partition.actor and not partition.owner and partition.actor not in caller.selves
    ]
    subjects = load_actors(tx, caller.organization, others)
    return {
        partition: scope
        for partition in partitions
        if (scope := scopes.get(partition.scope))
        and rules.may_read(caller, partition, scope, subjects.get(partition.actor or ""))
    }
