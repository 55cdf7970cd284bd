"""GraphQL over HTTP, as the graphql-http specification has it."""

import json
from collections.abc import Mapping, Sequence
from inspect import isawaitable
from typing import Any

import graphql
import orjson
from cachetools import LRUCache
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send
from strawberry.execution.is_awaitable import optimized_is_awaitable

from worklore.access import USER_HEADER, Credentials
from worklore.api.context import Context, Services
from worklore.api.errors import format_error
from worklore.api.operations import Malformed, prepare
from worklore.api.schema import executable
from worklore.core import limits
from worklore.core.errors import InvalidInput, LimitExceeded, Unauthenticated
from worklore.core.values import Value, parse

JSON = "application/json"
GRAPHQL_JSON = "application/graphql-response+json"
_MOST_ERRORS = 100


class Refusal(Exception):
    """An error that HTTP has a status of its own for."""

    def __init__(self, status: int, error: Exception, **headers: str) -> None:
        self.status, self.error, self.headers = status, error, headers


class Parameters(Value):
    query: str
    operation_name: str | None = None
    variables: dict[str, Any] | None = None
    extensions: dict[str, Any] | None = None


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
            status, body = 401, _failure([error])
            headers["www-authenticate"] = "Bearer"
        except Refusal as refusal:
            status, body = refusal.status, _failure([refusal.error])
            headers |= refusal.headers
        except Exception as error:
            body = _failure(error.errors if isinstance(error, Malformed) else [error])
            if media_type == GRAPHQL_JSON:
                code = body["errors"][0]["extensions"]["code"]
                status = {"UNAVAILABLE": 503, "INTERNAL": 500}.get(code, 400)
        response = Response(orjson.dumps(body), status, headers, f"{media_type}; charset=utf-8")
        await response(scope, receive, send)

    async def _answer(self, request: Request) -> dict[str, Any]:
        context = Context(self._services, credentials_of(request.headers))
        key = context.credentials.hash
        if len(request.headers.getlist(USER_HEADER)) > 1:
            raise InvalidInput("Send it once.", field=USER_HEADER)
        if not self._familiar.get(key):
            await context.caller()
            self._familiar[key] = True
        try:
            return await _execute(request, context)
        finally:
            try:
                if not context.authenticated:  # no answer leaves before the graph accepts the key
                    await context.caller()
            except Unauthenticated:
                self._familiar.pop(key, None)
                raise


async def _execute(request: Request, context: Context) -> dict[str, Any]:
    given = await _parameters(request)
    operation = prepare(given.query, given.operation_name, given.variables or {})
    kind = operation.definition.operation
    if request.method == "GET" and kind is not graphql.OperationType.QUERY:
        raise Refusal(405, InvalidInput("Only a query may use GET. Use POST."), allow="POST")
    result = graphql.execute(
        executable,
        operation.document,
        context_value=context,
        variable_values=given.variables,
        operation_name=given.operation_name,
        is_awaitable=optimized_is_awaitable,  # type: ignore[arg-type]
    )
    if isawaitable(result):
        result = await result
    if not result.errors:
        return {"data": result.data}
    if result.data is None and not any(error.path for error in result.errors):
        raise Malformed(result.errors)  # the variables did not fit
    return {"data": result.data} | _failure(result.errors)


async def _parameters(request: Request) -> Parameters:
    if request.method == "POST" and not request.headers.get("content-type", "").startswith(JSON):
        raise Refusal(415, InvalidInput(f"Send the header `Content-Type: {JSON}`."))
    try:
        if request.method == "POST":
            return parse(Parameters, _loads(await _body(request)))
        given: dict[str, Any] = dict(request.query_params)
        given |= {name: _loads(given[name]) for name in given.keys() & {"variables", "extensions"}}
        return parse(Parameters, given)
    except InvalidInput as error:
        raise Refusal(400, error) from None


async def _body(request: Request) -> bytearray:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limits.BODY_BYTES:
            message = f"The body is over {limits.BODY_BYTES:,} bytes. Use several requests."
            raise Refusal(413, LimitExceeded(message))
    return body


def _loads(text: bytearray | str) -> Any:
    # Not orjson: this parser lets a lone surrogate through, to be refused by its field's name.
    try:
        return json.loads(text, parse_constant=_refuse_constant)
    except ValueError as error:
        raise InvalidInput(f"The request is not valid JSON: {error}.") from None
    except RecursionError:
        raise Refusal(400, LimitExceeded("The request's JSON nests too deep.")) from None


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is no JSON number")


def _failure(errors: Sequence[Exception]) -> dict[str, Any]:
    return {"errors": [format_error(error) for error in errors[:_MOST_ERRORS]]}
