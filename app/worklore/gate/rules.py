"""Who proposes and who decides. All of it is pure."""

from worklore import access
from worklore.access import PLATFORM, Caller, Role, Scope
from worklore.core.errors import Conflict, Forbidden
from worklore.knowledge import KnowledgeKind
from worklore.knowledge.permission import ROLE_FOR
from worklore.policy import Policy
from worklore.proposals import Proposal, ProposalState, Staleness

_STALE = {
    Staleness.SOURCE_CHANGED: "an item that it promotes or folds has changed",
    Staleness.TARGET_CHANGED: "what it would replace has changed",
    Staleness.DESTINATION_MOVED: "its scope has moved",
    Staleness.FORGOTTEN: "what it quoted was forgotten",
}


def require_work(caller: Caller, scope: Scope, *, or_beneath: bool) -> None:
    """Proposing takes WRITER, for which an agent's home or role stands in."""
    barred = (Role.AUDITOR,) if caller.actor.is_agent else (Role.AUDITOR, Role.READER)
    works = any(
        grant.scope in scope.lineage or (or_beneath and scope.id in grant.lineage)
        for grant in caller.actor.grants
        if grant.role not in barred
    )
    if caller.organization == PLATFORM:
        raise Forbidden("The operator writes platform guidance directly. Use `remember`.")
    if not (works and access.may_stand(caller, scope)):
        where = f"{scope.path} or beneath it" if or_beneath else scope.path
        raise Forbidden(f"To propose this you need WRITER on {where}. Ask one of its admins.")


def require_decider(caller: Caller, proposal: Proposal, kind: KnowledgeKind) -> None:
    if proposal.desk == PLATFORM:
        if caller.organization != PLATFORM:
            raise Forbidden("The organization has approved it, and the operator decides now.")
    elif proposal.private_to:
        pass  # whoever may read it is its owner
    elif proposal.for_platform:
        access.require(caller, Role.ADMIN, proposal.site, "decide what goes to the platform")
    else:
        role = Role.ADMIN if ROLE_FOR[kind] is Role.ADMIN else Role.REVIEWER
        access.require(caller, role, proposal.site, "decide this proposal")


def is_own(caller: Caller, proposal: Proposal) -> bool:
    return proposal.proposer in caller.selves or proposal.proposed_for in caller.selves


def require_independence(caller: Caller, proposal: Proposal, policy: Policy) -> None:
    if proposal.private_to:
        return
    if is_own(caller, proposal) and (caller.actor.is_agent or not policy.self_approval):
        raise Forbidden(
            "Nobody decides a proposal made by them or for them. Ask another reviewer. The policy "
            "setting selfApproval lifts this for people, and never for agents."
        )


def require_undecided(proposal: Proposal) -> None:
    if proposal.status is not ProposalState.OPEN:
        raise Conflict(f"The proposal is already {proposal.status.lower()}.", field="proposal")


def require_fresh(proposal: Proposal) -> None:
    if proposal.staleness:
        raise Conflict(
            f"The proposal is stale: {_STALE[proposal.staleness]}. Reject or withdraw it, and "
            "propose again.",
            field="proposal",
        )
