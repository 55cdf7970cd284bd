"""What policy keeps out of a view. It is worked out from the path, and reads nothing."""

import math
from collections.abc import Mapping

from worklore import policy
from worklore.access import PLATFORM, Audience, Partition, Standpoint
from worklore.knowledge import KnowledgeKind

_DAY = 86_400.0


def permitted(standpoint: Standpoint) -> Mapping[Partition, int]:
    """The policy where the caller stands is the strictest on its path."""
    rules = policy.along(standpoint.path).policy
    user = standpoint.caller.user
    personal = rules.recall_user_knowledge and not (user and user.opted_out)
    if personal and rules.platform_guidance:
        return standpoint.revisions
    return {
        partition: revision
        for partition, revision in standpoint.revisions.items()
        if (rules.platform_guidance or partition.scope != PLATFORM)
        and (personal or not (partition.about is Audience.USER and partition.actor))
    }


def lifetimes(standpoint: Standpoint) -> tuple[tuple[float, ...], ...]:
    """By distance and kind, the seconds that retention gives an item. Empty if it has no end."""
    path = standpoint.path
    if not policy.along(path).policy.retention_days.model_fields_set:
        return ()
    each = (policy.along(path[distance:]).policy for distance in range(len(path)))
    return tuple(
        tuple(_DAY * (rules.kept_days(kind) or math.inf) for kind in KnowledgeKind)
        for rules in each
    )
