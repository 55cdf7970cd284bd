"""Which reviews speak for a proposal and which against, and whether policy finds that enough."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from pydantic.alias_generators import to_camel

from worklore import runs
from worklore.access import Caller
from worklore.core.errors import Conflict, NotFound, PolicyViolation
from worklore.gate.inputs import CITED_REVIEWS
from worklore.gate.statements import EVIDENCE, EvidenceParams, Found
from worklore.graph import Tx
from worklore.knowledge import KnowledgeKind
from worklore.policy import Policy
from worklore.proposals import Check, Proposal, ProposalKind
from worklore.runs import Review

WINDOW = 1_000
"""How many of the latest reviews of an item's runs are weighed."""
_WORDING = (ProposalKind.LEARNING, ProposalKind.CHANGE)


class Tally(NamedTuple):
    reviews: int
    reviewers: int
    workspaces: int

    @classmethod
    def of(cls, reviews: Collection[Review]) -> "Tally":
        reviewers = {review.reviewer for review in reviews}
        return cls(len(reviews), len(reviewers), len({review.scope for review in reviews}))


class Evidence(NamedTuple):
    supporting: list[Review]
    contrary: list[Review]


def cite(tx: Tx, caller: Caller, named: Sequence[str], source: str | None) -> tuple[str, ...]:
    """The named reviews and, for a promotion, those behind its source that the caller may read."""
    offered: list[str] = []
    if source:
        found = _find(tx, (), source)
        offered = [one.id for one in (*found.founding, *(r for r in found.of_uses if r.supports))]
    readable = runs.get_reviews(tx, caller, list({*named, *offered}))
    for position, id in enumerate(named):
        if id not in readable:
            raise NotFound("review", field=f"reviews[{position}]")
        if readable[id].superseded:
            raise Conflict(
                "Its reviewer has reviewed that run again. Cite the later review.",
                field=f"reviews[{position}]",
            )
    further = [readable[id] for id in dict.fromkeys(offered) if id in readable and id not in named]
    return (*named, *(review.id for review in varied(further)[: CITED_REVIEWS - len(named)]))


def varied(reviews: Sequence[Review]) -> list[Review]:
    """One from each reviewer and workspace first, so that cutting the list short loses neither."""
    firsts = {(review.reviewer, review.scope): review.id for review in reversed(reviews)}
    return sorted(reviews, key=lambda review: firsts[review.reviewer, review.scope] != review.id)


def weigh(tx: Tx, proposal: Proposal) -> Evidence:
    """Every review that bears on it and still stands, whoever may read it."""
    found = _find(tx, proposal.reviews, proposal.source or proposal.replaces)
    cited = {review.id for review in found.cited}
    if proposal.kind is ProposalKind.PROMOTION:
        contrary = [review for review in found.of_uses if not review.supports]
        pool = [*found.cited, *found.founding, *found.of_uses]
    else:
        # Confirming the text that it would replace speaks against a change, as does a reviewer
        # who saw a cited run otherwise.
        said = {(review.run, review.supports) for review in found.cited}
        contrary = [review for review in found.of_uses if review.supports]
        contrary += [one for one in found.beside if (one.run, one.supports) not in said]
        contrary = [review for review in contrary if review.id not in cited]
        pool = [*found.cited, *found.beside, *found.of_uses]
    against = {review.id: review for review in contrary}
    supporting = {review.id: review for review in pool if review.id not in against}
    return Evidence(list(supporting.values()), list(against.values()))


def _find(tx: Tx, reviews: Sequence[str], item: str | None) -> Found:
    return tx.one(EVIDENCE, EvidenceParams(reviews=reviews, item=item, limit=WINDOW))


def check(
    proposal: Proposal, kind: KnowledgeKind, evidence: Evidence, policy: Policy
) -> list[Check]:
    """Only cited reviews count, so that the answer tells a proposer of no hidden one."""
    tally = Tally.of([review for review in evidence.supporting if review.id in proposal.reviews])
    counts: dict[str, int] = {}
    if proposal.kind is ProposalKind.PROMOTION:
        counts = {f"promotion_{name}": count for name, count in tally._asdict().items()}
    elif kind is KnowledgeKind.LEARNING and proposal.kind in _WORDING:
        counts = {"learning_reviews": tally.reviews, "learning_reviewers": tally.reviewers}
    needed = {name: getattr(policy, name) for name in counts}
    return [
        Check(rule=to_camel(name), required=needed[name], passed=count >= needed[name])
        for name, count in counts.items()
    ]


def require(checks: Sequence[Check]) -> None:
    for one in checks:
        if not one.passed:
            raise PolicyViolation(
                f"The destination's policy sets {one.rule} to {one.required}, and the proposal "
                "falls short. Only supporting reviews count, if they still stand and its proposer "
                "may read them. Propose it with more.",
                field="reviews",
                rule=one.rule,
            )
