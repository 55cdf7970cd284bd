"""A running server, for the length of a `with` block."""

import gc
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import uvicorn

from worklore.api import Services
from worklore.core import limits
from worklore.core.errors import StartupError
from worklore.core.time import Clock, utc_now
from worklore.jobs import Worker
from worklore.server.app import create_app
from worklore.server.forgetting import Forgetter
from worklore.server.framing import BoundedHeads
from worklore.server.settings import Settings
from worklore.server.startup import OPERATOR_KEY, open_services
from worklore.server.upkeep import create_worker
from worklore.server.warming import Warmer

DRAIN_SECONDS = 30
_KEEP_ALIVE_SECONDS = 75
"""Longer than clients and proxies keep an idle connection, so we never close one in use."""


@dataclass(frozen=True)
class Server:
    url: str
    operator_key_file: Path
    services: Services
    upkeep: Worker
    thread: threading.Thread

    def wait(self) -> None:
        while self.thread.is_alive():
            self.thread.join(1)  # in steps, because Windows cannot interrupt a join


@contextmanager
def running(settings: Settings, clock: Clock = utc_now) -> Iterator[Server]:
    """Serve on a thread. Leaving the block drains requests, then stops the database."""
    with listen(settings) as listener, running_on(listener, settings, clock) as server:
        yield server


@contextmanager
def running_on(
    listener: socket.socket, settings: Settings, clock: Clock = utc_now
) -> Iterator[Server]:
    """The same, on a socket that other processes may accept from too."""
    with (
        open_services(settings, clock) as services,
        create_worker(services).started() as upkeep,
        Forgetter(services).started(),
        Warmer(services, settings).started(),
    ):
        config = uvicorn.Config(
            create_app(services, settings),
            http=BoundedHeads,
            log_config=None,
            log_level="warning",
            access_log=False,  # a GET's query string may hold a tenant's text
            server_header=False,
            proxy_headers=False,
            ws_max_size=limits.BODY_BYTES,
            ws_per_message_deflate=False,  # or a stranger's few bytes could unpack to megabytes
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_lame_duck=settings.shutdown_delay_seconds,
            timeout_graceful_shutdown=DRAIN_SECONDS,
        )
        web = uvicorn.Server(config)
        url = address_of(listener)
        gc.freeze()  # what start-up built stays, so collections need not walk it
        thread = threading.Thread(target=web.run, args=([listener],), name="web")
        thread.start()
        try:
            while not web.started:
                thread.join(0.01)
                if not thread.is_alive():
                    raise StartupError("The web server stopped while starting. See the log above.")
            yield Server(url, settings.data_dir / OPERATOR_KEY, services, upkeep, thread)
        finally:
            services.stopping.set()  # readiness turns first
            upkeep.stop()
            services.watcher.close()  # a subscription would never drain by itself
            web.should_exit = True
            thread.join()


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def listen(settings: Settings) -> socket.socket:
    """Before anything slow, so that a taken port fails at once."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        raise StartupError(
            f"Cannot listen on {settings.host}:{settings.port}: {error.strerror}. "
            "Choose another --port or --host."
        ) from None
