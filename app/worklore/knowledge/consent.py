"""The privacy step of the pipeline: what an organization, or a user, does not want kept."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from worklore.access import Caller
from worklore.core.errors import PolicyViolation
from worklore.knowledge.models import KnowledgeKind
from worklore.knowledge.writes import Write
from worklore.policy import Policy

BOUND_LIFETIME = timedelta(days=1)
"""How long a session or run item lives, unless its writer says."""


def require(caller: Caller, one: Write, policies: Iterable[Policy], now: datetime) -> None:
    """`policies` are those where it lands and, for an agent's private write, at its home.

    Otherwise an agent would escape its workspace's rules, since users' items land above it.
    """
    personal = one.subject is not None and not one.subject.is_agent
    if one.subject and one.subject.opted_out:
        raise PolicyViolation(
            "This user has opted out, so nothing is recorded about them. They can undo that with "
            "optOutSet.",
            rule="optOut",
        )
    for policy in policies:
        if personal and not policy.record_user_knowledge:
            raise PolicyViolation(
                "Policy here records no knowledge about users. An admin can change "
                "recordUserKnowledge.",
                rule="recordUserKnowledge",
            )
        if policy.session_only:
            _require_passing(caller, one, now)


def _require_passing(caller: Caller, one: Write, now: datetime) -> None:
    draft = one.draft
    if draft.lapses:
        lasting = one.revises is not None and draft.expires_at is None
        if lasting or (draft.expires_at or now) > now + BOUND_LIFETIME:
            raise PolicyViolation(
                "In session-only mode an item expires within a day. Give an earlier time.",
                field="expiresAt",
                rule="sessionOnly",
            )
    elif draft.kind is KnowledgeKind.MEMORY or draft.partition.owner or caller.actor.is_agent:
        raise PolicyViolation(
            "Policy here is session-only, so nothing may outlive its session. Bind the item to a "
            "session or a run.",
            field="session",
            rule="sessionOnly",
        )
