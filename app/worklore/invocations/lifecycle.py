"""Starting, pausing, resuming and cancelling an invocation."""

from typing import NamedTuple

import orjson

from worklore import audit, policy
from worklore.access import Caller, Credentials
from worklore.core.errors import Forbidden
from worklore.core.ids import new_id
from worklore.graph import WriteTx
from worklore.invocations import ending, rules
from worklore.invocations.context import Context, NewInvocation, assemble
from worklore.invocations.holding import drive, hold, scheduled
from worklore.invocations.models import (
    Invocation,
    InvocationStatus,
    Pause,
    Report,
    Standing,
    StopReason,
)
from worklore.invocations.placing import read_ahead
from worklore.invocations.screening import is_clean
from worklore.invocations.statements import (
    CREATE,
    SWAP_STATE,
    WITHDRAW,
    InvocationParams,
    StateParams,
    WithdrawParams,
)
from worklore.policy import Capture
from worklore.policy.naming import admit_writer
from worklore.recall import Composer
from worklore.runs.capture import for_caller
from worklore.runs.rules import require_record


class Saved(NamedTuple):
    standing: Standing
    state: str | None


def start(
    tx: WriteTx, composer: Composer, credentials: Credentials, new: NewInvocation
) -> tuple[Standing, Context]:
    """Assembling the context identifies the caller, and takes no lock."""
    if new.workflow:
        read_ahead(tx, new.workflow)
    context = assemble(tx, composer, credentials, new)
    caller = context.view.caller
    if caller.newcomer:
        caller = admit_writer(tx, credentials)
    scope, permissions = context.view.path[0], context.permissions
    if context.agent.id != caller.actor_id:
        raise Forbidden("An invocation is an agent's own. Use that agent's key.")
    require_record(caller, scope)
    if new.autonomous and not permissions.autonomous:
        raise Forbidden(
            "This agent may not work autonomously. An admin allows it with agentPermissionsSet.",
            field="autonomous",
        )
    now, place = tx.now(), context.place
    invocation = Invocation(
        id=new_id("invocation"),
        organization=caller.organization,
        scope=scope.id,
        environment=caller.environment,
        agent=caller.actor_id,
        user=caller.acting_for,
        key=caller.key,
        autonomous=new.autonomous,
        workflow_version=place.version if place else None,
        step=place.step.key if place else None,
        model=context.model,
        used=tuple(context.view.used),
        created_at=now,
        updated_at=now,
        due_at=now,
    )
    audit.record(tx, caller, "invocation.start", scope, invocation.id)
    invocation = scheduled(invocation, permissions)
    tx.send(CREATE, InvocationParams(invocation=invocation))
    return Standing(invocation, permissions.limits_for(new.autonomous)), context


def report(tx: WriteTx, caller: Caller, report: Report) -> Standing:
    held = drive(tx, caller, report.invocation)
    held.require(InvocationStatus.RUNNING)
    held.count(report)
    return held.save(caller, "invocation.turn")


def pause(tx: WriteTx, caller: Caller, pause: Pause) -> Saved:
    """Stop its clock. One that has been stopped stays RUNNING, for its process to finish."""
    held = drive(tx, caller, pause.invocation)
    held.require(InvocationStatus.RUNNING)
    held.count(pause)
    if held.invocation.stop_reason:
        return Saved(held.save(caller, "invocation.turn"), None)
    # Work cannot go on from a redacted state, so what policy would not store stays with the caller.
    value = orjson.loads(pause.state or "null")
    capture = for_caller(policy.along(held.path).policy, caller).capture
    kept = capture is Capture.FULL and is_clean(held.path, value)
    state = pause.state if kept else None
    tx.run(SWAP_STATE, StateParams(id=pause.invocation, state=state))
    held.change(status=InvocationStatus.WAITING)
    return Saved(held.save(caller, "invocation.pause"), state)


def resume(tx: WriteTx, caller: Caller, id: str) -> Saved:
    """Hand it to one process. Any other that asks meanwhile is refused."""
    held = drive(tx, caller, id)
    held.require(InvocationStatus.WAITING)
    states = tx.run(SWAP_STATE, StateParams(id=id, state=None))
    held.change(status=InvocationStatus.RUNNING)
    return Saved(held.save(caller, "invocation.resume"), next(iter(states), None))


def cancel(tx: WriteTx, caller: Caller, id: str) -> Standing:
    held = hold(tx, caller, id)
    rules.require_cancel(caller, held.invocation, held.scope)
    if held.invocation.status is InvocationStatus.ENDED:
        return held.standing
    held.change(stop_reason=StopReason.CANCELLED)
    tx.run(WITHDRAW, WithdrawParams(id=id, now=tx.now()))
    standing = held.save(caller, "invocation.cancel")
    if held.invocation.status is InvocationStatus.WAITING:  # so no process will end it
        return ending.close(held, ending.STOPS[StopReason.CANCELLED]) or standing
    return standing
