"""Chores that each process does for itself, such as sweeping its caches."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from worklore.core.errors import Unavailable
from worklore.jobs.worker import THREAD

log = logging.getLogger(__name__)

_STOP_SECONDS = 5


@contextmanager
def every(
    seconds: float, chore: Callable[[], None], name: str, *, last_round: bool = False
) -> Iterator[None]:
    """On a thread of its own, so that no job's long step holds it up. A failure skips one round.

    With `last_round`, leaving the block does the chore once more.
    """
    stopping = threading.Event()

    def attempt() -> None:
        try:
            chore()
        except Unavailable:
            log.debug("%s waits for the database", name)
        except Exception as error:
            log.error("%s failed with %s", name, type(error).__name__)

    def work() -> None:
        while not stopping.wait(seconds):
            attempt()
        if last_round:
            attempt()

    thread = threading.Thread(target=work, name=THREAD, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(_STOP_SECONDS)
