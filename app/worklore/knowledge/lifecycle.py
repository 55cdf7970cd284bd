"""What happens to an item after it is written: revising, retiring, restoring and forgetting."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from worklore import access, policy, proposals
from worklore.access import Actor, Caller, Partition, Role, Scope
from worklore.core.errors import Conflict, InvalidInput, NotFound, PolicyViolation
from worklore.graph import WriteTx
from worklore.knowledge import approval, flags, guidelines, overriding, pipeline, screening
from worklore.knowledge.inputs import Forgetting, Retirement, Revision, Ruling
from worklore.knowledge.models import Draft, Flag, Item, KnowledgeKind, KnowledgeStatus, values_of
from worklore.knowledge.permission import require_write
from worklore.knowledge.pipeline import Write
from worklore.knowledge.reading import get_item, get_items, load_items
from worklore.knowledge.statements import (
    FORGET,
    IN_SLOTS,
    SET_STATUS,
    SlotsParams,
    Stamp,
    StampsParams,
    StatusParams,
)
from worklore.proposals import ProposalKind
from worklore.providers import Embedder


class Held(NamedTuple):
    """An item that the caller may change, as it is now that its partition is locked."""

    item: Item
    scope: Scope
    subject: Actor | None
    revision: int
    home: Scope | None = None
    """The calling agent's."""

    def revised(self, *, approved: bool = False, **changes: Any) -> Write:
        draft = Draft(**values_of(self.item, Draft) | changes)
        return Write(
            draft, self.scope, self.subject, revises=self.item, approved=approved, home=self.home
        )


def hold(tx: WriteTx, caller: Caller, ids: Mapping[str, str]) -> list[Held]:
    """Lock the items with these ids, each given with the input field that named it."""
    found = get_items(tx, caller, list(ids))
    for id, field in ids.items():
        if id not in found:
            raise NotFound("item", field=field)
    items = [found[id] for id in ids]
    home = [caller.actor.home.scope] if caller.actor.home else []
    scopes = policy.load_scopes(tx, [*home, *(item.partition.scope for item in items)])
    about = (item.partition.actor for item in items if item.partition.actor)
    actors = access.load_actors(tx, caller.organization, about)
    sites = [(scopes[i.partition.scope], actors.get(i.partition.actor or "")) for i in items]
    for item, site in zip(items, sites, strict=True):
        if not (item.awaits and item.author == caller.actor.id):  # which it may only have offered
            require_write(caller, item, *site)

    revisions = pipeline.lock(tx, items)
    current = load_items(tx, list(ids))
    if gone := ids.keys() - current.keys():
        raise NotFound("item", field=ids[min(gone)])
    return [
        Held(current[item.id], *site, revisions[item.partition], scopes[home[0]] if home else None)
        for item, site in zip(items, sites, strict=True)
    ]


def revise(tx: WriteTx, caller: Caller, embedder: Embedder, revision: Revision) -> Item:
    """Append a version. Giving an expired item a new expiry revives it."""
    (held,) = hold(tx, caller, {revision.id: "id"})
    item = held.item
    if revision.expected_version not in (None, item.version):
        raise Conflict(
            f"The item is at version {item.version}. Read it again, then revise that.",
            field="expectedVersion",
        )
    given = revision.model_fields_set - {"id", "expected_version"}
    status = item.status_at(tx.now())
    if status is KnowledgeStatus.EXPIRED and "expires_at" not in given:
        raise Conflict("The item has expired. Give it a new expiresAt to revive it.", field="id")
    if item.status is not KnowledgeStatus.ACTIVE:
        raise Conflict(f"The item is {status.lower()}, and only an active one changes.", field="id")
    if item.kind is KnowledgeKind.LEARNING and revision.text not in (None, item.text):
        raise InvalidInput("A learning's text changes only through a proposal.", field="text")
    changes = {name: getattr(revision, name) for name in given}
    changes["text"] = revision.text or item.text
    return pipeline.write(tx, caller, embedder, [held.revised(**changes)])[0]


def retire(tx: WriteTx, caller: Caller, retirement: Retirement) -> Item:
    """Take an item out of recall, so that whatever it overrode is served again."""
    return retire_all(tx, caller, [retirement.id], retirement.reason)[0]


def retire_all(tx: WriteTx, caller: Caller, ids: Sequence[str], reason: str | None) -> list[Item]:
    held = hold(tx, caller, dict.fromkeys(ids, "id"))
    for scope in {one.scope.id: one.scope for one in held}.values():
        rules = screening.rules_at(scope, policy.at(tx, scope))
        reason = screening.screen_note(reason, rules, "reason", reviewable=False)
    return _ask_for_status(tx, caller, held, KnowledgeStatus.RETIRED, reason)


def restore(tx: WriteTx, caller: Caller, id: str) -> Item:
    return restore_all(tx, caller, [id])[0]


def restore_all(tx: WriteTx, caller: Caller, ids: Sequence[str]) -> list[Item]:
    held = hold(tx, caller, dict.fromkeys(ids, "id"))
    return _ask_for_status(tx, caller, held, KnowledgeStatus.ACTIVE, None)


def _ask_for_status(
    tx: WriteTx, caller: Caller, held: Sequence[Held], status: KnowledgeStatus, reason: str | None
) -> list[Item]:
    retiring = status is KnowledgeStatus.RETIRED
    kind = ProposalKind.RETIREMENT if retiring else ProposalKind.RESTORATION
    direct, requests = [], []
    for one in held:
        item, rules = one.item, policy.at(tx, one.scope)
        if item.awaits:
            raise Conflict(
                f"The item is {item.status.lower()}. Only its proposal's outcome changes that.",
                field="id",
            )
        if item.status is not status and approval.is_needed(caller, item, one.scope, rules):
            asked = replace(item, updated_at=tx.now())
            requests.append(approval.Request(kind, one.scope, item, asked, reason))
        else:
            direct.append(one)
    items = set_status(tx, caller, direct, status, reason)
    answers = {item.id: item for item in items + approval.request(tx, caller, requests, {})}
    return [answers[one.item.id] for one in held]


