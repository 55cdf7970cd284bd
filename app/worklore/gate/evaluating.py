"""The record of how a proposal stood: when it was made, and again when it was approved."""

from collections.abc import Sequence

from pydantic import TypeAdapter

from worklore import access, policy
from worklore.access import PLATFORM, Caller, Scope
from worklore.access.statements import SUBTREE
from worklore.core.ids import new_id
from worklore.gate import contribution, evidence
from worklore.gate.likeness import Neighbours
from worklore.gate.statements import MEMBERS
from worklore.graph import ById, Tx
from worklore.knowledge import Item
from worklore.knowledge.models import Draft
from worklore.proposals import Check, Evaluation, Proposal

CHECKS = TypeAdapter(list[Check])


def evaluate(
    tx: Tx,
    caller: Caller,
    proposal: Proposal,
    draft: Draft,
    source: Item | None,
    neighbours: Neighbours,
) -> Evaluation:
    """Raises `PolicyViolation` unless the proposal may go ahead."""
    weighed = evidence.weigh(tx, proposal)
    checks = evidence.check(proposal, draft.kind, weighed, policy.at(tx, proposal.site))
    if proposal.for_platform and source:
        checks += contribution.check(tx, caller, proposal, draft, source)
    if caller.organization != PLATFORM:  # the tenant's bar was for the tenant's approval
        evidence.require(checks)
    return _recorded(
        tx, proposal, weighed, checks, neighbours, _newcomers(tx, caller, proposal, source)
    )


def assess(
    tx: Tx, caller: Caller, waiting: Sequence[Proposal], neighbours: Sequence[Neighbours]
) -> list[Evaluation]:
    """How writes that wait stand now. They cite nothing, so policy has nothing to count."""
    places = {one.partition: one for one in waiting if not one.replaces}
    reach = {partition: _newcomers(tx, caller, one, None) for partition, one in places.items()}
    unweighed = evidence.Evidence([], [])
    return [
        _recorded(tx, one, unweighed, [], near, ([], []) if one.replaces else reach[one.partition])
        for one, near in zip(waiting, neighbours, strict=True)
    ]


def _recorded(
    tx: Tx,
    proposal: Proposal,
    weighed: evidence.Evidence,
    checks: list[Check],
    neighbours: Neighbours,
    newcomers: tuple[Sequence[str], Sequence[str]],
) -> Evaluation:
    scopes, readers = newcomers
    quoted = {proposal.source, *proposal.folds}
    return Evaluation(
        id=new_id("evaluation"),
        proposal=proposal.id,
        at=tx.now(),
        supporting=tuple(review.id for review in weighed.supporting),
        contrary=tuple(review.id for review in weighed.contrary),
        duplicates=tuple(id for id in neighbours.duplicates if id not in quoted),
        conflicts=tuple(id for id in neighbours.conflicts if id not in quoted),
        checks=CHECKS.dump_json(checks).decode(),
        new_scopes=tuple(scopes),
        new_readers=tuple(readers),
    )


def _newcomers(
    tx: Tx, caller: Caller, proposal: Proposal, source: Item | None
) -> tuple[Sequence[str], Sequence[str]]:
    """The scopes where it would be recalled for the first time, and who could newly read it."""
    if proposal.for_platform:
        return [PLATFORM], []
    if (proposal.replaces or proposal.folds) and not source:
        return [], []
    after, site = proposal.partition, proposal.site
    before = source.partition if source else None
    known: dict[str, Scope] = {scope.id: scope for scope in tx.all(SUBTREE, ById(id=site.id))}
    served = before.scope if before and before._replace(scope=site.id) == after else None
    scopes = sorted(id for id, scope in known.items() if served not in scope.lineage)

    if before and before.scope not in known:
        known |= access.load_scopes(tx, [before.scope])
    actors = access.load_actors(tx, site.organization, tx.all(MEMBERS, ById(id=site.id)))

    def reads(id: str, partition: access.Partition) -> bool:
        reader = caller.model_copy(update={"actor": actors[id], "represented": None})
        subject = actors.get(partition.actor or "")
        return access.may_read(reader, partition, known[partition.scope], subject)

    members = sorted({actor.id for actor in actors.values()})
    return scopes, [id for id in members if reads(id, after) and not (before and reads(id, before))]
