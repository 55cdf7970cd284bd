"""Putting given items up for review, and assessing the writes that wait."""

from collections.abc import Sequence
from dataclasses import replace

from worklore import policy, proposals
from worklore.access import PLATFORM, Caller
from worklore.core.errors import InvalidInput, PolicyViolation, within
from worklore.gate import rules
from worklore.gate.evaluating import assess
from worklore.gate.inputs import Offer
from worklore.gate.likeness import Matcher, Probe
from worklore.graph import Tx, WriteTx
from worklore.knowledge import Item, drafts, pipeline, screening
from worklore.knowledge.remember import place_all
from worklore.proposals import Evaluation, ProposalState


def propose_items(tx: WriteTx, caller: Caller, matcher: Matcher, offer: Offer) -> list[Item]:
    """As `remember`, but each write waits, and takes only the right to propose."""
    writes = place_all(tx, caller, offer)
    in_force = policy.in_force(tx, [one.scope for one in writes])
    reasons = {
        id: screening.screen_note(offer.reason, found.policy.dlp_rules, "reason")
        for id, found in in_force.items()
    }
    for one in writes:
        with within(one.field):
            rules.require_work(caller, one.scope, or_beneath=True)
            if one.scope.id == PLATFORM:
                raise PolicyViolation("Only a promotion reaches the platform.", field="scope")
            if one.draft.partition.owner:
                raise InvalidInput("No reviewer may read a private item. Use `remember`.")
    offered = [replace(one, offered=True, reason=reasons[one.scope.id]) for one in writes]
    return pipeline.write(tx, caller, matcher.embedder, offered)


def evaluations(
    tx: Tx, caller: Caller, ids: Sequence[str], matcher: Matcher
) -> dict[str, list[Evaluation]]:
    """A write that waits is assessed when asked, so that loading thousands stays cheap."""
    found = proposals.evaluations(tx, caller, ids)
    unseen = proposals.get_proposals(tx, caller, [id for id in ids if id not in found]).values()
    waiting = [
        (one, Probe.of(caller, one.site, draft))
        for one in unseen
        if one.state is ProposalState.OPEN and (draft := drafts.draft_of(one))
    ]
    neighbours = matcher.neighbours([probe for _, probe in waiting])
    assessed = assess(tx, caller, [one for one, _ in waiting], neighbours)
    for (one, _), evaluation in zip(waiting, assessed, strict=True):
        found[one.id] = [proposals.evaluation_shown_to(caller, one, evaluation)]
    return found
