"""An organization sets its policy freely. A scope beneath it can only tighten what it inherits."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from worklore.access import Scope
from worklore.access.statements import ByRefs
from worklore.core.values import Input
from worklore.graph import Tx
from worklore.policy.models import Governed, Policy, Tighter
from worklore.policy.statements import GOVERNED, SCOPES

TIGHTER = {
    name: next(note for note in field.metadata if isinstance(note, Tighter))
    for name, field in Policy.model_fields.items()
}


class InForce(NamedTuple):
    policy: Policy
    sources: Mapping[str, str]
    """For each setting that is not at its default, the id of the scope that decided it."""


def along(path: Sequence[Scope]) -> InForce:
    """The policy at `path[0]`, given the scopes from there up to the platform. Reads nothing."""
    return _fold(tuple((scope.id, scope.policy) for scope in reversed(path[:-1])))


@lru_cache(maxsize=4096)
def _fold(downward: tuple[tuple[str, str | None], ...]) -> InForce:
    values, sources = dict(Policy()), {}
    for depth, (scope, stored) in enumerate(downward):
        own = Policy.model_validate_json(stored or "{}")
        for name in own.model_fields_set:
            combine = TIGHTER[name].of if depth else TIGHTER[name].changed
            value = combine(values[name], getattr(own, name))
            if value != values[name] or name not in sources:
                values[name], sources[name] = value, scope
    return InForce(Policy.model_construct(**values), sources)


def load_scopes(tx: Tx, refs: Iterable[str]) -> dict[str, Scope]:
    """As `access.load_scopes`, for a caller that will ask for their policies."""
    wanted = list(set(refs))
    scopes = tx.all(SCOPES, ByRefs(refs=wanted)) if wanted else []
    return {ref: scope for scope in scopes for ref in (scope.id, scope.path)}


def in_force(tx: Tx, scopes: Collection[Scope]) -> dict[str, InForce]:
    """By scope id, in at most one statement."""
    known = {scope.id: scope for scope in scopes}
    known |= load_scopes(tx, (id for id, one in known.items() if not isinstance(one, Governed)))
    return {id: _of(known[id]) for id in {scope.id for scope in scopes}}


def throughout(tx: Tx, subtree: Collection[Scope]) -> dict[str, InForce]:
    """As `in_force`, for many scopes that were read just now: only the others above are read."""
    known = {scope.id: scope for scope in subtree}
    known |= load_scopes(tx, {id for scope in subtree for id in scope.lineage} - known.keys())
    return {one.id: along([known[id] for id in one.lineage if id in known]) for one in subtree}


def governed(tx: Tx) -> dict[str, Policy]:
    """What is in force at every scope, of any tenant, that has a policy of its own."""
    scopes = load_scopes(tx, tx.all(GOVERNED, Input())).values()
    return {scope.id: _of(scope).policy for scope in scopes}


def _of(scope: Scope) -> InForce:
    own = scope.policies if isinstance(scope, Governed) else ()  # else it was deleted just now
    return _fold(tuple(zip(scope.lineage, own, strict=False))[-2::-1])


def at(tx: Tx, scope: Scope) -> Policy:
    return in_force(tx, [scope])[scope.id].policy
