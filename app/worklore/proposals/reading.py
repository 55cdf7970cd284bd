"""Who reads a proposal, and the inbox. What the caller may not read is simply absent."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Annotated

from pydantic import Field

from worklore import access
from worklore.access import PLATFORM, Caller, Scope
from worklore.core import limits
from worklore.core.paging import Page, Paging, cut
from worklore.core.values import Input, Ref
from worklore.graph import ByIds, Tx
from worklore.proposals.models import Evaluation, Filing, Proposal, ProposalKind, ProposalState
from worklore.proposals.statements import (
    EVALUATIONS,
    INBOX,
    PROPOSALS,
    InboxParams,
    ProposalsParams,
)

_FEW = Field(max_length=limits.FILTER_TERMS)


class InboxFilter(Input):
    states: Annotated[tuple[ProposalState, ...], _FEW] = (ProposalState.OPEN,)
    kinds: Annotated[tuple[ProposalKind, ...], _FEW] = tuple(ProposalKind)
    scope: Ref | None = None
    mine: bool | None = None


def may_read(caller: Caller, filing: Filing) -> bool:
    """Its owner and those who oversee its site; and the operator, once the tenant has approved."""
    if filing.partition.environment is not caller.environment:
        return False
    if caller.organization == PLATFORM:
        return filing.desk == PLATFORM
    owns = filing.owner in caller.selves and access.may_see(caller, filing.site)
    return owns or (not filing.private_to and access.oversees(caller, filing.site.lineage))


def shown_to(caller: Caller, proposal: Proposal) -> Proposal:
    """The operator gets the text that the tenant approved, and no word that went before it."""
    if caller.organization != PLATFORM:
        return proposal
    own = tuple(decision for decision in proposal.decisions if decision.by_operator)
    return proposal.model_copy(update={"reason": None, "original_text": None, "decisions": own})


def load(tx: Tx, ids: Sequence[str]) -> list[Proposal]:
    """In the order of `ids`, whoever asks."""
    sites = tx.all(PROPOSALS, ProposalsParams(ids=ids, now=tx.now())) if ids else []
    found = {proposal.id: proposal for site in sites for proposal in site.proposals}
    return [found[id] for id in ids if id in found]


def get_proposals(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, Proposal]:
    return {one.id: shown_to(caller, one) for one in load(tx, ids) if may_read(caller, one)}


def evaluations(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, list[Evaluation]]:
    """Each proposal's evaluations, oldest first."""
    proposals = get_proposals(tx, caller, ids)
    found: defaultdict[str, list[Evaluation]] = defaultdict(list)
    for evaluation in tx.all(EVALUATIONS, ByIds(ids=list(proposals))):
        proposal = proposals[evaluation.proposal]
        if caller.organization == PLATFORM:  # the tenant's policy and its drafts are its own
            found[proposal.id] = [evaluation.model_copy(update={"checks": "[]"})]
        else:
            found[proposal.id].append(evaluation_shown_to(caller, proposal, evaluation))
    return dict(found)


def evaluation_shown_to(caller: Caller, proposal: Proposal, evaluation: Evaluation) -> Evaluation:
    """Who holds a role where is known only to admins and auditors."""
    if access.holds(caller, access.Role.AUDITOR, proposal.site.lineage):
        return evaluation
    return evaluation.model_copy(update={"new_readers": ()})


def inbox(tx: Tx, caller: Caller, filter: InboxFilter, paging: Paging) -> Page[Proposal]:
    """The proposals that the caller may read, newest first."""
    size = paging.first + 1
    return cut(list(islice(_matching(tx, caller, filter, paging.after, size), size)), paging)


def count(tx: Tx, caller: Caller, filter: InboxFilter) -> int:
    return sum(1 for _ in _matching(tx, caller, filter, None, limits.PAGE_SIZE))


def _matching(
    tx: Tx, caller: Caller, filter: InboxFilter, after: str | None, size: int
) -> Iterator[Proposal]:
    """Reads `size` candidates, and more only if some of them turn out not to match."""
    under = None if filter.scope is None else access.get_scope(tx, caller, filter.scope)
    undecided = {ProposalState.STALE: ProposalState.OPEN}
    statuses = list({undecided.get(state, state) for state in filter.states})
    tops = [] if filter.mine else overseen(caller, under)
    whole = caller.organization != PLATFORM and caller.organization in tops
    while True:
        params = InboxParams(
            environment=caller.environment,
            statuses=statuses,
            organizations=[caller.organization] if whole else [],
            subtrees=[] if whole else tops,
            owners=[] if whole else caller.selves,
            before=after or "~",
            limit=size,
        )
        ids = tx.all(INBOX, params)
        for proposal in get_proposals(tx, caller, ids).values():
            if (
                proposal.state in filter.states
                and proposal.kind in filter.kinds
                and filter.mine in (None, proposal.owner in caller.selves)
                and (under is None or under.id in proposal.site.lineage)
            ):
                yield proposal
        if len(ids) < size:
            return
        after, size = ids[-1], min(4 * size, limits.PAGE_SIZE)


def overseen(caller: Caller, under: Scope | None = None) -> list[str]:
    """The tops of the subtrees that the caller oversees, or just `under` if that lies in one."""
    if under and access.oversees(caller, under.lineage):
        return [under.id]
    parties = (party for party in (caller.actor, caller.represented) if party)
    grants = (grant for party in parties for grant in party.grants)
    return list({grant.scope for grant in grants if access.oversees(caller, grant.lineage)})
