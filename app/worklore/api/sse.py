"""GraphQL over server-sent events, in graphql-sse's distinct-connections mode."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, nullcontext

import orjson
from starlette.types import Receive, Scope, Send

from worklore.api.execution import Answer, failure

Source = AbstractAsyncContextManager[AsyncIterator[Answer]]

MEDIA_TYPE = "text/event-stream"
SEND_SECONDS = 20
"""A client that takes nothing for this long is dropped, and its subscription with it."""
_KEEP_ALIVE_SECONDS = 12

_HEADERS = [
    (b"content-type", f"{MEDIA_TYPE}; charset=utf-8".encode()),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),  # or nginx would hold events back
]


class EventStream:
    """A response. Its headers leave once the subscription stands, and errors travel as events."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._started = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._send = send
        work = [self._stream(), self._keep_alive(), _disconnection(receive)]
        tasks = [asyncio.create_task(one) for one in work]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _stream(self) -> None:
        try:
            async with self._source as answers:
                await self._write(b":\n\n")
                async for answer in answers:
                    await self._write(_next(answer))
        except TimeoutError:
            return
        except Exception as error:
            await self._write(_next(failure(error)))
        await self._write(b"event: complete\ndata:\n\n", more=False)

    async def _keep_alive(self) -> None:
        """Proxies close a connection that is silent."""
        while True:
            await asyncio.sleep(_KEEP_ALIVE_SECONDS)
            if self._started:
                await self._write(b":\n\n")

    async def _write(self, body: bytes, *, more: bool = True) -> None:
        async with asyncio.timeout(SEND_SECONDS):
            if not self._started:
                self._started = True
                await self._send(
                    {"type": "http.response.start", "status": 200, "headers": _HEADERS}
                )
            await self._send({"type": "http.response.body", "body": body, "more_body": more})


def refusing(error: Exception) -> Source:
    async def answers() -> AsyncIterator[Answer]:
        yield failure(error)

    return nullcontext(answers())


def _next(answer: Answer) -> bytes:
    return b"event: next\ndata: " + orjson.dumps(answer) + b"\n\n"


async def _disconnection(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
