from collections.abc import Sequence
from typing import Any

from worklore.access import Environment, Scope
from worklore.core.time import Instant
from worklore.core.values import Input, Value
from worklore.graph import ById, ByIds, Read, Write
from worklore.invocations.models import Approval, Invocation


class Held(Value):
    invocation: Invocation
    path: tuple[Scope, ...]
    permissions: str | None


class BriefingParams(ById):
    scopes: Sequence[str]


class Briefing(Value):
    definition: str | None
    permissions: str | None
    descriptions: Sequence[tuple[str, str]]


class PermitParams(ById):
    settings: str


class InvocationParams(Input):
    invocation: Invocation


class SaveParams(ById):
    changes: dict[str, Any]


class StateParams(ById):
    state: str | None


class ApprovalParams(Input):
    approval: Approval


class SlotParams(Input):
    slot: str


class WithdrawParams(ById):
    now: Instant


class ListParams(Input):
    organization: str
    environment: Environment


class OpenParams(ListParams):
    statuses: Sequence[str]


class DueParams(Input):
    now: Instant
    limit: int


class OfActorParams(ById):
    limit: int


BRIEFING = Read("invocations/briefing", params=BriefingParams, row=Briefing)
PERMISSIONS = Read("invocations/permissions", params=ByIds, row=tuple[str, str])
PERMIT = Write("invocations/permit", params=PermitParams, row=str)
UNPERMIT = Write("invocations/unpermit", params=ById, row=str)

CREATE = Write("invocations/create", params=InvocationParams, row=str)
HOLD = Write("invocations/hold", params=ById, row=Held)
SAVE = Write("invocations/save", params=SaveParams, row=str)
SWAP_STATE = Write("invocations/swap_state", params=StateParams, row=str)
INVOCATIONS = Read("invocations/invocations", params=ByIds, row=Invocation)
OPEN = Read("invocations/open", params=OpenParams, row=Invocation)
DUE = Read("invocations/due", params=DueParams, row=str)
OF_ACTOR = Read("invocations/of_actor", params=OfActorParams, row=str)
DESTROY = Write("invocations/destroy", params=ByIds, row=str)

SAVE_APPROVAL = Write("invocations/save_approval", params=ApprovalParams, row=str)
APPROVAL_IN = Read("invocations/approval_in", params=SlotParams, row=Approval)
APPROVALS = Read("invocations/approvals", params=ByIds, row=Approval)
INBOX = Read("invocations/inbox", params=ListParams, row=Approval)
WITHDRAW = Write("invocations/withdraw", params=WithdrawParams, row=str)
UNSIGN = Write("invocations/unsign", params=OfActorParams, row=str)
