"""Requests that wait for the same read can share it, as commits share a flush."""

import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")

_PATIENCE_SECONDS = 0.1
"""Behind a read that takes longer, a request reads for itself."""


class _Line(Generic[T]):
    def __init__(self) -> None:
        self.turn = threading.Lock()
        self.begun = 0
        self.latest: tuple[int, T] | None = None
        """The number of the last read that succeeded, and its answer."""

    def read(self, too_early: int, work: Callable[[], T]) -> T:
        """An error is never shared."""
        if not self.turn.acquire(timeout=_PATIENCE_SECONDS):
            return work()
        try:
            if not self.latest or self.latest[0] <= too_early:
                self.begun += 1
                self.latest = (self.begun, work())
            return self.latest[1]
        finally:
            self.turn.release()


class Convoys(Generic[T]):
    """A request takes only the answer of a read that began after it arrived.

    That is as fresh as a read of its own. Nothing is kept once nobody waits.
    """

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._lines: WeakValueDictionary[Hashable, _Line[T]] = WeakValueDictionary()

    def join(self, key: Hashable) -> Callable[[Callable[[], T]], T]:
        """A request has arrived. The later it calls what this returns, the more reads it can share.

        `key` must hold all that the answer depends on.
        """
        with self._guard:
            line = self._lines.setdefault(key, _Line())
        return partial(line.read, line.begun)
