"""When and where each part of a served recall runs.

Ranking lets go of the interpreter dozens of times, and threads that rank side by side spend half
their time handing it over. So light work is done on the event loop, one recall after another.
"""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor
from contextlib import suppress

from worklore.graph import Tx
from worklore.recall.composer import Recall
from worklore.recall.draft import Draft
from worklore.recall.models import Composition

# Within these, ranking and packing take a few milliseconds at most.
_PASSAGES, _ITEMS, _QUERY_CHARACTERS = 16_000, 50, 500
_UNCHECKED_SECONDS = 0.1
"""For no longer than this can a key that has been revoked go on filling the model's queue."""


async def serve(
    recall: Recall, reading: Callable[[Callable[[Tx], Draft]], Awaitable[Draft]], threads: Executor
) -> Composition:
    try:
        # One that must wait for the model anyway reads afterwards. A single read then serves all
        # of the caller's requests that arrived in the meantime.
        if recall.queued:
            with suppress(TimeoutError):
                async with asyncio.timeout(_UNCHECKED_SECONDS):
                    await asyncio.shield(asyncio.wrap_future(recall.queued))
        return await _finished(await reading(recall.read), threads)
    finally:
        if recall.queued:
            recall.queued.cancel()  # if it is still in line, nobody needs it


async def _finished(draft: Draft, threads: Executor) -> Composition:
    if not draft.opened:
        return draft.finish()
    (stack, view), request = draft.opened, draft.request
    heavy = (
        draft.reranker
        or view.corpus.size > _PASSAGES
        or request.limit > _ITEMS
        or len(request.query) > _QUERY_CHARACTERS
    )
    scores = None if heavy else view.scores(stack.segments, request.query, draft.now)
    if draft.query and not draft.query.done():
        await asyncio.wrap_future(draft.query)  # here, where waiting takes up no thread
    if heavy:
        return await asyncio.get_running_loop().run_in_executor(threads, draft.finish)
    return draft.finish(scores)
