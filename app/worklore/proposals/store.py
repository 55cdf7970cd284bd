"""Every change to a stored proposal. Each is audited, with the proposal as its target."""

from collections.abc import Sequence
from typing import NamedTuple

from worklore import access, audit
from worklore.access import PLATFORM, Caller, Environment
from worklore.core.errors import Conflict
from worklore.graph import ByIds, Tx, WriteTx
from worklore.proposals.models import Decision, Evaluation, Proposal, ProposalState
from worklore.proposals.reading import load
from worklore.proposals.statements import (
    CLOSE,
    CREATE,
    DECIDE,
    EVALUATE,
    LOCK,
    REDACT,
    TWINS,
    CloseParams,
    CreateParams,
    DecideParams,
    EvaluateParams,
)

_ACTIONS = {
    ProposalState.OPEN: "proposal.forward",
    ProposalState.APPROVED: "proposal.approve",
    ProposalState.REJECTED: "proposal.reject",
    ProposalState.WITHDRAWN: "proposal.withdraw",
}
_CHANGEABLE = {"status", "desk", "text", "original_text", "result"}


class _Author(NamedTuple):
    actor_id: str
    acting_for: str | None
    key: str
    environment: Environment


def twins(tx: Tx, fingerprints: Sequence[str]) -> dict[str, Proposal]:
    """The open proposals that already ask for the same, by fingerprint."""
    found = load(tx, tx.all(TWINS, ByIds(ids=fingerprints)))
    return {one.fingerprint or "": one for one in found if one.state is ProposalState.OPEN}


def twin(tx: Tx, fingerprint: str) -> Proposal | None:
    return twins(tx, [fingerprint]).get(fingerprint)


def create(tx: WriteTx, caller: Caller, proposal: Proposal, evaluation: Evaluation) -> None:
    create_all(tx, caller, [proposal])
    tx.run(EVALUATE, EvaluateParams(evaluation=evaluation))


def create_all(tx: WriteTx, caller: Caller, proposals: Sequence[Proposal]) -> None:
    stored = [
        proposal.model_dump(exclude={"site", "staleness", "decisions"})
        | {
            "environment": proposal.partition.environment,
            "organization": proposal.site.organization,
            "holder": proposal.partition.holder,
        }
        for proposal in proposals
    ]
    if stored and len(tx.run(CREATE, CreateParams(proposals=stored))) < len(stored):
        raise Conflict("The scope was deleted during this write. Nothing was stored.")
    for site, owner in dict.fromkeys((one.site, one.private_to) for one in proposals):
        ids = (one.id for one in proposals if (one.site.id, one.private_to) == (site.id, owner))
        audit.record(tx, caller, "proposal.create", site, *ids, owner=owner)


def lock(tx: WriteTx, ids: Sequence[str]) -> dict[str, Proposal]:
    """The proposals as they are once nobody else can change them, whoever asks."""
    tx.run(LOCK, ByIds(ids=sorted(ids)))
    return {proposal.id: proposal for proposal in load(tx, ids)}


def close(
    tx: WriteTx,
    caller: Caller,
    proposal: Proposal,
    decision: Decision | None = None,
    evaluation: Evaluation | None = None,
) -> Proposal:
    """End the present desk's turn with a locked proposal, which is given as it should become."""
    tx.run(CLOSE, CloseParams(id=proposal.id, changes=proposal.model_dump(include=_CHANGEABLE)))
    if evaluation:
        tx.run(EVALUATE, EvaluateParams(evaluation=evaluation))
    if decision:
        tx.run(DECIDE, DecideParams(decision=decision))
    _record(tx, caller, _ACTIONS[proposal.status], proposal)
    decisions = (*proposal.decisions, decision) if decision else proposal.decisions
    return proposal.model_copy(update={"decisions": decisions, "staleness": None})


def redact(tx: WriteTx, caller: Caller, items: Sequence[str]) -> None:
    """Destroy the text of the proposals that quote these items."""
    for proposal in load(tx, tx.run(REDACT, ByIds(ids=items))):
        _record(tx, caller, "proposal.redact", proposal)


def _record(tx: WriteTx, caller: Caller, action: str, proposal: Proposal) -> None:
    author = _Author(caller.actor_id, caller.acting_for, caller.key, proposal.partition.environment)
    audit.record(tx, author, action, proposal.site, proposal.id, owner=proposal.private_to)
    if proposal.desk == PLATFORM:
        # The operator's log must not name a tenant's actor or key.
        if caller.organization != PLATFORM:
            author = author._replace(actor_id=PLATFORM, acting_for=None, key=PLATFORM)
        audit.record(tx, author, action, access.get_scope(tx, caller, PLATFORM), proposal.id)
