from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import model_validator

from worklore.access import Scope
from worklore.core.time import Instant
from worklore.core.values import Input, Value
from worklore.graph import ById, ByIds, Read, Write
from worklore.proposals.models import Decision, Evaluation, Proposal


class ProposalsParams(ByIds):
    now: Instant


class OfOneSite(Value):
    proposals: list[Proposal]

    @model_validator(mode="before")
    @classmethod
    def _assemble(cls, row: dict[str, Any]) -> dict[str, Any]:
        site = Scope.model_validate(row["site"])
        for stored, decisions, staleness in row["proposals"]:
            decisions.sort(key=lambda decision: bool(decision.get("byOperator")))
            stored.update(site=site, decisions=decisions, staleness=staleness)
        return {"proposals": [stored for stored, _, _ in row["proposals"]]}


class InboxParams(Input):
    environment: str
    statuses: Sequence[str]
    organizations: Sequence[str]
    subtrees: Sequence[str]
    owners: Sequence[str]
    before: str
    limit: int


class CreateParams(Input):
    proposals: Sequence[Mapping[str, Any]]


class EvaluateParams(Input):
    evaluation: Evaluation


class DecideParams(Input):
    decision: Decision


class CloseParams(ById):
    changes: Mapping[str, Any]


PROPOSALS = Read("proposals/proposals", params=ProposalsParams, row=OfOneSite)
INBOX = Read("proposals/inbox", params=InboxParams, row=str)
TWINS = Read("proposals/twins", params=ByIds, row=str)
EVALUATIONS = Read("proposals/evaluations", params=ByIds, row=Evaluation)

CREATE = Write("proposals/create", params=CreateParams, row=str)
LOCK = Write("proposals/lock", params=ByIds, row=str)
EVALUATE = Write("proposals/evaluate", params=EvaluateParams, row=str)
DECIDE = Write("proposals/decide", params=DecideParams, row=str)
CLOSE = Write("proposals/close", params=CloseParams, row=str)
REDACT = Write("proposals/redact", params=ByIds, row=str)
