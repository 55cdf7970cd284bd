"""When and where each part of a served recall runs.

Ranking lets go of the interpreter dozens of times, and threads that rank side by side spend half
their time handing it over. So light work is done on the event loop, one recall after another.
"""

import asyncio
from concurrent.futures import Executor
from contextlib import suppress

from worklore.access import Credentials
from worklore.graph import Graph
from worklore.recall.composer import Composer
from worklore.recall.draft import Draft
from worklore.recall.models import Composition, Request

# Within these, ranking and packing take a few milliseconds at most.
_PASSAGES, _ITEMS, _QUERY_CHARACTERS = 16_000, 50, 500
_UNCHECKED_SECONDS = 0.1
"""For no longer than this can a key that has been revoked go on filling the model's queue."""


async def serve(
    composer: Composer, graph: Graph, threads: Executor, credentials: Credentials, request: Request
) -> Composition:
    recall = composer.recall(credentials, request)
    # One that must wait for the model anyway reads afterwards. A single read then serves all of
    # the caller's requests that arrived in the meantime.
    if recall.queued:
        with suppress(TimeoutError):
            async with asyncio.timeout(_UNCHECKED_SECONDS):
                await asyncio.shield(asyncio.wrap_future(recall.queued))
    draft = await asyncio.get_running_loop().run_in_executor(threads, graph.read, recall.read)
    return await _finished(draft, threads)


async def _finished(draft: Draft, threads: Executor) -> Composition:
    if not draft.opened:
        return draft.finish()
    (stack, view), request = draft.opened, draft.request
    if (
        draft.reranker
        or view.corpus.size > _PASSAGES
        or request.limit > _ITEMS
        or len(request.query) > _QUERY_CHARACTERS
    ):
        return await asyncio.get_running_loop().run_in_executor(threads, draft.finish)
    scores = view.scores(stack.segments, request.query, draft.now)
    if draft.query and not draft.query.done():
        await asyncio.wrap_future(draft.query)
    return draft.finish(scores)
