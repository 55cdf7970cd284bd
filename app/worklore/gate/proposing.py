"""Making a proposal: for a new learning, a change to an item, or a promotion."""

from dataclasses import replace

from worklore import access, knowledge, policy, proposals
from worklore.access import PLATFORM, Audience, Caller, Partition, Scope
from worklore.core.errors import Conflict, Forbidden, InvalidInput, NotFound, PolicyViolation
from worklore.core.ids import new_id
from worklore.gate import contribution, evidence, rules
from worklore.gate.evaluating import evaluate
from worklore.gate.inputs import NewChange, NewLearning, NewPromotion
from worklore.gate.likeness import Matcher, Probe
from worklore.gate.statements import COPIES
from worklore.graph import ById, WriteTx
from worklore.knowledge import Item, KnowledgeKind, NewItem, drafts, pipeline, screening
from worklore.knowledge.models import Draft, digest, values_of
from worklore.knowledge.permission import require_write
from worklore.knowledge.placing import Placer
from worklore.knowledge.statements import IN_SLOTS, SlotsParams
from worklore.proposals import Proposal, ProposalKind

_RISING = list(KnowledgeKind)


def propose_learning(tx: WriteTx, caller: Caller, matcher: Matcher, new: NewLearning) -> Proposal:
    """With the key of a learning in that place, it proposes that learning's next version."""
    fields = new.model_dump(exclude={"reviews", "reason"}, exclude_none=True, by_alias=False)
    if new.actor is not None and new.about is Audience.ALL:
        del fields["about"]  # the default, which the actor settles
    item = NewItem(kind=KnowledgeKind.LEARNING, **fields)
    placed = Placer(tx, caller, [item]).place(item)
    rules.require_work(caller, placed.scope, or_beneath=True)
    if placed.scope.id == PLATFORM:
        raise PolicyViolation(
            "Knowledge reaches the platform only by promotion. Propose it in your organization.",
            field="scope",
        )
    if placed.draft.partition.owner:
        require_write(caller, placed.draft, placed.scope, placed.subject)
    return _open(tx, caller, matcher, new, placed.draft, placed.scope)


def propose_change(tx: WriteTx, caller: Caller, matcher: Matcher, new: NewChange) -> Proposal:
    item, scope = _live(tx, caller, new.knowledge)
    rules.require_work(caller, scope, or_beneath=True)
    if scope.id == PLATFORM:
        raise Forbidden("Only the operator changes platform guidance. Override it, or promote.")
    if item.partition.owner and item.kind is not KnowledgeKind.LEARNING:
        raise InvalidInput("A private item needs no approval. Use `revise`.", field="knowledge")
    if new.text == item.text:
        raise InvalidInput("The item says that already. Give the new text.", field="text")
    draft = replace(Draft(**values_of(item, Draft)), text=new.text)
    return _open(tx, caller, matcher, new, draft, scope, changed=item)


def propose_promotion(tx: WriteTx, caller: Caller, matcher: Matcher, new: NewPromotion) -> Proposal:
    source, home = _live(tx, caller, new.knowledge)
    to = access.get_scope(tx, caller, new.to, "to")
    private = source.partition.owner is not None  # and so the caller's own, since it read it
    if private:
        site = access.organization_of(tx, caller) if to.id == PLATFORM else to
        rules.require_work(caller, site, or_beneath=True)
    else:
        rules.require_work(caller, home, or_beneath=False)
    draft = _copy(source, to, new)
    # Sharing a private item widens it wherever it lands.
    if not (to.id in home.lineage or (private and home.id in to.lineage)):
        raise InvalidInput(f"Name a scope above {home.path}.", field="to")
    if to.id == home.id and not _widens(source, draft):
        raise InvalidInput(
            "The item lies there already. Name a wider scope, or a higher `kind`.", field="to"
        )
    if to.id == PLATFORM:
        contribution.require_opt_in(tx, source)
    return _open(tx, caller, matcher, new, draft, to, source=source)


def _live(tx: WriteTx, caller: Caller, id: str) -> tuple[Item, Scope]:
    item = knowledge.get_item(tx, caller, id, "knowledge")
    if not item.is_live(tx.now()):
        status = item.status_at(tx.now()).lower()
        raise Conflict(f"The item is {status}. Bring it back first.", field="knowledge")
    return item, access.get_scope(tx, caller, item.partition.scope)


