"""Moving a scope inside its organization. Knowledge and grants point at its id, and go with it."""

from collections.abc import Sequence
from dataclasses import dataclass

from worklore import audit
from worklore.access import rules
from worklore.access.lookup import get_scope, load_actors, load_scopes
from worklore.access.models import PLATFORM, Actor, Caller, Role, Scope
from worklore.access.statements import (
    HOMES,
    MOVE_SCOPE,
    REPATH,
    SUBTREE,
    MoveParams,
    RepathParams,
)
from worklore.access.tree import MAY_HOLD, free_path
from worklore.core import limits
from worklore.core.errors import InvalidInput, LimitExceeded
from worklore.core.values import Input, Ref, Slug
from worklore.graph import ById, Tx, WriteTx


class ScopeMove(Input):
    scope: Ref
    parent: Ref
    slug: Slug | None = None


@dataclass(frozen=True)
class Move:
    """A move that the tree's rules allow, and how things would stand after it."""

    scope: Scope
    path: str
    subtree: Sequence[Scope]
    agents: Sequence[Actor]
    """Those whose homes move."""
    old: Sequence[Scope]
    """From its present parent up to the platform."""
    new: Sequence[Scope]

    @property
    def left(self) -> list[Scope]:
        return [scope for scope in self.old if scope.id not in self.new[0].lineage]

    @property
    def entered(self) -> list[Scope]:
        return [scope for scope in self.new if scope.id not in self.old[0].lineage]

    def scope_after(self, scope: Scope) -> Scope:
        return scope.model_copy(update={"lineage": self._lineage(scope.lineage)})

    def actor_after(self, actor: Actor) -> Actor:
        grants = (g.model_copy(update={"lineage": self._lineage(g.lineage)}) for g in actor.grants)
        return actor.model_copy(update={"grants": tuple(grants)})

    def _lineage(self, lineage: tuple[str, ...]) -> tuple[str, ...]:
        if self.scope.id not in lineage:
            return lineage
        return lineage[: lineage.index(self.scope.id) + 1] + self.new[0].lineage


def plan_move(tx: Tx, caller: Caller, wanted: ScopeMove) -> Move:
    """Check a move. The answer stays true only while the organization is locked."""
    scope = get_scope(tx, caller, wanted.scope)
    parent = get_scope(tx, caller, wanted.parent, "parent")
    if scope.parent is None or scope.parent == PLATFORM:
        raise InvalidInput("Only what lies inside an organization moves.", field="scope")
    if scope.level not in MAY_HOLD.get(parent.level, ()):
        raise InvalidInput(
            f"A {scope.level} cannot lie in a {parent.level}. Beneath an organization, the order "
            "is departments, groups, workspaces.",
            field="parent",
        )
    above = load_scopes(tx, scope.lineage + parent.lineage)
    for end in (above[scope.parent], parent):
        rules.require(caller, Role.ADMIN, end, "move a scope")
    if scope.id in parent.lineage:
        raise InvalidInput("A scope cannot lie in itself. Name one outside it.", field="parent")
    subtree = tx.all(SUBTREE, ById(id=scope.id))
    height = max(len(one.lineage) for one in subtree) - len(scope.lineage)
    if len(parent.lineage) + height > limits.SCOPE_DEPTH:
        raise LimitExceeded(f"Scopes nest at most {limits.SCOPE_DEPTH} deep.", field="parent")
    slug = wanted.slug or scope.slug
    stays = (parent.id, slug) == (scope.parent, scope.slug)
    move = Move(
        scope=scope,
        path=scope.path if stays else free_path(tx, parent.path, slug),
        subtree=subtree,
        agents=_agents_in(tx, scope),
        old=[above[id] for id in scope.lineage[1:]],
        new=[above[id] for id in parent.lineage],
    )
    # An agent writes to the scopes above its home, and nobody hands out more than they hold.
    levels = {level.value for agent in move.agents for level in agent.write_scopes}
    for site in move.entered:
        if site.level.value in levels:
            rules.require(caller, Role.ADMIN, site, "move agents that could then write there")
    return move


def _agents_in(tx: Tx, scope: Scope) -> list[Actor]:
    ids = [id for id, home in tx.all(HOMES, ById(id=scope.organization)) if scope.id in home]
    found = load_actors(tx, scope.organization, ids)
    return [found[id] for id in ids if id in found]


def carry_out(tx: WriteTx, caller: Caller, move: Move) -> Scope:
    id = move.scope.id
    if move.path == move.scope.path:
        return move.scope
    tx.run(REPATH, RepathParams(id=id, path=move.path))
    tx.run(MOVE_SCOPE, MoveParams(id=id, parent=move.new[0].id))
    moved = load_scopes(tx, [id])[id]
    # At both ends, since the scope's own log goes with it.
    audit.record(tx, caller, "scope.move.out", move.old[0], id, every_environment=True)
    audit.record(tx, caller, "scope.move.in", moved, id, every_environment=True)
    return moved
