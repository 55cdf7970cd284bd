"""GraphQL over HTTP, as the graphql-http specification has it."""

from collections.abc import Mapping
from typing import Any

import graphql
import orjson
from cachetools import LRUCache
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from worklore.access import USER_HEADER, Credentials
from worklore.api import sse
from worklore.api.context import Context, Services
from worklore.api.execution import (
    Answer,
    Parameters,
    authenticate,
    execute,
    failure,
    loads,
    streaming,
)
from worklore.api.operations import Malformed, prepare
from worklore.core import limits
from worklore.core.errors import InvalidInput, LimitExceeded, Unauthenticated, WorkloreError
from worklore.core.values import parse

JSON = "application/json"
GRAPHQL_JSON = "application/graphql-response+json"


class Refusal(Exception):
    """An error that HTTP has a status of its own for."""

    def __init__(self, status: int, error: Exception, **headers: str) -> None:
        self.status, self.error, self.headers = status, error, headers


def credentials_of(headers: Mapping[str, str]) -> Credentials:
    scheme, _, secret = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not secret.strip():
        raise Unauthenticated("Send a key, as the header `Authorization: Bearer <key>`.")
    user = headers.get(USER_HEADER.lower())
    try:
        return Credentials.of(secret.strip(), user and user.encode("latin-1").decode())
    except UnicodeError:
        raise InvalidInput("Send it as UTF-8.", field=USER_HEADER) from None


class GraphQLEndpoint:
    def __init__(self, services: Services) -> None:
        self._services = services
        # A key that worked before is checked by the statement that does its request's work, which
        # saves a round trip. Any other is checked first, so a stranger cannot make us work.
        self._familiar: LRUCache[str, bool] = LRUCache(100_000)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        media_type = GRAPHQL_JSON if GRAPHQL_JSON in request.headers.get("accept", "") else JSON
        status, headers = 200, {"cache-control": "no-store"}
        try:
            body = await self._answer(request)
        except ClientDisconnect:
            return
        except Unauthenticated as error:
            status, body = 401, failure(error)
            headers["www-authenticate"] = "Bearer"
        except Refusal as refusal:
            status, body = refusal.status, failure(refusal.error)
            headers |= refusal.headers
        except Exception as error:
            body = failure(error)
            if media_type == GRAPHQL_JSON:
                code = body["errors"][0]["extensions"]["code"]
                status = {"UNAVAILABLE": 503, "INTERNAL": 500}.get(code, 400)
        if isinstance(body, sse.EventStream):
            await body(scope, receive, send)
            return
        response = Response(orjson.dumps(body), status, headers, f"{media_type}; charset=utf-8")
        await response(scope, receive, send)

    async def _answer(self, request: Request) -> Answer | sse.EventStream:
        context = Context(self._services, credentials_of(request.headers))
        key = context.credentials.hash
        if len(request.headers.getlist(USER_HEADER)) > 1:
            raise InvalidInput("Send it once.", field=USER_HEADER)
        if not self._familiar.get(key):
            await authenticate(context)
            self._familiar[key] = True
        try:
            return await _execute(request, context)
        finally:
            try:
                if not context.authenticated:  # no answer leaves before the graph accepts the key
                    await authenticate(context)
            except Unauthenticated:
                self._familiar.pop(key, None)
                raise


async def _execute(request: Request, context: Context) -> Answer | sse.EventStream:
    given = await _parameters(request)
    accepted = request.headers.get("accept", "")
    may_stream = sse.MEDIA_TYPE in accepted
    must_stream = may_stream and "json" not in accepted
    try:
        operation = prepare(given.query, given.operation_name, given.variables or {})
    except (Malformed, WorkloreError) as error:
        if must_stream:
            return sse.EventStream(sse.refusing(error))
        raise
    kind = operation.definition.operation
    if request.method == "GET" and kind is graphql.OperationType.MUTATION:
        raise Refusal(405, InvalidInput("A mutation cannot use GET. Use POST."), allow="POST")
    subscribes = kind is graphql.OperationType.SUBSCRIPTION
    if must_stream or (subscribes and may_stream):
        return sse.EventStream(streaming(context, given, operation))
    if subscribes:
        raise InvalidInput(
            f"A subscription needs a stream. Send the header `Accept: {sse.MEDIA_TYPE}`, or open "
            "a WebSocket to this address with the subprotocol graphql-transport-ws."
        )
    return await execute(context, given, operation)


async def _parameters(request: Request) -> Parameters:
    if request.method == "POST" and not request.headers.get("content-type", "").startswith(JSON):
        raise Refusal(415, InvalidInput(f"Send the header `Content-Type: {JSON}`."))
    try:
        if request.method == "POST":
            return parse(Parameters, loads(await _body(request)))
        given: dict[str, Any] = dict(request.query_params)
        given |= {name: loads(given[name]) for name in given.keys() & {"variables", "extensions"}}
        return parse(Parameters, given)
    except (InvalidInput, LimitExceeded) as error:
        raise Refusal(400, error) from None


async def _body(request: Request) -> bytearray:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limits.BODY_BYTES:
            message = f"The body is over {limits.BODY_BYTES:,} bytes. Use several requests."
            raise Refusal(413, LimitExceeded(message))
    return body
