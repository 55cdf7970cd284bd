"""What recurs in reviews and in items. Pure: it sees only what it is handed."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from worklore.access import Audience
from worklore.gate.evidence import varied
from worklore.gate.inputs import CITED_REVIEWS
from worklore.index import Floats, terms
from worklore.knowledge import Item, KnowledgeKind
from worklore.knowledge.models import digest
from worklore.recall.disputes import ALIKE, Claim
from worklore.runs import Review, Run, Verdict

RECURRENCES = 3
CONFIRMATIONS = 5
PROVEN_SHARE = 0.9
DOUBTFUL_SHARE = 0.5
LIKE_NOTES = 0.5
"""The share of their terms that two notes have in common."""
_BINDING = re.compile(r"\b(must|never|always)\b", re.IGNORECASE)


class RecommendationKind(StrEnum):
    """The pattern behind a recommendation."""

    RECURRING_CORRECTION = "RECURRING_CORRECTION"
    """Three or more runs of one step got like corrections. Suggests a learning."""
    PROVEN_LEARNING = "PROVEN_LEARNING"
    """Five or more runs that used a learning were confirmed, and nine in ten of those reviewed.
    Suggests a skill or, if it is worded as a rule, a guideline."""
    SHARED_BY_SIBLINGS = "SHARED_BY_SIBLINGS"
    """Sibling workspaces hold like items. Suggests one promotion to their parent."""
    OFTEN_CORRECTED = "OFTEN_CORRECTED"
    """Three or more runs that used an item were corrected or rejected, and half of those reviewed.
    Suggests a change to it."""


@dataclass(frozen=True, kw_only=True)
class Recommendation:
    id: str
    kind: RecommendationKind
    support: int
    reason: str
    text: str
    scope: str
    item_kind: KnowledgeKind
    items: tuple[Item, ...] = ()
    """What it concerns. The first is the one to promote or change."""
    reviews: tuple[Review, ...] = ()
    workflow: str | None = None
    step: str | None = None


class Reviewed(NamedTuple):
    review: Review
    run: Run


def _id(*parts: object) -> str:
    return f"recommendation_{digest(*parts)}"


def _runs(reviews: Sequence[Review]) -> int:
    return len({review.run for review in reviews})


def _cited(reviews: Sequence[Review]) -> tuple[Review, ...]:
    return tuple(varied(reviews)[:CITED_REVIEWS])


def recurring_corrections(reviewed: Sequence[Reviewed]) -> Iterator[Recommendation]:
    places: defaultdict[tuple[str, str | None, str | None, str | None], list[Review]]
    places = defaultdict(list)
    for review, run in reviewed:
        if review.verdict is Verdict.CORRECTED:
            # Without a step, one agent's work is the nearest thing to one.
            agent = None if run.step else run.recorder
            places[run.scope, run.workflow, run.step, agent].append(review)
    for place, reviews in places.items():
        scope, workflow, step, _ = place
        for topic, alike in _alike(reviews).items():
            if (count := _runs(alike)) >= RECURRENCES:
                where = f" on the step {step}" if step else ""
                yield Recommendation(
                    id=_id(place, topic),
                    kind=RecommendationKind.RECURRING_CORRECTION,
                    support=count,
                    reason=f"{count} runs got like corrections{where}.",
                    text=_advice(alike),
                    scope=scope,
                    item_kind=KnowledgeKind.LEARNING,
                    reviews=_cited(alike),
                    workflow=workflow,
                    step=step if workflow else None,
                )


def _alike(reviews: Sequence[Review]) -> dict[str, list[Review]]:
    """Corrections are alike if they change one field or, naming none, have like notes."""
    groups: defaultdict[str, list[Review]] = defaultdict(list)
    leaders: dict[str, set[str]] = {}
    for review in sorted(reviews, key=lambda review: review.id):
        for field in review.corrected_fields:
            groups[field].append(review)
        if not review.corrected_fields and (said := set(terms(review.note or ""))):
            like = (id for id, theirs in leaders.items() if _overlap(said, theirs) >= LIKE_NOTES)
            leader = next(like, review.id)
            leaders.setdefault(leader, said)
            groups[leader].append(review)
    # Fields that are always corrected together are one pattern.
    topics = {tuple(r.id for r in alike): topic for topic, alike in sorted(groups.items())}
    return {topic: groups[topic] for topic in topics.values()}


def _overlap(ours: set[str], theirs: set[str]) -> float:
    return len(ours & theirs) / (len(ours | theirs) or 1)


def _advice(reviews: Sequence[Review]) -> str:
    """The note that best speaks for the others, or else the fields to look at."""
    if notes := {r.note: set(terms(r.note)) for r in _cited(reviews) if r.note and r.note.strip()}:
        return max(notes, key=lambda note: sum(_overlap(notes[note], s) for s in notes.values()))
    fields = [set(review.corrected_fields) for review in reviews]
    named = ", ".join(sorted(set.intersection(*fields) or set.union(*fields))[:5])
    return f"Check {named or 'the result'} with care: reviewers keep correcting it."


def track_record(item: Item, reviews: Sequence[Review]) -> Iterator[Recommendation]:
    """What the reviews of the runs that used an item's present text suggest for it."""
    against = [review for review in reviews if not review.supports]
    total, wrong = _runs(reviews), _runs(against)
    right = total - wrong
    if wrong >= RECURRENCES and wrong >= DOUBTFUL_SHARE * total:
        yield Recommendation(
            id=_id("change", item.id),
            kind=RecommendationKind.OFTEN_CORRECTED,
            support=wrong,
            reason=f"{wrong} of the {total} reviewed runs that used it were corrected or rejected.",
            text=f"{item.text}\n{_advice(against)}",
            scope=item.partition.scope,
            item_kind=item.kind,
            items=(item,),
            reviews=_cited(against),
        )
    elif item.kind is KnowledgeKind.LEARNING and right >= max(CONFIRMATIONS, PROVEN_SHARE * total):
        rule = _BINDING.search(item.text)
        yield Recommendation(
            id=_id("raise", item.id),
            kind=RecommendationKind.PROVEN_LEARNING,
            support=right,
            reason=f"{right} of the {total} reviewed runs that used it were confirmed.",
            text=item.text,
            scope=item.partition.scope,
            item_kind=KnowledgeKind.GUIDELINE if rule else KnowledgeKind.SKILL,
            items=(item,),
            reviews=_cited([review for review in reviews if review.supports]),
        )


