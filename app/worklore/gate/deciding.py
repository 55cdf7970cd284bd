"""Approving, rejecting and withdrawing. A proposal's lock gives concurrent deciders one outcome."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from worklore import access, knowledge, policy, proposals
from worklore.access import PLATFORM, Caller
from worklore.core.errors import Conflict, Forbidden, InvalidInput, NotFound, within
from worklore.core.ids import new_id
from worklore.gate import rules
from worklore.gate.evaluating import evaluate
from worklore.gate.inputs import Ruling, Rulings
from worklore.gate.likeness import Matcher, Probe
from worklore.gate.upkeep import folding
from worklore.graph import WriteTx
from worklore.knowledge import (
    Item,
    KnowledgeKind,
    KnowledgeStatus,
    drafts,
    lifecycle,
    pipeline,
    screening,
)
from worklore.knowledge.models import Draft
from worklore.policy import Policy
from worklore.proposals import Decision, Proposal, ProposalKind, ProposalState

_STATUS_AFTER = {
    ProposalKind.RETIREMENT: KnowledgeStatus.RETIRED,
    ProposalKind.RESTORATION: KnowledgeStatus.ACTIVE,
}


@dataclass(frozen=True)
class _Case:
    field: str
    ruling: Ruling
    proposal: Proposal
    draft: Draft | None
    """What approval would write. None for a rejection."""

    @property
    def lands(self) -> bool:
        """Approved, with no further approval to wait for."""
        return self.ruling.approve and self.proposal.desk == self.proposal.partition.scope

    @property
    def as_written(self) -> bool:
        """A write that waited, and that the decider left as it was."""
        unedited = self.ruling.text in (None, self.proposal.text)
        return self.proposal.kind is ProposalKind.WRITE and unedited


def decide(tx: WriteTx, caller: Caller, matcher: Matcher, ruling: Ruling) -> Proposal:
    return _decide(tx, caller, matcher, {"": ruling})[0]


def decide_all(tx: WriteTx, caller: Caller, matcher: Matcher, batch: Rulings) -> list[Proposal]:
    """All of the decisions, or none."""
    fields = {f"decisions[{at}]": ruling for at, ruling in enumerate(batch.decisions)}
    return _decide(tx, caller, matcher, fields)


def withdraw(tx: WriteTx, caller: Caller, id: str) -> Proposal:
    if not (proposal := proposals.get_proposals(tx, caller, [id]).get(id)):
        raise NotFound("proposal", field="proposal")
    if proposal.owner not in caller.selves:
        raise Forbidden("Only its proposer withdraws a proposal. A reviewer rejects it.")
    proposal = proposals.lock(tx, [id])[id]
    rules.require_undecided(proposal)
    withdrawn = proposal.model_copy(update={"status": ProposalState.WITHDRAWN})
    return proposals.close(tx, caller, withdrawn)


def _decide(
    tx: WriteTx, caller: Caller, matcher: Matcher, rulings: Mapping[str, Ruling]
) -> list[Proposal]:
    ids = [ruling.proposal for ruling in rulings.values()]
    cases = _hear(tx, caller, rulings, proposals.get_proposals(tx, caller, ids))
    approved = {case.field: case.draft for case in cases if case.draft}
    scopes = access.load_scopes(tx, (draft.partition.scope for draft in approved.values()))
    probes = [Probe.of(caller, scopes[d.partition.scope], d) for d in approved.values()]
    neighbours = dict(zip(approved, tx.outside(matcher.neighbours, probes), strict=True))

    # Partitions come before proposals, as in forgetting. Then all is checked again, under lock.
    pinned = [id for c in cases if c.draft for id in (c.proposal.source, c.proposal.replaces) if id]
    pipeline.lock(tx, [*approved.values(), *knowledge.load_items(tx, pinned).values()])
    cases = _hear(tx, caller, rulings, proposals.lock(tx, ids))
    _require_apart(cases)
    items = knowledge.load_items(tx, pinned)

    evaluations = {}
    for case in cases:
        if case.draft:
            with within(case.field):
                source = items.get(case.proposal.source or "")
                evaluations[case.field] = evaluate(
                    tx, caller, case.proposal, case.draft, source, neighbours[case.field]
                )
    landing = [case for case in cases if case.lands]
    writing = [case for case in landing if case.proposal.kind not in _STATUS_AFTER]
    results = _write(tx, caller, matcher, writing, items)
    for case in landing:
        if status := _STATUS_AFTER.get(case.proposal.kind):
            with within(case.field):
                held = lifecycle.hold(tx, caller, {case.proposal.replaces or "": "proposal"})
                reason = case.proposal.reason
                (results[case.field],) = lifecycle.set_status(tx, caller, held, status, reason)
        if case.proposal.folds:
            with within(case.field):
                folding.fold(tx, caller, case.proposal, results[case.field])
    closed = (
        proposals.close(
            tx,
            caller,
            _outcome(case, results.get(case.field)),
            _decision(tx, caller, case),
            evaluations.get(case.field),
        )
        for case in cases
    )
    return [proposals.shown_to(caller, proposal) for proposal in closed]


def _hear(
    tx: WriteTx, caller: Caller, rulings: Mapping[str, Ruling], found: Mapping[str, Proposal]
) -> list[_Case]:
    """Check that the caller may make each ruling on the proposal as it stands."""
    in_force = policy.in_force(tx, [proposal.site for proposal in found.values()])
    cases = []
    for field, given in rulings.items():
        with within(field):
            if not (proposal := found.get(given.proposal)):
                raise NotFound("proposal", field="proposal")
            rules.require_undecided(proposal)
            rules.require_decider(caller, proposal, KnowledgeKind(proposal.item_kind))
            own = in_force[proposal.site.id].policy
            rules.require_independence(caller, proposal, own)
            ruling = _screened(given, proposal, Policy() if proposal.desk == PLATFORM else own)
            cases.append(_Case(field, ruling, proposal, _approved(caller, proposal, ruling)))
    return cases


def _screened(ruling: Ruling, proposal: Proposal, own: Policy) -> Ruling:
    """What a decider writes is stored too. The operator is not held to a tenant's patterns."""
    plain = own.dlp_rules
    strict = plain.blocking_everything if proposal.for_platform else plain
    shared = not proposal.partition.owner
    return ruling.model_copy(
        update={
            "text": screening.screen_note(ruling.text, strict, "text", reviewable=shared),
            "note": screening.screen_note(
                ruling.note, strict if proposal.desk == PLATFORM else plain, "note"
            ),
        }
    )


