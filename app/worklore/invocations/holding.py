"""An invocation under its lock, with all that deciding about it takes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from worklore import audit
from worklore.access import Caller, Scope
from worklore.core.errors import Conflict, NotFound
from worklore.graph import ById, WriteTx
from worklore.invocations import limits, rules
from worklore.invocations.models import Invocation, InvocationStatus, Report, Standing
from worklore.invocations.permissions import Permissions, from_stored
from worklore.invocations.statements import HOLD, SAVE, SaveParams
from worklore.runs.rules import require_record


@dataclass
class Holding:
    tx: WriteTx
    stored: Invocation
    invocation: Invocation
    path: Sequence[Scope]
    permissions: Permissions

    @property
    def scope(self) -> Scope:
        return self.path[0]

    def change(self, **changes: Any) -> None:
        self.invocation = self.invocation.but(**changes).at(self.tx.now(), self.permissions)

    def count(self, report: Report) -> None:
        totals = ("turns", "input_tokens", "output_tokens")
        self.change(**{n: max(getattr(self.invocation, n), getattr(report, n)) for n in totals})

    def require(self, status: InvocationStatus) -> None:
        if self.invocation.status is not status:
            raise Conflict(
                f"This needs an invocation that is {status}, and it is {self.invocation.status}.",
                field="invocation",
            )

    def save(self, caller: Caller, action: str, *targets: str) -> Standing:
        audit.record(self.tx, caller, action, self.scope, self.invocation.id, *targets)
        self.invocation = scheduled(self.invocation, self.permissions)
        before, after = self.stored.model_dump(), self.invocation.model_dump()
        changes = {name: value for name, value in after.items() if value != before[name]}
        self.tx.send(SAVE, SaveParams(id=self.invocation.id, changes=changes))
        return self.standing

    @property
    def standing(self) -> Standing:
        return Standing(self.invocation, self.permissions.limits_for(self.invocation.autonomous))


def scheduled(invocation: Invocation, permissions: Permissions) -> Invocation:
    """With the time at which the server next has to look at it."""
    if invocation.status is InvocationStatus.RUNNING:
        left = permissions.limits_for(invocation.autonomous).seconds - invocation.seconds
        wait = limits.GRACE + timedelta(seconds=0 if invocation.stop_reason else left)
    elif invocation.status is InvocationStatus.WAITING:
        wait = limits.LINGER + timedelta(minutes=permissions.approval_minutes)
    else:
        wait = limits.LINGER
    return invocation.but(due_at=invocation.updated_at + wait)


def opening(id: str) -> Callable[[WriteTx], None]:
    """The statement that a change to this invocation begins with."""
    return lambda tx: tx.start_early(HOLD, ById(id=id))


def lock(tx: WriteTx, id: str) -> Holding | None:
    for held in tx.run(HOLD, ById(id=id)):
        permissions = from_stored(held.permissions)
        present = held.invocation.at(tx.now(), permissions)
        return Holding(tx, held.invocation, present, held.path, permissions)
    return None


def hold(tx: WriteTx, caller: Caller, id: str) -> Holding:
    held = lock(tx, id)
    if held is None or not rules.may_read(caller, held.invocation, held.scope):
        raise NotFound("invocation", field="invocation")
    return held


def drive(tx: WriteTx, caller: Caller, id: str) -> Holding:
    """For the agent at work, which must still have the right to work there."""
    held = hold(tx, caller, id)
    rules.require_driver(caller, held.invocation)
    require_record(caller, held.scope)
    return held
