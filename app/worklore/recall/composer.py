"""Recall: walk, filter, resolve precedence, rank, pack and render."""

from collections.abc import Sequence
from concurrent.futures import Future
from datetime import datetime
from functools import partial

from worklore import access
from worklore.access import Credentials, Standpoint
from worklore.fairness import FairPool
from worklore.graph import Tx
from worklore.index import Index
from worklore.knowledge import Item
from worklore.providers import Embedder, Query, Reranker
from worklore.recall import disputes, rendering
from worklore.recall.convoys import Convoys
from worklore.recall.focus import Focus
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
from worklore.recall.views import Views


class Composer:
    def __init__(
        self, catalog: Index[Item], embedder: Embedder, reranker: Reranker | None = None
    ) -> None:
        self.views = Views(catalog)
        self._standing = Convoys[Standpoint]()
        self._embedder = embedder
        self.reranker = reranker
        self._pool = FairPool(32, "embed-query")

    def close(self) -> None:
        self._pool.shutdown()

    def recall(self, tx: Tx, credentials: Credentials, request: Request) -> Composition:
        """Compose what belongs in the caller's context.

        For no workflow, that takes one round trip if nothing changed.
        """
        # The model runs while Neo4j answers.
        query = self.embed(request.query)
        who = (credentials, request.scope, request.agent)
        standpoint = self._standing.read(who, lambda: access.stand(tx, *who))
        return self.compose(tx, standpoint, request, query)

    def embed(self, query: str) -> Future[Query] | None:
        return self._pool.submit(self._embedder.embed_query, query) if query else None

    def compose(
        self,
        tx: Tx,
        standpoint: Standpoint,
        request: Request,
        query: Future[Query] | None,
        focus: Focus | None = None,
    ) -> Composition:
        """The rest of a recall, for a caller that has already read part of what it needs."""
        opened = self.views.open(tx, standpoint, request, request.as_of, focus)
        if opened is None:
            return Composition(standpoint.caller, standpoint.path)
        return _compose(
            standpoint, request, *opened, query, request.as_of or tx.now(), self.reranker
        )


def _compose(
    standpoint: Standpoint,
    request: Request,
    stack: Stack,
    view: View,
    query: Future[Query] | None,
    now: datetime,
    reranker: Reranker | None,
) -> Composition:
    scores = Scores(view.corpus, view.threads, view.priors)
    if query:
        scores.read(stack.segments, request.query, now)
        embedded = query.result()
        scores.match(view.corpus.similarity(stack.segments, embedded.trust * embedded.vector))
        if reranker:
            rerank(reranker, request.query, stack, view, scores)
    scores.settle(view.winners, view.losers, view.deferring)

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
        item, score = stack[position], rounded(scores.total[position])
        explain = partial(scores.parts, position)
        return Served(item, score, stack.distance(item), victories(position), explain)

    budget = request.budget_for(standpoint.viewer)
    packer = Packer(scores.total, view.created, view.tokens, render)
    packer.pack(view.pinned, view.others, budget, request.limit)
    found = _disputes(stack, view, [line.position for line in packer.lines])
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
        keywords_only=bool(query and not query.result().vector.any()),
        omitted=unserved | packer.omitted,
        near_misses=[
            Omission(stack[position], rounded(scores.total[position]), reason)
            for position, reason in packer.near_misses
        ],
    )


def _disputes(stack: Stack, view: View, positions: Sequence[int]) -> list[Dispute]:
    if len(positions) < 2:
        return []
    place = {position: index for index, position in enumerate(positions)}
    certain = [
        Dispute(place[reviewed], place[memory], certain=True)
        for memory, reviewed in view.deferring
        if memory in place and reviewed in place
    ]
    vectors = view.corpus.opening_vectors(stack.segments, positions)
    suspected = disputes.suspect([stack[position] for position in positions], vectors, stack.rank)
    settled = {dispute[:2] for dispute in certain}
    return certain + [dispute for dispute in suspected if dispute[:2] not in settled]
