"""The order of a load. `send` is a request for the client, and a transaction for the server."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from itertools import islice
from typing import Any, Self
from uuid import uuid4

import msgspec

from worklore.readers.spool import Part, Spool

IN_FLIGHT = 3
"""So that the embedder has work while a part is stored. Two would share it, and finish together."""


class Counts(msgspec.Struct, frozen=True):
    created: int = 0
    revised: int = 0
    unchanged: int = 0
    retired: int = 0
    facts: int = 0
    pending: int = 0
    more: bool = False
    """A last part has left some of what vanished for another call to retire."""

    def __add__(self, other: Self) -> "Counts":
        mine, theirs = msgspec.structs.astuple(self), msgspec.structs.astuple(other)
        sums = [a + b for a, b in zip(mine[:-1], theirs[:-1], strict=True)]
        return Counts(*[*sums, self.more or other.more])


Send = Callable[[Part, dict[str, Any]], Counts]
"""Takes a part, and the fields of `IngestPartInput` that describe it."""
Progress = Callable[[str, int, int], None]
"""Told the stage (`checking` or `writing`), the pieces done in it, and the pieces in all."""


def load(
    spool: Spool, send: Send, progress: Progress = lambda *_: None, *, dry_run: bool = False
) -> dict[str, Counts]:
    """What became of each source. Nothing is written until the server has tried every part."""
    if not dry_run and len(list(islice(spool.parts(), 2))) > 1:  # one is all or nothing anyway
        _run(spool, send, progress, dry_run=True)
    return _run(spool, send, progress, dry_run)


def _run(spool: Spool, send: Send, progress: Progress, dry_run: bool) -> dict[str, Counts]:
    name = uuid4().hex

    def deliver(part: Part) -> Counts:
        fields = part._asdict() | {"load": name, "dry_run": dry_run}
        del fields["ordered"]
        total = counts = send(part, fields)
        while counts.more:
            counts = send(part, fields | {"offset": part.offset + len(part.pieces), "pieces": []})
            total += counts
        return msgspec.structs.replace(total, more=False)

    stage, done, size = "checking" if dry_run else "writing", 0, sum(spool.sizes.values())
    totals = dict.fromkeys(spool.sizes, Counts())
    progress(stage, done, size)
    for part, counts in _overlapping(deliver, spool.parts()):
        totals[part.source] += counts
        done += len(part.pieces)
        progress(stage, done, size)
    return totals


def _overlapping(
    deliver: Callable[[Part], Counts], parts: Iterable[Part]
) -> Iterator[tuple[Part, Counts]]:
    flying: deque[tuple[Part, Future[Counts]]] = deque()
    with ThreadPoolExecutor(IN_FLIGHT, "ingest") as pool:
        for part in parts:
            while flying and (len(flying) == IN_FLIGHT or _must_wait(part, flying[-1][0])):
                landed, future = flying.popleft()
                yield landed, future.result()
            # On a server, the context says whose turn at the embedder this is.
            flying.append((part, pool.submit(copy_context().run, deliver, part)))
        for landed, future in flying:
            yield landed, future.result()


def _must_wait(part: Part, before: Part) -> bool:
    """A first part opens its load, and a last one retires whatever the others did not bring."""
    return part.offset > 0 and (before.offset == 0 or part.last or part.ordered)
