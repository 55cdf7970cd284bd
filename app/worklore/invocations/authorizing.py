"""Authorizing one call to a tool, and a person's decision where a rule asks for one."""

from datetime import timedelta

import orjson

from worklore import audit, policy
from worklore.access import Caller
from worklore.core.errors import Conflict, Forbidden, NotFound
from worklore.core.ids import new_id
from worklore.graph import WriteTx
from worklore.invocations import rules
from worklore.invocations.ending import STOPS
from worklore.invocations.holding import Holding, drive, lock
from worklore.invocations.models import (
    Approval,
    ApprovalStatus,
    Authorization,
    Call,
    Decision,
    InvocationStatus,
    Owned,
    ToolDecision,
)
from worklore.invocations.permissions import Approver, Ruling, ToolEffect
from worklore.invocations.reading import get_approvals
from worklore.invocations.screening import masked, screened
from worklore.invocations.statements import APPROVAL_IN, SAVE_APPROVAL, ApprovalParams, SlotParams
from worklore.knowledge.models import digest

_REFUSALS = {
    ApprovalStatus.REJECTED: "A person rejected this call.",
    ApprovalStatus.EXPIRED: "The approval for this call expired.",
    ApprovalStatus.USED: "The approval for this call has been used.",
}


def authorize(tx: WriteTx, caller: Caller, call: Call) -> Authorization:
    """The rules are read afresh each time, so an approval never outlasts the rule behind it."""
    held = drive(tx, caller, call.invocation)
    held.require(InvocationStatus.RUNNING)
    held.count(call)
    roles = rules.user_roles(caller, held.scope)
    ruling = held.permissions.rule_on(call.tool, call.arguments, roles)
    # Once a person has been asked, their answer stands, even if the rule now allows the call.
    asked = tx.first(APPROVAL_IN, SlotParams(slot=_slot(call))) if held.stored.asked else None
    if asked is None:
        held.change(tool_calls=held.invocation.tool_calls + 1)

    decision, reason, approval = _decide(held, caller, call, ruling, asked)
    if approval and approval is not asked:
        tx.run(SAVE_APPROVAL, ApprovalParams(approval=approval))
        held.change(asked=True)
    cited = [one.id for one in (ruling.rule, approval) if one]
    standing = held.save(caller, f"tool.{decision.lower()}", *cited)
    return Authorization(decision, reason, approval, standing)


def _slot(call: Call) -> str:
    arguments = orjson.dumps(call.arguments, option=orjson.OPT_SORT_KEYS).decode()
    return digest(call.invocation, call.call_id, call.tool, arguments)


def _decide(
    held: Holding, caller: Caller, call: Call, ruling: Ruling, asked: Approval | None
) -> tuple[ToolDecision, str | None, Approval | None]:
    if stop := held.invocation.stop_reason:
        return ToolDecision.DENIED, STOPS[stop], asked
    if ruling.rule is None:
        return ToolDecision.DENIED, "No rule lets this agent make this call.", asked
    if ruling.effect is ToolEffect.DENY:
        return ToolDecision.DENIED, "A rule denies this call.", asked
    if asked is None:
        if ruling.effect is ToolEffect.ALLOW:
            return ToolDecision.ALLOWED, None, None
        return ToolDecision.WAITING, None, _ask(held, caller, call, ruling.rule.approver)

    status = asked.status_at(held.tx.now())
    if status is ApprovalStatus.PENDING:
        return ToolDecision.WAITING, None, asked
    if status is not ApprovalStatus.APPROVED:
        note = asked.note if status is ApprovalStatus.REJECTED else None
        return ToolDecision.DENIED, " ".join(filter(None, (_REFUSALS[status], note))), asked
    reviewers_only = ruling.effect is ToolEffect.ASK and ruling.rule.approver is not Approver.USER
    if asked.approver is Approver.USER and reviewers_only:
        return ToolDecision.DENIED, "This call now needs a reviewer's approval.", asked
    return ToolDecision.ALLOWED, None, asked.model_copy(update={"status": ApprovalStatus.USED})


def _ask(held: Holding, caller: Caller, call: Call, approver: Approver | None) -> Approval:
    now, user = held.tx.now(), caller.represented
    has_key = user is not None and not user.guest
    shown = masked(held.path, call.arguments)
    return Approval(
        **{name: getattr(held.invocation, name) for name in Owned.model_fields}
        | {"id": new_id("approval"), "created_at": now},
        invocation=call.invocation,
        slot=_slot(call),
        tool=call.tool,
        arguments=orjson.dumps(shown).decode(),
        redacted=shown != call.arguments,
        approver=approver if approver and has_key else Approver.REVIEWER,
        expires_at=now + timedelta(minutes=held.permissions.approval_minutes),
    )


def decide(tx: WriteTx, caller: Caller, decision: Decision) -> Approval:
    def read() -> Approval:
        if found := get_approvals(tx, caller, [decision.approval]).get(decision.approval):
            return found
        raise NotFound("approval", field="approval")

    if (held := lock(tx, read().invocation)) is None:
        raise NotFound("approval", field="approval")
    approval, now, scope = read(), tx.now(), held.scope
    in_force = policy.along(held.path).policy
    if refusal := rules.refusal_to_decide(caller, approval, scope, in_force):
        raise Forbidden(refusal)
    if (status := approval.status_at(now)) is not ApprovalStatus.PENDING:
        raise Conflict(f"It is already {status}, so there is nothing to decide.", field="approval")
    changes = {
        "status": ApprovalStatus.APPROVED if decision.approve else ApprovalStatus.REJECTED,
        "decider": caller.actor_id,
        "decided_at": now,
        "note": decision.note and screened(tx, scope.id, decision.note, "note"),
    }
    approval = approval.model_copy(update=changes)
    tx.run(SAVE_APPROVAL, ApprovalParams(approval=approval))
    action = "approval.approve" if decision.approve else "approval.reject"
    audit.record(tx, caller, action, scope, approval.id, approval.invocation)
    return approval
