"""What several adapters need."""

import asyncio
import socket
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

T = TypeVar("T")


class Loop:
    """One event loop for an async library, so that concurrent clients are tasks on it."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()


def bolt_login(url: str) -> tuple[str, str, str]:
    parts = urlsplit(url)
    return f"bolt://{parts.hostname}:{parts.port}", "neo4j", unquote(parts.password or "")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])
