"""Loading files. They are read here and sent in parts, so their size does not matter."""

import os
from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar, overload

from worklore.client.calls.knowledge import Audience
from worklore.client.methods import call
from worklore.client.operations import Mutation, Plan, node
from worklore.client.results import Ref, Result
from worklore.client.running import Awaiting, Blocking

if TYPE_CHECKING:
    from worklore.readers.loading import Progress

P = ParamSpec("P")
T = TypeVar("T")

Run = Callable[[Plan[Any], str | None], Any]
"""Runs a plan from any thread, acting for a user if one is named."""


class Stored(Result, frozen=True):
    created: int
    revised: int
    unchanged: int
    retired: int
    facts: int
    pending: int
    """How many of those wait for a reviewer."""


class StoredPart(Stored, frozen=True):
    more: bool


class Ingested(Stored, frozen=True):
    source: str
    notes: list[str]
    """What was left out on purpose."""


class Citation(Result, frozen=True):
    source: str
    position: str
    turns: list[Ref]


class _Cited(Result, frozen=True):
    citation: Citation | None


PART = Mutation("ingestPart", StoredPart, repeatable=True)
CITATION = node("Knowledge", _Cited, "item")


class threaded(Generic[P, T]):
    """Like `call`, for work that blocks and that overlaps its requests. It takes a `Run`.

    `AsyncWorklore` does the work on a thread, and makes the requests on its own event loop.
    """

    def __init__(self, work: Callable[Concatenate[Run, P], T]) -> None:
        self._work = work
        self.__doc__ = work.__doc__

    @overload
    def __get__(self, client: None, owner: type) -> "threaded[P, T]": ...
    @overload
    def __get__(self, client: Blocking, owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: Awaiting, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, client: Blocking | Awaiting | None, owner: type) -> Any:
        if client is None:
            return self
        method: Callable[..., Any] = partial(self._work, partial(_run, client))
        if isinstance(client, Awaiting):
            method = partial(self._awaiting, client)
        method.__doc__ = self.__doc__
        return method

    async def _awaiting(self, client: Awaiting, /, *args: P.args, **kwargs: P.kwargs) -> T:
        import asyncio

        loop, ended = asyncio.get_running_loop(), False

        def run(plan: Plan[Any], user: str | None) -> Any:
            if ended:  # cancelling a task does not stop its thread
                raise asyncio.CancelledError
            return asyncio.run_coroutine_threadsafe(_run(client, plan, user), loop).result()

        try:
            return await asyncio.to_thread(self._work, run, *args, **kwargs)
        finally:
            ended = True


def _run(client: Blocking | Awaiting, plan: Plan[Any], user: str | None) -> Any:
    return (client.acting_for(user) if user and not client.user else client).run(plan)


def _ingest(
    run: Run,
    /,
    *files: str | os.PathLike[str],
    scope: str | None = None,
    source: str | None = None,
    about: Audience | None = None,
    actor: str | None = None,
    session: str | None = None,
    run_key: str | None = None,
    document: str | None = None,
    workflow: str | None = None,
    step: str | None = None,
    tags: Sequence[str] | None = None,
    keys: bool = False,
    extract: bool = False,
    format: str | None = None,
    encoding: str | None = None,
    text_columns: Sequence[str] = (),
    day_first: bool | None = None,
    allow_empty: bool = False,
    dry_run: bool = False,
    progress: "Progress" = lambda *_: None,
) -> list[Ingested]:
    """Load files or folders. Each file is a source, named after it unless `source` says otherwise.

    Loading a source again revises what changed and retires what vanished. Everything is checked
    before anything is written. `progress` is told the stage, the items done and the items in all.
    """
    from worklore.client import ingesting  # the readers would slow every import of the client
    from worklore.readers import Options

    target = {"scope": scope, "about": about, "actor": actor, "workflow": workflow, "step": step}
    bindings = {"session": session, "run_key": run_key, "document": document}
    manner = {"tags": tags, "keys": keys, "extract": extract}
    options = Options(format, encoding, text_columns, day_first, allow_empty)
    with ingesting.read(files, source, options) as spool:
        return ingesting.send(run, spool, target | bindings | manner, dry_run, progress)


class IngestCalls:
    ingest = threaded(_ingest)

    @call
    def citation(self, id: str) -> Plan[Citation | None]:
        """Where an ingested item stands in its source."""
        return (yield from CITATION(id=id)).citation
