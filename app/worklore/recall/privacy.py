"""What policy keeps out of a view. It is worked out from the path, and reads nothing."""

from collections.abc import Mapping

from worklore import policy
from worklore.access import PLATFORM, Audience, Partition, Standpoint


def permitted(standpoint: Standpoint) -> Mapping[Partition, int]:
    """The policy where the caller stands is the strictest on its path."""
    rules = policy.along(standpoint.path).policy
    personal = rules.recall_user_knowledge
    if personal and rules.platform_guidance:
        return standpoint.revisions
    return {
        partition: revision
        for partition, revision in standpoint.revisions.items()
        if (rules.platform_guidance or partition.scope != PLATFORM)
        and (personal or not (partition.about is Audience.USER and partition.actor))
    }