def _copy(source: Item, to: Scope, new: NewPromotion) -> Draft:
    """Only what a decider is shown travels: never metadata, a source, a thread or a binding."""
    kind, was = new.kind or source.kind, source.partition
    if kind is not source.kind and (
        kind is KnowledgeKind.LEARNING or _RISING.index(kind) < _RISING.index(source.kind)
    ):
        raise InvalidInput("A copy keeps its kind, or rises to SKILL or GUIDELINE.", field="kind")
    leaves = to.id == PLATFORM
    keeps_agent = was.about is Audience.AGENT and new.about is None and not leaves
    partition = Partition(
        was.environment, to.id, new.about or was.about, was.actor if keeps_agent else None
    )
    draft = Draft(text=new.text or source.text, partition=partition, kind=kind, key=new.key)
    if leaves:
        return draft
    draft = replace(draft, key=new.key or source.key, confidence=source.confidence)
    if not new.detach:
        draft = replace(draft, workflow=source.workflow, step=source.step)
    if was.owner:
        return draft
    return replace(
        draft, tags=source.tags, observed_at=source.observed_at, expires_at=source.expires_at
    )


def _widens(source: Item, copy: Draft) -> bool:
    """Within one scope. Each step is one-way, so copies never form a cycle."""
    was, now = source.partition, copy.partition
    if was.owner or copy.kind is not source.kind:
        return True
    if now.about not in (was.about, Audience.ALL):
        return False
    return copy.place != source.place


def _open(
    tx: WriteTx,
    caller: Caller,
    matcher: Matcher,
    new: NewLearning | NewChange | NewPromotion,
    draft: Draft,
    scope: Scope,
    *,
    source: Item | None = None,
    changed: Item | None = None,
) -> Proposal:
    site = access.organization_of(tx, caller) if scope.id == PLATFORM else scope
    own = policy.at(tx, site)
    case = screening.Case(draft, screening.rules_at(scope, own), changed)
    draft = screening.screen_all(tx, [case])[0].draft
    reason = screening.screen_note(new.reason, own.dlp_rules, "reason")
    cited = evidence.cite(tx, caller, new.reviews, source.id if source else None)
    (neighbours,) = tx.outside(matcher.neighbours, [Probe.of(caller, scope, draft)])

    # Under these locks nothing that it pins can change, or be forgotten with its text left here.
    pipeline.lock(tx, [draft, source] if source else [draft])
    if quoted := source or changed:
        if not (present := knowledge.load_items(tx, [quoted.id])):
            raise NotFound("item", field="knowledge")
        if present[quoted.id].version != quoted.version:
            raise Conflict("The item changed just now. Read it again.", field="knowledge")
    replaced = changed or _occupant(tx, draft, source)

    pins = [item.version_id for item in (source, replaced) if item]
    fingerprint = digest(caller.selves, values_of(draft, Draft), pins, sorted(new.reviews))
    if twin := proposals.twin(tx, fingerprint):
        return twin
    # Its kind must not tell the proposer of a hidden learning that holds the key.
    known = replaced and knowledge.get_items(tx, caller, [replaced.id])
    revising = ProposalKind.CHANGE if known else ProposalKind.LEARNING
    proposal = Proposal(
        id=new_id("proposal"),
        kind=ProposalKind.PROMOTION if source else revising,
        partition=draft.partition,
        item_kind=draft.kind,
        site=site,
        desk=site.id,
        owner=caller.selves[-1],
        proposer=caller.actor_id,
        proposed_for=caller.acting_for,
        created_at=tx.now(),
        reviews=cited,
        text=draft.text,
        content=drafts.pack(draft),
        reason=reason,
        fingerprint=fingerprint,
        path=site.lineage,
        source=source.id if source else None,
        source_version=source.version_id if source else None,
        replaces=replaced.id if replaced else None,
        replaced_version=replaced.version_id if replaced else None,
        vacant_slot=draft.slot if draft.key and not replaced else None,
    )
    proposals.create(
        tx, caller, proposal, evaluate(tx, caller, proposal, draft, source, neighbours)
    )
    return proposal


def _occupant(tx: WriteTx, draft: Draft, source: Item | None) -> Item | None:
    """What approval would give a new version: the holder of the key, or else an earlier copy."""
    now = tx.now()
    holder = tx.first(IN_SLOTS, SlotsParams(slots=[draft.slot], now=now))
    if holder or not source:
        return holder
    copies = tx.all(COPIES, ById(id=source.id))
    alike = (one for one in copies if (one.place, one.key) == (draft.place, draft.key))
    return next((one for one in alike if one.is_live(now)), None)
