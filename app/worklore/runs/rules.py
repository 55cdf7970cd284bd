"""Who records, reads and reviews a run, and for how long it is kept. All of it is pure."""

from datetime import UTC, datetime, timedelta

from worklore import access
from worklore.access import Caller, Role, Scope
from worklore.core.errors import Forbidden
from worklore.policy import Policy
from worklore.runs.models import Run


def may_read(caller: Caller, run: Run, scope: Scope) -> bool:
    """The one answer to who reads a run and its reviews: its recorder, its user, its reviewers."""
    if run.environment is not caller.environment or not access.may_see(caller, scope):
        return False
    if (run.user or run.recorder) in caller.erasing_users:
        return False
    if access.oversees(caller, scope.lineage) or run.user in caller.selves:
        return True
    # While an agent acts for one user, what it did for another is not its to show.
    return run.recorder in caller.selves and not (caller.represented and run.user)


def kept_since(policy: Policy, now: datetime) -> datetime:
    """A run recorded at this time or before is past its retention."""
    days = None if policy.legal_hold else policy.run_retention_days
    return datetime.min.replace(tzinfo=UTC) if days is None else now - timedelta(days=days)


def require_record(caller: Caller, scope: Scope) -> None:
    if not caller.actor.is_agent:
        return access.require(caller, Role.WRITER, scope, "record a run")
    places = (grant.scope for grant in caller.actor.grants if grant.role is not Role.AUDITOR)
    if not (any(place in scope.lineage for place in places) and access.may_stand(caller, scope)):
        raise Forbidden(
            "An agent records runs at or beneath its home and where it has a role. Name such a "
            "scope, or ask an admin for a role here."
        )
    return None


def require_review(caller: Caller, run: Run, scope: Scope) -> None:
    if caller.actor.is_agent and run.recorder == caller.actor_id:
        raise Forbidden("An agent cannot review its own run. Ask a person or another agent.")
    access.require(caller, Role.REVIEWER, scope, "review a run")
