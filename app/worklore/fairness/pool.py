"""Threads that tenants share by turns."""

import threading
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple, ParamSpec, TypeVar

from worklore.telemetry import current_call, metrics

P = ParamSpec("P")
T = TypeVar("T")

_STRANGERS = "strangers"
"""All requests whose key is yet to be checked share one tenant's part."""
_OURSELVES = "background"
_LINGER_SECONDS = 0.05


class _Work(NamedTuple):
    tenant: str
    run: Callable[[], Any]
    future: Future[Any]
    since: float


class _Inbox:
    """Holds one thread's next work. `SimpleQueue` can miss its time-out, and `Queue` is slow."""

    def __init__(self) -> None:
        self._work: list[_Work] = []
        self._empty = threading.Lock()
        self._empty.acquire()

    def put(self, work: _Work) -> None:
        self._work.append(work)
        self._empty.release()

    def take(self, seconds: float) -> _Work | None:
        return self._work.pop() if self._empty.acquire(timeout=seconds) else None


def _tenant() -> str:
    call = current_call()
    return (call.organization or _STRANGERS) if call else _OURSELVES


class FairPool(ThreadPoolExecutor):
    """A free thread goes to the waiting tenant that holds the fewest, and among equals by turns.

    With `reserve`, a tenant also takes a thread only while it holds fewer than are free. So one
    alone gets half, two get a third each, and the next finds a thread at once however long the
    others' work takes. Without it every thread is used, which suits a few threads and short work.

    Work runs in its submitter's context, which says whose it is.
    """

    def __init__(
        self,
        threads: int,
        name: str,
        *,
        reserve: bool = True,
        initializer: Callable[[], None] | None = None,
    ) -> None:
        super().__init__(threads, name, initializer)
        self._name = name
        self._reserve = reserve
        self._free = threads
        self._held: Counter[str] = Counter()
        self._waiting: dict[str, deque[_Work]] = {}
        """In the order of their turns."""
        self._lingering: list[_Inbox] = []
        """Of the threads that have just finished. The latest is asked first: it is still cached."""
        self._books = threading.Lock()

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        tenant = _tenant()
        run = partial(copy_context().run, fn, *args, **kwargs)
        work = _Work(tenant, run, Future(), perf_counter())
        with self._books:
            if self._shutdown:
                raise RuntimeError(f"The {self._name} pool has been shut down.")
            if self._has_room(tenant):
                if self._lingering:
                    self._lingering.pop().put(work)
                else:
                    super().submit(self._work, [work])
                self._take(tenant)
            else:
                self._waiting.setdefault(tenant, deque()).append(work)
        return work.future

    @property
    def busy(self) -> bool:
        """Whether work that was submitted now, from here, would have to wait."""
        return not self._has_room(_tenant())

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        if cancel_futures:
            with self._books:
                futures = [work.future for line in self._waiting.values() for work in line]
            for future in futures:
                future.cancel()
        super().shutdown(wait)

    def _has_room(self, tenant: str) -> bool:
        return self._free > (self._held[tenant] if self._reserve else 0)

    def _take(self, tenant: str) -> None:
        self._free -= 1
        self._held[tenant] += 1

    def _work(self, first: list[_Work]) -> None:
        inbox = _Inbox()
        inbox.put(first.pop())  # or the executor would hold its text while the thread is busy
        while work := self._next(inbox):
            if work.future.set_running_or_notify_cancel():
                try:
                    work.future.set_result(work.run())
                except BaseException as error:
                    work.future.set_exception(error)
            self._after(work.tenant, inbox)
            del work

    def _next(self, inbox: _Inbox) -> _Work | None:
        if work := inbox.take(_LINGER_SECONDS):
            return work
        with self._books:
            if inbox in self._lingering:
                self._lingering.remove(inbox)
            return inbox.take(0)  # it may have been given more just now

    def _after(self, finished: str, inbox: _Inbox) -> None:
        """Give a thread back. That makes room for one more at most, which it then runs."""
        with self._books:
            self._free += 1
            self._held[finished] -= 1
            if not self._held[finished]:
                del self._held[finished]
            tenant = min(self._waiting, key=self._held.__getitem__, default=None)
            if tenant is None or not self._has_room(tenant):
                self._lingering.append(inbox)
                return
            line = self._waiting.pop(tenant)
            work = line.popleft()
            if line:
                self._waiting[tenant] = line
            self._take(tenant)
        metrics.queue_seconds(self._name).observe(perf_counter() - work.since)
        inbox.put(work)
