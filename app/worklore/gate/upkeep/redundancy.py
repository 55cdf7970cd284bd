"""Which of two items can go with nothing lost, and what to say of the rest. All of it is pure."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from datetime import UTC, datetime

import numpy as np

from worklore.gate.upkeep.models import ReviewReason, Suggestion
from worklore.gate.upkeep.sameness import normal_form, same_groups
from worklore.knowledge import Item, rank
from worklore.knowledge.models import Place
from worklore.providers.models import Vectors
from worklore.recall.disputes import ALIKE, Claim, suspect

_KEEPERS = 64
"""How many of a group an item is held against: a thousand documents may yield one sentence."""
_DAWN, _DUSK = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)


def twins(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Groups that lie in one place and surely say the same."""
    places: defaultdict[Place, list[Item]] = defaultdict(list)
    for item in items:
        places[item.place].append(item)
    for together in places.values():
        for group in same_groups(item.text for item in together):
            yield [together[at] for at in group]


def covers(keeper: Item, twin: Item) -> bool:
    """Whether all that `twin` has besides its wording, `keeper` has too."""
    return (
        twin.key is None
        and twin.thread is None
        and twin.origin is None
        and twin.metadata in (None, keeper.metadata)
        and twin.source in (None, keeper.source)
        and twin.observed_at in (None, keeper.observed_at)
        and set(twin.tags) <= set(keeper.tags)
        and set(twin.overrides) <= set(keeper.overrides)
        and twin.pinned <= keeper.pinned
        and twin.trust <= keeper.trust
        and twin.unreviewed >= keeper.unreviewed
        and (twin.valid_from or _DAWN) >= (keeper.valid_from or _DAWN)
        and (twin.valid_until or _DUSK) <= (keeper.valid_until or _DUSK)
        and (twin.expires_at or _DUSK) <= (keeper.expires_at or _DUSK)
    )


def redundant(group: Sequence[Item], fixed: Container[str]) -> Iterator[tuple[Item, Item]]:
    """Each twin that can go, with the one that stays for it. None of `fixed` goes."""
    keepers: list[Item] = []
    for item in sorted(group, key=lambda one: (one.id in fixed, _fullness(one)), reverse=True):
        keeper = next((one for one in keepers[-_KEEPERS:] if covers(one, item)), None)
        if keeper and item.id not in fixed:
            yield item, keeper
        else:
            keepers.append(item)


def _fullness(item: Item) -> tuple[object, ...]:
    """An item sorts above any that it covers. Of equals the newest stays, since in a conflict the
    later one prevails."""
    details = (item.key, item.thread, item.origin, item.metadata, item.source, item.observed_at)
    return (
        sum(detail is not None for detail in details) + len(item.tags) + len(item.overrides),
        (item.pinned, item.trust, not item.unreviewed),
        (item.expires_at or _DUSK, item.valid_until or _DUSK, _DUSK - (item.valid_from or _DAWN)),
        item.updated_at,
    )


def suggestion(item: Item, other: Item, vectors: Sequence[Vectors]) -> Suggestion | None:
    """What the queue should say of `item`, given the closest other and the vectors of both."""
    if _settled(item, other):
        return None
    similarity = min(1.0, float(vectors[0] @ vectors[1]))
    clash = Claim.of(item.text).clashes(Claim.of(other.text))
    if similarity < ALIKE and not (
        clash and suspect([item, other], np.stack(vectors), lambda one: rank(one, 0))
    ):
        return None
    conflict = clash and normal_form(item.text) != normal_form(other.text)
    return Suggestion(
        item=item.id,
        other=other.id,
        versions=[item.version, other.version],
        reason=ReviewReason.CONTRADICTED if conflict else ReviewReason.DUPLICATE,
        similarity=round(similarity, 3),
    )


def _settled(a: Item, b: Item) -> bool:
    """Precedence chooses between them already, or they never apply together."""
    return (
        (a.key is not None and a.key == b.key)
        or a.id in b.overrides
        or b.id in a.overrides
        or (a.origin or a.id) == (b.origin or b.id)
        or bool(a.step and b.step and a.step != b.step)
        or (a.valid_until or _DUSK) <= (b.valid_from or _DAWN)
        or (b.valid_until or _DUSK) <= (a.valid_from or _DAWN)
    )
