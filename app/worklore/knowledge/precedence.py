"""Which item wins when two disagree. Pure: a total order, and what hides what along it."""

from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from worklore.access import Audience
from worklore.knowledge.models import Draft, Item, KnowledgeKind


class PrecedenceRule(StrEnum):
    """The first difference between two items, which decides their order."""

    AUTHORITY = "AUTHORITY"
    """Guidelines come first, and document text last."""
    BINDING = "BINDING"
    """Bound to the run, then to the session, then unbound."""
    DISTANCE = "DISTANCE"
    """The nearer scope."""
    AUDIENCE = "AUDIENCE"
    """This user, this agent, any user, any agent, all."""
    ATTACHMENT = "ATTACHMENT"
    """Attached to the step, then to a nearer workflow, then to none."""
    KIND = "KIND"
    """Skill, learning, memory."""
    AGE = "AGE"
    """The one created later."""


class Overlap(StrEnum):
    """Why two items answer one question."""

    KEY = "KEY"
    """They share a key."""
    OVERRIDES = "OVERRIDES"
    """The winner names the loser in its `overrides`."""
    ORIGIN = "ORIGIN"
    """They are copies of one original."""


class Rank(NamedTuple):
    """Sorts in precedence order. Its fields are those of `PrecedenceRule`, then the id."""

    authority: int
    binding: int
    distance: int
    audience: int
    attachment: tuple[int, int]
    kind: int
    age: float
    id: str

    def rule_against(self, other: "Rank") -> PrecedenceRule:
        differences = (
            rule for rule, a, b in zip(PrecedenceRule, self, other, strict=False) if a != b
        )
        return next(differences, PrecedenceRule.AGE)


_AUDIENCES = {
    (Audience.USER, True): 0,
    (Audience.AGENT, True): 1,
    (Audience.USER, False): 2,
    (Audience.AGENT, False): 3,
    (Audience.ALL, False): 4,
}
_KINDS = {KnowledgeKind.SKILL: 0, KnowledgeKind.LEARNING: 1}


def rank(item: Item, distance: int, workflow_distance: int = 0) -> Rank:
    return Rank(
        authority=0 if item.kind is KnowledgeKind.GUIDELINE else 2 if item.document else 1,
        binding=0 if item.run_key else 1 if item.session else 2,
        distance=distance,
        audience=_AUDIENCES[item.partition.about, item.partition.actor is not None],
        attachment=(0 if item.step else 1 if item.workflow else 2, workflow_distance),
        kind=_KINDS.get(item.kind, 2),
        age=-item.created_at.timestamp(),
        id=item.id,
    )


def defers(item: Item, other: Draft) -> bool:
    """An agent's unapproved memory gives way to a learning or a skill, wherever they lie."""
    return item.unreviewed and item.kind is KnowledgeKind.MEMORY and other.kind in _KINDS


def can_hide(earlier: Item, later: Draft) -> bool:
    return not (later.kind is KnowledgeKind.GUIDELINE or earlier.document or defers(earlier, later))


class Hidden(NamedTuple):
    by: int
    """Its first hider."""
    overlap: Overlap
    under: int
    """The shown item that its first hiders lead to."""


class Resolution(NamedTuple):
    """Items are named by their index in the order given."""

    hidden: dict[int, Hidden]
    deferring: list[tuple[int, int]]
    """An unapproved memory, and the reviewed item that it would have hidden. Both are shown."""


def resolve(ordered: Sequence[Item]) -> Resolution:
    """What hides what among items in precedence order. A hidden item still hides others."""
    hidden: dict[int, Hidden] = {}
    deferring: list[tuple[int, int]] = []
    # For each claim, the first item to make it and the first whose word binds reviewed items.
    claimants: defaultdict[tuple[Overlap, str | None], dict[bool, int]] = defaultdict(dict)
    for index, item in enumerate(ordered):
        mutual = [(Overlap.ORIGIN, item.origin or item.id)]
        mutual += [(Overlap.KEY, item.key)] if item.key else []
        rivals = sorted(
            (rival, claim[0])
            for claim in (*mutual, (Overlap.OVERRIDES, item.id))
            for rival in claimants.get(claim, {}).values()
        )
        if hiders := [found for found in rivals if can_hide(ordered[found[0]], item)]:
            by, overlap = hiders[0]
            hidden[index] = Hidden(by, overlap, hidden[by].under if by in hidden else by)
        else:
            shown = dict.fromkeys(rival for rival, _ in rivals if rival not in hidden)
            deferring += [(rival, index) for rival in shown if defers(ordered[rival], item)]
        weak = item.unreviewed and item.kind is KnowledgeKind.MEMORY
        for claim in (*mutual, *((Overlap.OVERRIDES, target) for target in item.overrides)):
            claimants[claim].setdefault(weak, index)
    return Resolution(hidden, deferring)
