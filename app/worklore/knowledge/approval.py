"""Which writes wait for a reviewer, and how: as proposals, which `gate` decides."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from worklore import proposals
from worklore.access import Caller, Partition, Scope
from worklore.core.ids import new_id
from worklore.graph import WriteTx
from worklore.knowledge import drafts
from worklore.knowledge.models import Draft, Item, KnowledgeStatus, digest, values_of
from worklore.knowledge.statements import HOLD_BACK, HeldBack, HeldBackParams
from worklore.policy import Policy, Writer
from worklore.proposals import Proposal, ProposalKind, ProposalState

_ASKED = attrgetter("text", "content")


class Request(NamedTuple):
    kind: ProposalKind
    scope: Scope
    before: Item | None
    after: Item
    """The item as it would be."""
    reason: str | None = None


def is_needed(caller: Caller, item: Draft, scope: Scope, policy: Policy) -> bool:
    """Rules cover shared items: not what is private or bound, nor an agent's notes to itself."""
    if item.partition.owner or item.document or item.partition.actor == caller.actor.id:
        return False
    writer = Writer.AGENT if caller.actor.is_agent else Writer.USER
    return any(rule.covers(scope.level, item.kind, writer) for rule in policy.approval_rules)


def request(
    tx: WriteTx, caller: Caller, requests: Sequence[Request], revisions: Mapping[Partition, int]
) -> list[Item]:
    """Open a proposal for each, unless one is open. Returns what to answer the writer with.

    Of one writer's requests for one key, the last stands and the earlier are withdrawn.
    Only a new item is stored as pending. One that exists stays as it is until the approval.
    """
    if not requests:
        return []
    prints = [
        fingerprint(caller.selves, kind, after, before.version_id if before else None)
        for kind, _, before, after, _ in requests
    ]
    waiting = proposals.twins(tx, prints)
    opened, outdated, rows, answers = [], [], [], {}
    for mark, one in dict(zip(prints, requests, strict=True)).items():
        proposal, earlier = _proposal(caller, one, mark), waiting.get(mark)
        if earlier and _ASKED(earlier) == _ASKED(proposal):
            proposal = earlier
        else:
            opened.append(proposal)
            outdated += [earlier.id] if earlier else []
        item = replace(one.after, status=KnowledgeStatus.PENDING, awaits=proposal.id)
        if one.before:
            item = replace(item, version=one.before.version, version_id=one.before.version_id)
        else:
            at = proposal.created_at
            item = replace(item, id=proposal.pending or item.id, created_at=at, updated_at=at)
            if proposal is not earlier:
                rows.append(HeldBack.of(item, revisions[item.partition]))
        answers[mark] = item
    _withdraw(tx, caller, outdated)
    if rows:
        tx.run(HOLD_BACK, HeldBackParams(rows=rows))
    proposals.create_all(tx, caller, opened)
    return [answers[mark] for mark in prints]


def fingerprint(writer: Sequence[str], kind: ProposalKind, draft: Draft, pinned: str | None) -> str:
    """A writer has one open proposal of a kind for each key, or without a key for each content."""
    return digest(writer, kind, draft.slot if draft.key else values_of(draft, Draft), pinned)


def _withdraw(tx: WriteTx, caller: Caller, ids: Sequence[str]) -> None:
    """Rather than edit them, so that nobody approves a text other than the one that they read."""
    for proposal in proposals.lock(tx, ids).values() if ids else ():
        if proposal.status is ProposalState.OPEN:  # a rejection takes no partition's lock
            withdrawn = proposal.model_copy(update={"status": ProposalState.WITHDRAWN})
            proposals.close(tx, caller, withdrawn)


def _proposal(caller: Caller, one: Request, fingerprint: str) -> Proposal:
    before, after = one.before, one.after
    return Proposal(
        id=new_id("proposal"),
        kind=one.kind,
        partition=after.partition,
        item_kind=after.kind,
        site=one.scope,
        desk=one.scope.id,
        owner=caller.selves[-1],
        proposer=caller.actor_id,
        proposed_for=caller.acting_for,
        created_at=after.updated_at,
        text=after.text,
        content=drafts.pack(Draft(**values_of(after, Draft))),
        reason=one.reason,
        fingerprint=fingerprint,
        path=one.scope.lineage,
        replaces=before.id if before else None,
        replaced_version=before.version_id if before else None,
        vacant_slot=None if before else after.slot,
        pending=None if before else after.id,
    )
