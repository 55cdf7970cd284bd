"""Requests that wait for the same read can share it, as commits share a flush."""

import threading
from collections.abc import Callable, Hashable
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


class Convoys(Generic[T]):
    """A request takes only the answer of a read that began after it arrived.

    That is as fresh as a read of its own. Nothing is kept once nobody waits.
    """

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._lines: WeakValueDictionary[Hashable, _Line[T]] = WeakValueDictionary()

    def read(self, key: Hashable, work: Callable[[], T]) -> T:
        """`key` must hold all that the answer depends on. An error is never shared."""
        with self._guard:
            line = self._lines.setdefault(key, _Line())
        too_early = line.begun
        if not line.turn.acquire(timeout=_PATIENCE_SECONDS):
            return work()
        try:
            if not line.latest or line.latest[0] <= too_early:
                line.begun += 1
                line.latest = (line.begun, work())
            return line.latest[1]
        finally:
            line.turn.release()
