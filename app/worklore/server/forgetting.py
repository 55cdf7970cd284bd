"""Each process lets go of destroyed text by itself, whether or not anybody asks for it again."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from worklore import invocations, jobs, privacy
from worklore.api import Services, operations
from worklore.core.errors import Unavailable
from worklore.workflows import walking

log = logging.getLogger(__name__)

SWEEP_SECONDS = 20


class Forgetter:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._mark: str | None = None
        self._stopping = threading.Event()

    @contextmanager
    def started(self) -> Iterator["Forgetter"]:
        # A thread of its own, so that no job's long step holds it up.
        thread = threading.Thread(target=self._work, name=jobs.THREAD, daemon=True)
        thread.start()
        try:
            yield self
        finally:
            self._stopping.set()
            thread.join(SWEEP_SECONDS)

    def sweep(self) -> None:
        self._services.catalog.sweep()
        mark = self._services.graph.read(privacy.erasure_mark)
        if mark != self._mark:
            self._mark = mark
            # These do not know whose text they hold, and are quickly filled again.
            self._services.composer.views.clear()
            operations.forget_compiled()
            walking.forget_ancestry()
            invocations.forget_places()

    def _work(self) -> None:
        while not self._stopping.wait(SWEEP_SECONDS):
            try:
                self.sweep()
            except Unavailable:
                log.debug("Sweeping the caches waits for the database")
            except Exception as error:
                log.error("Sweeping the caches failed with %s", type(error).__name__)
