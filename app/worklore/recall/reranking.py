"""A second look at the best few items, by a model that reads each together with the query."""

import numpy as np

from worklore.providers import Reranker
from worklore.recall.ranking import Scores
from worklore.recall.view import Stack, View

WEIGHT = 0.1
"""What one unit of the model's logit is worth in relevance."""
EXCERPT = 800


def rerank(reranker: Reranker, query: str, stack: Stack, view: View, scores: Scores) -> None:
    """It only ever adds, so an item that was not read cannot pass one that was."""
    # Hidden items are read too, since they lend their relevance to what is served.
    among = np.concatenate([view.pinned, view.others, view.losers])
    if not len(among):
        return
    order = np.lexsort((-view.created[among], -scores.relevance[among]))
    best = among[order[: reranker.depth]]
    logits = reranker.judge(query, [_excerpt(stack, view, scores, at) for at in best.tolist()])
    added = np.zeros(view.size)
    added[best] = WEIGHT * (logits - logits.min())
    scores.add("reranker", added)


def _excerpt(stack: Stack, view: View, scores: Scores, position: int) -> str:
    """The text around the best passage. Passages are of about one length, which places it."""
    text, rows = stack[position].text, view.corpus.passages(position)
    middle = (
        len(text) * (scores.best_passage(position) - rows.start + 0.5) / (rows.stop - rows.start)
    )
    start = max(0, min(int(middle) - EXCERPT // 2, len(text) - EXCERPT))
    return text[start : start + EXCERPT]
