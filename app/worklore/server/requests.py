"""Gives each request its id and its span."""

import re

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from worklore.telemetry import traces
from worklore.telemetry.calls import CALL, Call, new_request_id

_HEADER = b"x-request-id"
_PLAIN_ID = re.compile(rb"[\w.:=/+-]{1,128}")
_TRACED = ("/graphql", "/mcp")


class Identified:
    """Plain ASGI, since Starlette's own middleware costs more than a small request does."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        headers = dict(scope["headers"])
        given = headers.get(_HEADER, b"")
        call = Call(given.decode() if _PLAIN_ID.fullmatch(given) else new_request_id())
        if scope["type"] == "websocket":
            call.transport = "websocket"
        elif scope["path"] == "/mcp":
            call.transport = "mcp"

        async def labelled(message: Message) -> None:
            if message["type"] in ("http.response.start", "websocket.accept"):
                message["headers"] = [*message.get("headers", ()), (_HEADER, call.id.encode())]
            await send(message)

        token = CALL.set(call)
        try:
            if scope["path"] not in _TRACED:
                await self._app(scope, receive, labelled)
                return
            name = f"{call.transport} {scope['path']}"
            with traces.root_span(name, headers.get(b"traceparent")) as span:
                call.span = span
                span.set_attribute("worklore.request.id", call.id)
                await self._app(scope, receive, labelled)
        finally:
            CALL.reset(token)
