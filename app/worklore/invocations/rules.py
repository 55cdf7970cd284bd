"""Who reads, drives, cancels and approves. All of it is pure."""

from worklore import access
from worklore.access import Actor, Caller, Role, Scope
from worklore.core.errors import Forbidden
from worklore.invocations.models import Approval, Owned
from worklore.invocations.permissions import Approver
from worklore.policy import Policy


def may_inspect(caller: Caller, agent: Actor) -> bool:
    """How an agent is told to work is shown to itself and to those who oversee its home."""
    home = agent.home
    return agent.id == caller.actor.id or (
        home is not None and access.oversees(caller, home.lineage)
    )


def may_read(caller: Caller, owned: Owned, scope: Scope) -> bool:
    """As for the run that it will be, but what only a user is asked is that user's business."""
    if owned.environment is not caller.environment or not access.may_see(caller, scope):
        return False
    if isinstance(owned, Approval) and owned.approver is Approver.USER:
        return owned.user in caller.selves
    if access.oversees(caller, scope.lineage) or owned.user in caller.selves:
        return True
    return owned.agent in caller.selves and not (caller.represented and owned.user)


def require_driver(caller: Caller, owned: Owned) -> None:
    if (owned.agent, owned.user) != (caller.actor_id, caller.acting_for):
        raise Forbidden(
            "Only the agent that started an invocation works on it, acting for the same user."
        )


def require_cancel(caller: Caller, owned: Owned, scope: Scope) -> None:
    if not {owned.agent, owned.user} & set(caller.selves):
        access.require(caller, Role.REVIEWER, scope, "cancel another's invocation")


def refusal_to_decide(
    caller: Caller, approval: Approval, scope: Scope, policy: Policy
) -> str | None:
    """Why one who reads an approval may not decide it."""
    if caller.actor.is_agent:
        return "Only a person decides an approval, with a key of their own."
    if approval.approver is Approver.USER:
        return None
    if not access.holds(caller, Role.REVIEWER, scope.lineage):
        return f"To decide an approval you need REVIEWER on {scope.path}. Ask one of its admins."
    if approval.user == caller.actor_id and not policy.self_approval:
        return "The agent acts for you. Ask another reviewer, or an admin for policy selfApproval."
    return None


def user_roles(caller: Caller, scope: Scope) -> set[Role]:
    """What the user that the caller acts for holds there in their own right."""
    if caller.represented is None:
        return set()
    user = caller.model_copy(update={"actor": caller.represented, "represented": None})
    return {role for role in Role if access.holds(user, role, scope.lineage)}