def set_status(
    tx: WriteTx, caller: Caller, held: Sequence[Held], status: KnowledgeStatus, reason: str | None
) -> list[Item]:
    """Retire or restore, with no approval to wait for."""
    due = [one for one in held if one.item.status is not status]
    retiring = status is KnowledgeStatus.RETIRED
    if not retiring:
        slots = SlotsParams(slots=[one.item.slot for one in due], now=tx.now())
        holders = {item.slot: item for item in tx.all(IN_SLOTS, slots)}
        for one in due:
            pipeline.require_free_key(one.item, holders.setdefault(one.item.slot, one.item))
    stamps = [Stamp(id=one.item.id, revision=one.revision) for one in due]
    params = StatusParams(stamps=stamps, status=status, reason=reason, now=tx.now())
    changed = {item.id: item for item in tx.run(SET_STATUS, params)}
    sited = [(one.scope, one.item) for one in due]
    if retiring:
        flags.raise_on_copies(tx, list(changed), Flag.SOURCE_RETIRED)
    else:
        guidelines.check_cap(tx, sited)
    pipeline.record(tx, caller, "knowledge.retire" if retiring else "knowledge.restore", sited)
    return [changed.get(one.item.id, one.item) for one in held]


def confirm_conflict(
    tx: WriteTx, caller: Caller, embedder: Embedder, ruling: Ruling
) -> tuple[Item, Item]:
    """Settle a suspected conflict: the winner overrides the loser, or in one place retires it."""
    loser = get_item(tx, caller, ruling.loser, "loser")
    (held,) = hold(tx, caller, {ruling.winner: "winner"})
    if not held.item.partition.owner:
        access.require(caller, Role.REVIEWER, held.scope, "confirm a conflict")
    if ruling.winner == ruling.loser:
        raise InvalidInput("Name another item than the winner.", field="loser")
    if not held.item.is_live(tx.now()):
        raise Conflict("The winner is no longer active. Recall again.", field="winner")
    if held.item.place == loser.place:
        reason = f"Superseded by {held.item.id}."
        return held.item, retire(tx, caller, Retirement(id=loser.id, reason=reason))
    by_person = not caller.actor.is_agent
    vetted = replace(held.item, unreviewed=not by_person)
    if obstacle := overriding.obstacle(vetted, held.scope, loser):
        raise InvalidInput(f"It cannot hide the loser: {obstacle}. Retire that.", field="winner")
    overrides = tuple(dict.fromkeys((*held.item.overrides, loser.id)))
    write = held.revised(approved=by_person, overrides=overrides)
    return pipeline.write(tx, caller, embedder, [write])[0], loser


class Receipt(NamedTuple):
    destroyed: int
    copies: list[Item]
    """The promoted copies that outlive them, as far as the caller may read those."""


def forget(tx: WriteTx, caller: Caller, forgetting: Forgetting) -> Receipt:
    """Destroy items for good: every version, vector and proposal that holds their text."""
    ids = {id: f"ids[{position}]" for position, id in enumerate(forgetting.ids)}
    held = hold(tx, caller, ids)
    for one in held:
        _require_forgettable(tx, caller, one, ids[one.item.id])
    revisions = {one.item.partition: one.revision for one in held}
    copies = destroy(tx, caller, [one.item for one in held], revisions)
    pipeline.record(tx, caller, "knowledge.forget", [(one.scope, one.item) for one in held])
    return Receipt(len(held), list(get_items(tx, caller, copies).values()))


def require_no_hold(tx: WriteTx, scope: Scope, field: str) -> None:
    if policy.at(tx, scope).legal_hold:
        raise PolicyViolation(
            f"{scope.path} is under legal hold, so nothing there is destroyed until an admin "
            "lifts it. Retire an item to stop serving it.",
            field=field,
            rule="legalHold",
        )


def _require_forgettable(tx: WriteTx, caller: Caller, held: Held, field: str) -> None:
    require_no_hold(tx, held.scope, field)
    rules = policy.at(tx, held.scope)
    # Waiting would keep the text that is to go. A reviewer could have approved it anyway.
    reviews = not caller.actor.is_agent and access.holds(caller, Role.REVIEWER, held.scope.lineage)
    if not (held.item.awaits or reviews) and approval.is_needed(
        caller, held.item, held.scope, rules
    ):
        raise PolicyViolation(
            "Your changes there need approval, and forgetting cannot be undone. Retire the item, "
            "or ask a reviewer to forget it.",
            field=field,
            rule="approvalRules",
        )


def destroy(
    tx: WriteTx, caller: Caller, items: Sequence[Item], revisions: Mapping[Partition, int]
) -> list[str]:
    """Returns the copies that it flagged."""
    return destroy_at(tx, caller, {item.id: item.partition for item in items}, revisions)


def destroy_at(
    tx: WriteTx, caller: Caller, places: Mapping[str, Partition], revisions: Mapping[Partition, int]
) -> list[str]:
    """As `destroy`, for items known only by their ids and partitions."""
    ids = list(places)
    copies = flags.raise_on_copies(tx, ids, Flag.SOURCE_FORGOTTEN)
    proposals.redact(tx, caller, ids)
    stamps = [Stamp(id=id, revision=revisions[partition]) for id, partition in places.items()]
    tx.run(FORGET, StampsParams(stamps=stamps))
    return copies
