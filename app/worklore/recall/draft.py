"""The half of a recall that needs no graph: rank, pack and render."""

from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from worklore.access import Standpoint
from worklore.knowledge import Item
from worklore.providers import Query, Reranker
from worklore.recall import disputes, rendering
from worklore.recall.models import (
    Composition,
    Dispute,
    Omission,
    OmissionReason,
    Request,
    Served,
    Victory,
)
from worklore.recall.packing import Packer
from worklore.recall.ranking import Scores, rounded
from worklore.recall.reranking import rerank
from worklore.recall.view import Stack, View


@dataclass(frozen=True, slots=True)
class Draft:
    standpoint: Standpoint
    request: Request
    opened: tuple[Stack, View] | None
    """None if there is nothing in view at all."""
    query: Future[Query] | None
    now: datetime
    reranker: Reranker | None

    def finish(self, scores: Scores | None = None) -> Composition:
        """`scores` are those of this view and query, if they have been begun."""
        if not self.opened:
            return Composition(self.standpoint.caller, self.standpoint.path)
        stack, view = self.opened
        scores = scores or view.scores(stack.segments, self.request.query, self.now)
        embedded = self.query.result() if self.query else None
        if embedded:
            scores.match(embedded.trust * view.corpus.similarity(stack.segments, embedded.vector))
            if self.reranker:
                rerank(self.reranker, self.request.query, stack, view, scores)
        scores.settle(view.winners, view.losers, view.deferring)
        composed = _served(self.standpoint, self.request, stack, view, scores)
        composed.keywords_only = bool(embedded and not embedded.vector.any())
        return composed


def _served(
    standpoint: Standpoint, request: Request, stack: Stack, view: View, scores: Scores
) -> Composition:
    def path_of(item: Item) -> str:
        return standpoint.path[stack.distance(item)].path

    def render(number: int, position: int) -> str:
        item = stack[position]
        return rendering.line(number, path_of(item), item)

    def victories(position: int) -> list[Victory]:
        found = []
        for hidden, by, overlap in view.hidden_under.get(position, ()):
            loser, hider = stack[hidden], stack[by]
            rule = stack.rank(hider).rule_against(stack.rank(loser))
            found.append(Victory(loser, hider, overlap, rule))
        return found

    def served(position: int) -> Served:
        item, score = chosen[position], rounded(scores.total[position])
        explain = partial(scores.parts, position)
        return Served(item, score, stack.distance(item), victories(position), explain)

    budget = request.budget_for(standpoint.viewer)
    packer = Packer(scores.total, view.created, view.tokens, render)
    packer.pack(view.pinned, view.others, budget, request.limit)
    chosen = {line.position: stack[line.position] for line in packer.lines}
    found = _disputes(stack, view, chosen)
    notes = [(max(one.winner, one.loser), rendering.note(one)) for one in found]
    block, tokens = packer.block(notes, budget)

    guidelines = [(stack[position], victories(position)) for position in view.guidelines]
    unserved = {OmissionReason.OVERRIDDEN: len(view.losers), OmissionReason.FILTER: view.filtered}
    return Composition(
        caller=standpoint.caller,
        path=standpoint.path,
        prompt=rendering.guidelines([(path_of(rule), rule) for rule, _ in guidelines]) + block,
        tokens=tokens,
        guidelines=guidelines,
        items=[served(line.position) for line in packer.lines],
        disputes=[one for one in found if max(one.winner, one.loser) < len(packer.lines)],
        omitted=unserved | packer.omitted,
        near_misses=[
            Omission(stack[position], rounded(scores.total[position]), reason)
            for position, reason in packer.near_misses
        ],
    )


def _disputes(stack: Stack, view: View, chosen: Mapping[int, Item]) -> list[Dispute]:
    if len(chosen) < 2:
        return []
    place = {position: index for index, position in enumerate(chosen)}
    certain = [
        Dispute(place[reviewed], place[memory], certain=True)
        for memory, reviewed in view.deferring
        if memory in place and reviewed in place
    ]
    vectors = view.corpus.opening_vectors(stack.segments, list(chosen))
    suspected = disputes.suspect(list(chosen.values()), vectors, stack.rank)
    settled = {dispute[:2] for dispute in certain}
    return certain + [dispute for dispute in suspected if dispute[:2] not in settled]
