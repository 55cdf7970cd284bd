"""GraphQL over HTTP, as the graphql-http specification has it."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

import graphql
import orjson
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from worklore import telemetry
from worklore.access import USER_HEADER, Credentials
from worklore.api import sse
from worklore.api.admission import Admission
from worklore.api.context import Context, Services
from worklore.api.execution import (
    Answer,
    Parameters,
    execute,
    failure,
    loads,
    streaming,
)
from worklore.api.operations import Malformed, prepared
from worklore.core import limits
from worklore.core.errors import (
    InvalidInput,
    LimitExceeded,
    Throttled,
    Unauthenticated,
    WorkloreError,
)
from worklore.core.values import parse
from worklore.fairness import Pass
from worklore.telemetry import Call

JSON = "application/json"
GRAPHQL_JSON = "application/graphql-response+json"


class Refusal(Exception):
    """An error that HTTP has a status of its own for."""

    def __init__(self, status: int, error: Exception, **headers: str) -> None:
        self.status, self.error, self.headers = status, error, headers


async def credentials_of(services: Services, headers: Mapping[str, str]) -> Credentials:
    scheme, _, secret = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not secret.strip():
        raise Unauthenticated("Send a key, as the header `Authorization: Bearer <key>`.")
    user = headers.get(USER_HEADER.lower())
    try:
        user = user and user.encode("latin-1").decode()
    except UnicodeError:
        raise InvalidInput("Send it as UTF-8.", field=USER_HEADER) from None
    return await services.tokens.credentials(secret.strip(), user)


class GraphQLEndpoint:
    def __init__(self, services: Services, admission: Admission) -> None:
        self._services = services
        self._admission = admission

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with telemetry.operation() as call, ExitStack() as held:
            try:
                response = await self._respond(Request(scope, receive), call, held)
            except ClientDisconnect:
                call.outcome = "DISCONNECTED"
                return
            await response(scope, receive, send)

    async def _respond(self, request: Request, call: Call, held: ExitStack) -> ASGIApp:
        media_type = GRAPHQL_JSON if GRAPHQL_JSON in request.headers.get("accept", "") else JSON
        status, headers = 200, {"cache-control": "no-store"}
        try:
            body = await self._answer(request, call, held)
        except ClientDisconnect:
            raise
        except Unauthenticated as error:
            call.outcome = error.code
            status, body = 401, failure(error)
            headers["www-authenticate"] = 'Bearer realm="worklore"'
        except Throttled as error:
            status, body = 429, failure(error)
            headers["retry-after"] = str(error.seconds)
        except Refusal as refusal:
            status, body = refusal.status, failure(refusal.error)
            headers |= refusal.headers
        except Exception as error:
            body = failure(error)
            if media_type == GRAPHQL_JSON:
                code = body["errors"][0]["extensions"]["code"]
                status = {"UNAVAILABLE": 503, "INTERNAL": 500}.get(code, 400)
        if isinstance(body, sse.EventStream):
            return body
        return Response(orjson.dumps(body), status, headers, f"{media_type}; charset=utf-8")

    async def _answer(
        self, request: Request, call: Call, held: ExitStack
    ) -> Answer | sse.EventStream:
        context = Context(self._services, await credentials_of(self._services, request.headers))
        if len(request.headers.getlist(USER_HEADER)) > 1:
            raise InvalidInput("Send it once.", field=USER_HEADER)
        # Only this process can set it: an MCP tool that has begun is never cut off by a rate.
        counted = not request.scope.get("continues")
        admitted = held.enter_context(await self._admission.admit(context, call, counted=counted))
        try:
            return await _execute(request, context, await _parameters(request, admitted), call)
        finally:
            await self._admission.confirm(context)


async def _execute(
    request: Request, context: Context, given: Parameters, call: Call
) -> Answer | sse.EventStream:
    accepted = request.headers.get("accept", "")
    may_stream = sse.MEDIA_TYPE in accepted
    must_stream = may_stream and "json" not in accepted
    try:
        operation = await prepared(given.query, given.operation_name, given.variables or {})
    except (Malformed, WorkloreError) as error:
        if must_stream:
            return sse.EventStream(sse.refusing(error))
        raise
    operation.describe(call)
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


async def _parameters(request: Request, admitted: Pass) -> Parameters:
    if request.method == "POST" and not request.headers.get("content-type", "").startswith(JSON):
        raise Refusal(415, InvalidInput(f"Send the header `Content-Type: {JSON}`."))
    try:
        if request.method == "POST":
            return parse(Parameters, loads(await _body(request, admitted)))
        given: dict[str, Any] = dict(request.query_params)
        given |= {name: loads(given[name]) for name in given.keys() & {"variables", "extensions"}}
        return parse(Parameters, given)
    except Throttled:
        raise
    except (InvalidInput, LimitExceeded) as error:
        raise Refusal(400, error) from None


async def _body(request: Request, admitted: Pass) -> bytearray:
    body = bytearray()
    async for chunk in request.stream():
        admitted.carry(len(chunk))
        body += chunk
        if len(body) > limits.BODY_BYTES:
            message = f"The body is over {limits.BODY_BYTES:,} bytes. Use several requests."
            raise Refusal(413, LimitExceeded(message))
    return body
