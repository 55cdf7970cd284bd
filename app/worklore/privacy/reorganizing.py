"""Moving a scope, and working out beforehand who would gain and lose which knowledge."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from worklore import access, index, knowledge, policy
from worklore.access import Actor, Caller, Partition, Scope, rules
from worklore.access.models import Grant
from worklore.access.moving import Move, ScopeMove, carry_out, plan_move
from worklore.access.statements import GRANTS, HOMES
from worklore.core.paging import Page, Paging, cut
from worklore.graph import ById, ByIds, Tx, WriteTx
from worklore.index import Index
from worklore.knowledge import Item
from worklore.policy import Policy
from worklore.privacy import holds

_ACTORS_AT_ONCE = 200


class Shift(NamedTuple):
    """The shared items of one scope that one actor would start, or stop, being able to read."""

    actor: str
    scope: str
    gained: bool
    items: Sequence[Item]

    @property
    def cursor(self) -> str:
        return f"{self.actor} {self.scope} {self.gained:d}"


def move_scope(tx: WriteTx, caller: Caller, wanted: ScopeMove) -> Scope:
    access.lock_organization(tx, caller)  # so no two moves can make a cycle between them
    move = preview_move(tx, caller, wanted)
    rules.require_production(caller)
    return carry_out(tx, caller, move)


def preview_move(tx: Tx, caller: Caller, wanted: ScopeMove) -> Move:
    """Refuses whatever the move itself would."""
    move = plan_move(tx, caller, wanted)
    before, after = _policies(move)
    if before.legal_hold and not after.legal_hold:
        holder = holds.held(tx, move.scope.organization)[move.scope.id]
        holds.refuse(caller, [holder], "moving a scope out from under it")
    return move


def _policies(move: Move) -> tuple[Policy, Policy]:
    before, after = (policy.along([move.scope, *above]) for above in (move.old, move.new))
    return before.policy, after.policy


def changed_settings(move: Move) -> list[str]:
    """The settings of policy that would have another value at the moved scope."""
    before, after = (one.model_dump() for one in _policies(move))
    return [name for name in before if before[name] != after[name]]


def shifts(tx: Tx, caller: Caller, move: Move, catalog: Index[Item], paging: Paging) -> Page[Shift]:
    """By actor and scope. Only shared items that the caller may read take part."""
    found = _shifts(tx, caller, move, catalog, paging.after or "")
    return cut(list(islice(found, paging.first + 1)), paging, cursor=lambda shift: shift.cursor)


def _shifts(
    tx: Tx, caller: Caller, move: Move, catalog: Index[Item], after: str
) -> Iterator[Shift]:
    sites = {scope.id for scope in (*move.subtree, *move.old, *move.new)}
    # Whoever oversees an agent's home reads the items about it, wherever they lie.
    sites |= {p.scope for agent in move.agents for p in index.held_by(tx, agent.id)}
    readable = index.readable_in(tx, caller, list(sites))
    revisions = {partition: at for partition, at in readable.items() if not partition.owner}
    scopes = access.load_scopes(tx, sites)
    subjects = access.load_actors(tx, caller.organization, (p.actor for p in revisions if p.actor))
    moved_scopes = {id: move.scope_after(scope) for id, scope in scopes.items()}
    moved_subjects = {id: move.actor_after(agent) for id, agent in subjects.items()}

    def differences(actor: Actor) -> dict[tuple[str, bool], list[Partition]]:
        now, then = (
            caller.model_copy(update={"actor": one, "represented": None})
            for one in (actor, move.actor_after(actor))
        )
        found = defaultdict(list)
        for p in revisions:
            about = p.actor or ""
            reads = access.may_read(now, p, scopes[p.scope], subjects.get(about))
            will = access.may_read(then, p, moved_scopes[p.scope], moved_subjects.get(about))
            if reads != will:
                found[p.scope, will].append(p)
        return dict(sorted(found.items()))

    @cache
    def live(*partitions: Partition) -> list[Item]:
        shelves = knowledge.shelves(tx, caller, catalog, {p: revisions[p] for p in partitions})
        now = tx.now()
        return [item for shelf in shelves.values() for item in shelf if item.is_live(now)]

    # Users with the same roles read the same shared items.
    known: dict[str | frozenset[Grant], dict[tuple[str, bool], list[Partition]]] = {}
    for actor in _concerned(tx, caller, move, after.partition(" ")[0]):
        alike = actor.id if actor.is_agent else frozenset(actor.grants)
        if alike not in known:
            known[alike] = differences(actor)
        for (scope, gained), partitions in known[alike].items():
            shift = Shift(actor.id, scope, gained, ())
            if shift.cursor > after and (items := live(*partitions)):
                yield shift._replace(items=items)


def _concerned(tx: Tx, caller: Caller, move: Move, start: str) -> Iterator[Actor]:
    """Those with a role or a home in what moves, or in a scope that it leaves or enters."""
    changing = {scope.id for scope in (*move.subtree, *move.left, *move.entered)}
    ids = {grant.actor for grant in tx.all(GRANTS, ByIds(ids=list(changing)))}
    homes = tx.all(HOMES, ById(id=caller.organization))
    ids.update(id for id, home in homes if home[0] in changing)
    ordered = sorted(id for id in ids if id >= start)
    for at in range(0, len(ordered), _ACTORS_AT_ONCE):
        some = ordered[at : at + _ACTORS_AT_ONCE]
        actors = access.get_actors(tx, caller, some)
        for actor in (actors[id] for id in some if id in actors):
            if any(grant.scope in changing for grant in actor.grants):
                yield actor