def _approved(caller: Caller, proposal: Proposal, ruling: Ruling) -> Draft | None:
    if not ruling.approve:
        if ruling.text is not None:
            raise InvalidInput("Only an approval can edit the text. Leave it out.", field="text")
        return None
    rules.require_fresh(proposal)
    draft = drafts.draft_of(proposal)
    assert draft, "a proposal that has lost its text is stale"
    if ruling.text in (None, draft.text):
        return draft
    if proposal.kind in _STATUS_AFTER or (
        proposal.kind is ProposalKind.WRITE and draft.kind is KnowledgeKind.LEARNING
    ):
        raise InvalidInput("This proposal changes no text. Leave it out.", field="text")
    if draft.partition.owner not in (None, *caller.selves):
        raise Forbidden("Only its owner words a private item. Approve or reject it.", field="text")
    return replace(draft, text=ruling.text or draft.text)


def _require_apart(cases: Sequence[_Case]) -> None:
    """One batch must not do what would be refused one decision at a time."""
    decided: set[str] = set()
    written: set[str | None] = set()
    for case in cases:
        proposal = case.proposal
        if proposal.id in decided:
            raise InvalidInput("It is decided twice. Name it once.", field=case.field)
        decided.add(proposal.id)
        targets = {proposal.replaces, proposal.vacant_slot, *proposal.folds} - {None}
        if case.draft and written & {*targets, proposal.source}:
            raise Conflict(
                "An earlier approval in this batch would make it stale. Approve one of the two.",
                field=case.field,
            )
        if case.lands:
            written |= targets


def _write(
    tx: WriteTx, caller: Caller, matcher: Matcher, cases: Sequence[_Case], items: Mapping[str, Item]
) -> dict[str, Item]:
    if not cases:
        return {}
    partitions = [case.proposal.partition for case in cases]
    scopes = policy.load_scopes(tx, (partition.scope for partition in partitions))
    actors = access.load_actors(tx, caller.organization, (p.actor for p in partitions if p.actor))
    writes = []
    for case, partition in zip(cases, partitions, strict=True):
        assert case.draft
        source = items.get(case.proposal.source or "")
        writes.append(
            pipeline.Write(
                case.draft,
                scopes[partition.scope],
                actors.get(partition.actor or ""),
                revises=items.get(case.proposal.replaces or ""),
                approved=not caller.actor.is_agent,
                origin=(source.origin or source.id) if source else None,
                asked_by=case.proposal.owner,
                field=case.field,
                admits=case.proposal.pending,
                author=case.proposal.proposer if case.as_written else None,
            )
        )
    written = pipeline.write(tx, caller, matcher.embedder, writes)
    return {case.field: item for case, item in zip(cases, written, strict=True)}


def _outcome(case: _Case, result: Item | None) -> Proposal:
    proposal = case.proposal
    if not case.draft:
        return proposal.model_copy(update={"status": ProposalState.REJECTED})
    changes: dict[str, Any] = {"desk": PLATFORM}
    if result:
        changes = {"status": ProposalState.APPROVED, "result": result.id}
    if case.draft.text != proposal.text:
        changes["text"] = case.draft.text
        changes["original_text"] = proposal.original_text or proposal.text
    return proposal.model_copy(update=changes)


def _decision(tx: WriteTx, caller: Caller, case: _Case) -> Decision:
    return Decision(
        id=new_id("decision"),
        proposal=case.proposal.id,
        approve=case.ruling.approve,
        decider=caller.actor_id,
        decided_for=caller.acting_for,
        note=case.ruling.note,
        edited=case.draft is not None and case.draft.text != case.proposal.text,
        self_approved=case.ruling.approve
        and not case.proposal.private_to
        and rules.is_own(caller, case.proposal),
        by_operator=caller.organization == PLATFORM,
        at=tx.now(),
    )
