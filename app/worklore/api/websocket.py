"""GraphQL over a WebSocket, as the graphql-transport-ws protocol has it."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any, Literal

import orjson
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect

from worklore import telemetry
from worklore.access import USER_HEADER, Credentials
from worklore.api.admission import Admission
from worklore.api.context import Context, Services
from worklore.api.errors import format_error
from worklore.api.execution import Parameters, failure, loads, streaming
from worklore.api.http import credentials_of
from worklore.api.operations import prepared
from worklore.api.sse import SEND_SECONDS
from worklore.core import limits
from worklore.core.errors import InvalidInput, LimitExceeded
from worklore.core.values import Value, at_most, parse
from worklore.telemetry import Call

PROTOCOL = "graphql-transport-ws"
INIT_SECONDS = 10
MOST_OPERATIONS = 100
_STRANGER_CHARACTERS = 64_000
_REASON_BYTES = 123
_GONE = (WebSocketDisconnect, RuntimeError, TimeoutError)
"""What sending raises when the client has left, or has stopped reading."""


class _Message(Value):
    type: Literal["connection_init", "ping", "pong", "subscribe", "complete"]
    id: Annotated[str, at_most(limits.LABEL_BYTES)] | None = None
    payload: dict[str, Any] | None = None


class _Close(Exception):
    def __init__(self, code: int, reason: str) -> None:
        self.code = code
        self.reason = reason.encode(errors="replace")[:_REASON_BYTES].decode(errors="ignore")


class WebSocketEndpoint:
    def __init__(self, services: Services, admission: Admission) -> None:
        self._services = services
        self._admission = admission

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with suppress(*_GONE):
            socket = WebSocket(scope, receive, send)
            await _Connection(self._services, self._admission, socket).serve()


class _Connection:
    def __init__(self, services: Services, admission: Admission, socket: WebSocket) -> None:
        self._services = services
        self._admission = admission
        self._socket = socket
        self._credentials: Credentials | None = None
        self._operations: dict[str, asyncio.Task[None]] = {}
        self._deadline = asyncio.timeout(INIT_SECONDS)

    async def serve(self) -> None:
        offered = PROTOCOL in self._socket.scope["subprotocols"]
        await self._socket.accept(PROTOCOL if offered else None)
        try:
            if not offered:
                raise _Close(4406, f"Ask for the subprotocol {PROTOCOL}.")
            async with self._deadline:
                while True:
                    await self._handle(*await self._receive())
        except _Close as close:
            await self._socket.close(close.code, close.reason)
        except TimeoutError:
            if self._credentials is None:
                await self._socket.close(4408, "Connection initialisation timeout")
        finally:
            tasks = list(self._operations.values())
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _receive(self) -> tuple[_Message, int]:
        frame = await self._socket.receive()
        if frame["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        if (text := frame.get("text")) is None:
            raise _Close(4400, "Send messages as text frames.")
        if self._credentials is None and len(text) > _STRANGER_CHARACTERS:
            raise _Close(4400, "The message is too long. Send connection_init first.")
        try:
            return parse(_Message, loads(text)), len(text)
        except (InvalidInput, LimitExceeded) as error:
            raise _Close(4400, str(error)) from None

    async def _handle(self, message: _Message, size: int) -> None:
        match message:
            case _Message(type="connection_init"):
                with telemetry.operation() as call:
                    call.kind, call.field = "connection", "connection_init"
                    await self._initialise(message.payload or {}, call)
            case _Message(type="ping"):
                await self._send(type="pong")
            case _Message(type="pong"):
                pass
            case _Message(type="subscribe", id=str(id), payload=dict(payload)):
                await self._start(id, payload, size)
            case _Message(type="complete", id=str(id)):
                if task := self._operations.pop(id, None):
                    task.cancel()
                    await asyncio.wait([task])
            case _:
                raise _Close(4400, f"This {message.type} message lacks its id or its payload.")

    async def _initialise(self, payload: Mapping[str, Any], call: Call) -> None:
        if self._credentials is not None:
            raise _Close(4429, "Too many initialisation requests")
        try:
            if len(self._socket.headers.getlist(USER_HEADER)) > 1:
                raise InvalidInput("Send it once.", field=USER_HEADER)
            # The real headers win, since a gateway may have set them to pin the user.
            headers = _headers_in(payload) | dict(self._socket.headers)
            credentials = await credentials_of(self._services, headers)
            context = Context(self._services, credentials)
            with await self._admission.admit(context, call):
                await self._admission.confirm(context)
        except Exception as error:
            refusal = format_error(error)
            code = refusal["extensions"]["code"]
            status = {"UNAVAILABLE": 1013, "LIMIT_EXCEEDED": 1013, "INTERNAL": 4500}.get(code, 4403)
            raise _Close(status, f"{code}: {refusal['message']}") from None
        self._credentials = credentials
        self._deadline.reschedule(None)
        await self._send(type="connection_ack")

    async def _start(self, id: str, payload: Mapping[str, Any], size: int) -> None:
        if self._credentials is None:
            raise _Close(4401, "Unauthorized")
        if id in self._operations:
            raise _Close(4409, f"Subscriber for {id} already exists")
        if len(self._operations) >= MOST_OPERATIONS:
            error = LimitExceeded(f"A socket runs {MOST_OPERATIONS} operations at once. End some.")
            await self._send(type="error", id=id, payload=failure(error)["errors"])
            return
        context = Context(self._services, self._credentials)
        self._operations[id] = asyncio.create_task(self._run(id, context, payload, size))

    async def _run(self, id: str, context: Context, payload: Mapping[str, Any], size: int) -> None:
        last: dict[str, Any] = {"type": "complete"}
        with telemetry.operation() as call:
            try:
                with await self._admission.admit(context, call) as admitted:
                    admitted.carry(size)
                    await self._admission.confirm(context)
                    given = parse(Parameters, payload)
                    variables = given.variables or {}
                    operation = await prepared(given.query, given.operation_name, variables)
                    operation.describe(call)
                    async with streaming(context, given, operation) as answers:
                        async for answer in answers:
                            await self._send(type="next", id=id, payload=answer)
            except WebSocketDisconnect:
                return
            except Exception as error:
                last = {"type": "error", "payload": failure(error)["errors"]}
        del self._operations[id]
        with suppress(WebSocketDisconnect):
            await self._send(id=id, **last)

    async def _send(self, **message: Any) -> None:
        text = orjson.dumps(message).decode()
        try:
            async with asyncio.timeout(SEND_SECONDS):
                await self._socket.send_text(text)
        except _GONE:
            with suppress(RuntimeError):  # it may be ending already
                self._deadline.reschedule(0)
            raise WebSocketDisconnect from None


def _headers_in(payload: Mapping[str, Any]) -> dict[str, str]:
    """A browser cannot set a socket's headers, so clients put them here, or under `headers`."""
    nested = payload.get("headers")
    given = {**payload, **nested} if isinstance(nested, dict) else payload
    headers = {name.lower(): value for name, value in given.items() if value is not None}
    if not isinstance(headers.get(USER_HEADER.lower(), ""), str):
        raise InvalidInput("Send it as a string.", field=USER_HEADER)
    return {
        name: value.encode(errors="surrogatepass").decode("latin-1")  # as HTTP would carry it
        for name, value in headers.items()
        if isinstance(value, str)
    }
