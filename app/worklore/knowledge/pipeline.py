"""The one way in. Every write of knowledge, by any route, passes `write`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from worklore import audit, index, policy
from worklore.access import Caller, Partition, Scope
from worklore.core.errors import Conflict, InvalidInput, within
from worklore.core.ids import new_id
from worklore.graph import WriteTx
from worklore.knowledge import (
    approval,
    consent,
    conventions,
    flags,
    guidelines,
    overriding,
    screening,
    store,
)
from worklore.knowledge.approval import Request
from worklore.knowledge.consent import BOUND_LIFETIME
from worklore.knowledge.models import Draft, Flag, Item, KnowledgeKind, values_of
from worklore.knowledge.permission import require_write
from worklore.knowledge.statements import IN_SLOTS, SlotsParams
from worklore.knowledge.store import Step
from worklore.knowledge.writes import Write as Write
from worklore.proposals import ProposalKind
from worklore.providers import Embedder, count_tokens

_WORTH_LOOKING_UP = 200
"""For one text up to this long, embedding a repeat costs less than finding out that it is one."""


class Prepared(NamedTuple):
    writes: list[Write]
    """As they may be stored."""
    slots: list[str]


def write(tx: WriteTx, caller: Caller, embedder: Embedder, writes: Sequence[Write]) -> list[Item]:
    """Check and store all of the writes, or none. Returns the items in the same order.

    A write that waits for approval is answered with the item as it would be, marked PENDING.
    """
    return finish(tx, caller, embedder, prepare(tx, caller, embedder, writes))


def finish(tx: WriteTx, caller: Caller, embedder: Embedder, prepared: Prepared) -> list[Item]:
    """The rest of `write`, under lock, for what the same transaction prepared."""
    writes, slots = prepared
    revisions = lock(tx, [one.draft for one in writes])
    now = tx.now()
    live = {item.slot: item for item in tx.all(IN_SLOTS, SlotsParams(slots=slots, now=now))}

    steps: list[tuple[Write, Step]] = []
    waiting: dict[int, tuple[Write, Step]] = {}
    for position, (one, slot) in enumerate(zip(writes, slots, strict=True)):
        if one.revises:
            require_free_key(one.revises, live.get(slot))
        before = one.revises or live.get(slot)
        if before and _is_repeat(one, before):
            live[slot] = before
            continue
        # A microsecond apart, so that "created later" follows the order of the input.
        after = _next(caller, one, before, now + timedelta(microseconds=len(steps)))
        if one.offered:
            waiting[position] = one, Step(before, after, slot)
        else:
            live[slot] = after
            steps.append((one, Step(before, after, slot, one.admits is not None)))

    # What waits is judged as it will be once it is reviewed.
    reviewed = [
        (w, s._replace(after=replace(s.after, unreviewed=False))) for w, s in waiting.values()
    ]
    overriding.check(tx, caller, [(one.field, one.scope, step) for one, step in steps + reviewed])
    store.save(tx, embedder, [step for _, step in steps], revisions)
    flags.raise_on_copies(tx, [s.before.id for _, s in steps if s.before], Flag.SOURCE_REVISED)
    guidelines.check_cap(tx, [(one.scope, step.after) for one, step in steps])
    _record(tx, caller, steps)
    requests = [
        Request(ProposalKind.WRITE, one.scope, step.before, step.after, one.reason)
        for one, step in waiting.values()
    ]
    pending = dict(zip(waiting, approval.request(tx, caller, requests, revisions), strict=True))
    return [pending.get(position) or live[slot] for position, slot in enumerate(slots)]


def prepare(tx: WriteTx, caller: Caller, embedder: Embedder, writes: Sequence[Write]) -> Prepared:
    """All of `write` that needs no lock: the checks, and then the embedding.

    A caller that locks before it writes calls this first, or its transaction would start over.
    """
    writes = vet(tx, caller, writes)
    slots = [one.draft.slot for one in writes]
    texts = [one.draft.text for one in writes if not one.offered]
    stored = [one.revises for one in writes if one.revises]
    if len(texts) > 1 or sum(map(len, texts)) > _WORTH_LOOKING_UP:
        stored += tx.all(IN_SLOTS, SlotsParams(slots=slots, now=tx.now()))
    known = {item.text for item in stored}
    tx.outside(embedder.embed, [text for text in texts if text not in known])
    return Prepared(writes, slots)


def vet(tx: WriteTx, caller: Caller, writes: Sequence[Write]) -> list[Write]:
    """Permission, write scope, privacy, DLP and approval. What must wait comes back `offered`."""
    scopes = {scope.id: scope for one in writes for scope in (one.scope, one.home) if scope}
    policies = {id: found.policy for id, found in policy.in_force(tx, scopes.values()).items()}
    rules = {id: screening.rules_at(scope, policies[id]) for id, scope in scopes.items()}
    now = tx.now()
    for one in writes:
        owner = one.draft.partition.owner
        with within(one.field):
            _require_period(one.draft)
            # A private learning was checked as its owner's write when they proposed it.
            if not one.offered and not (one.asked_by and one.asked_by == owner):
                require_write(caller, one.draft, one.scope, one.subject)
            conventions.require_valid(one.draft)
            binding = (one.scope, one.home) if owner and one.home else (one.scope,)
            consent.require(caller, one, (policies[scope.id] for scope in binding), now)

    cases = [
        screening.Case(one.draft, rules[one.scope.id], one.revises, one.field) for one in writes
    ]
    vetted = []
    for one, (draft, doubtful) in zip(writes, screening.screen_all(tx, cases), strict=True):
        waits = not (one.approved or one.asked_by) and (
            doubtful or approval.is_needed(caller, draft, one.scope, policies[one.scope.id])
        )
        changed = waits or draft != one.draft
        vetted.append(replace(one, draft=draft, offered=one.offered or waits) if changed else one)
    return vetted


def lock(tx: WriteTx, items: Sequence[Draft]) -> Mapping[Partition, int]:
    partitions = {item.partition for item in items}
    # A scope's guidelines share one cap, so their writers meet in its widest partition.
    capped = (item.partition for item in items if item.kind is KnowledgeKind.GUIDELINE)
    return index.advance(tx, partitions | {Partition(p.environment, p.scope) for p in capped})


def require_free_key(item: Item, holder: Item | None) -> None:
    if item.key and holder and holder.id != item.id:
        raise Conflict(f"{holder.id} now holds this item's key there. Retire that one first.")


def _require_period(draft: Draft) -> None:
    if draft.valid_from and draft.valid_until and draft.valid_until <= draft.valid_from:
        raise InvalidInput("Must be later than validFrom.", field="validUntil")


def _is_repeat(one: Write, before: Item) -> bool:
    draft = one.draft
    by_default = not one.revises and draft.expires_at is None and draft.lapses
    return (
        draft.says_the_same(before)
        and (by_default or draft.expires_at == before.expires_at)
        and not (one.approved and before.unreviewed)
        and one.origin in (None, before.origin)
    )


def _next(caller: Caller, one: Write, before: Item | None, now: datetime) -> Item:
    draft = one.draft
    if draft.expires_at is None and draft.lapses and not one.revises:
        draft = replace(draft, expires_at=now + BOUND_LIFETIME)
    same = before if before and before.text == draft.text else None
    return Item(
        **values_of(draft, Draft),
        id=before.id if before else one.admits or new_id("item"),
        version=before.version + 1 if before else 1,
        version_id=new_id("version"),
        tokens=same.tokens if same else count_tokens(draft.text),
        author=one.author or caller.actor.id,
        unreviewed=not one.approved and (caller.actor.is_agent or bool(same and same.unreviewed)),
        origin=one.origin or (before.origin if before else None),
        outcome=same.outcome if same else 0.0,
        created_at=before.created_at if before else now,
        updated_at=now,
    )


def _record(tx: WriteTx, caller: Caller, steps: Sequence[tuple[Write, Step]]) -> None:
    for action, revised in (("knowledge.create", False), ("knowledge.revise", True)):
        changed = [(one.scope, s.after) for one, s in steps if (s.before is not None) == revised]
        record(tx, caller, action, changed)


def record(tx: WriteTx, caller: Caller, action: str, items: Sequence[tuple[Scope, Item]]) -> None:
    """One audit entry for each scope and owner."""
    scopes = {scope.id: scope for scope, _ in items}
    groups: dict[tuple[str, str | None], list[str]] = {}
    for scope, item in items:
        groups.setdefault((scope.id, item.partition.owner), []).append(item.id)
    for (id, owner), ids in groups.items():
        audit.record(tx, caller, action, scopes[id], *ids, owner=owner)