def shared_by_siblings(
    parent: str, items: Sequence[Item], vectors: Mapping[str, Floats]
) -> Iterator[Recommendation]:
    """`items` are the parent's own and its workspaces'. Like items must agree in every figure."""
    ordered = sorted(items, key=lambda item: item.id)
    matrix = np.stack([vectors[item.id] for item in ordered])
    close = matrix @ matrix.T >= ALIKE
    candidates = np.flatnonzero(close.sum(axis=1) > 1)
    # Items that agree in audience, figures and negation get one number, to compare all at once.
    sorts: dict[tuple[Audience, Claim], int] = {}
    sort = np.full(len(ordered), -1)
    for at in candidates.tolist():
        said = (ordered[at].partition.about, Claim.of(ordered[at].text))
        sort[at] = sorts.setdefault(said, len(sorts))
    for at in candidates.tolist():
        if sort[at] < 0:
            continue
        members = np.flatnonzero(close[at] & (sort == sort[at]))
        sort[members] = -1
        leader, alike = ordered[at], [ordered[member] for member in members.tolist()]
        scopes = {item.partition.scope for item in alike}
        if len(scopes) > 1 and parent not in scopes:
            alike.sort(key=lambda item: -item.trust)
            yield Recommendation(
                id=_id("promote", leader.id),
                kind=RecommendationKind.SHARED_BY_SIBLINGS,
                support=len(scopes),
                reason=f"{len(scopes)} sibling workspaces say much the same.",
                text=alike[0].text,
                scope=parent,
                item_kind=alike[0].kind,
                items=tuple(alike),
            )
