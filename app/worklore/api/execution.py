"""Running an operation, whichever transport brought it."""

import asyncio
import json
import logging
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from inspect import isawaitable
from typing import Any, cast

import graphql
from strawberry.execution.is_awaitable import optimized_is_awaitable

from worklore import access
from worklore.api.context import Context
from worklore.api.errors import denial_in, format_error
from worklore.api.operations import Malformed, Operation
from worklore.api.plain import PlainExecutor
from worklore.api.schema import executable
from worklore.api.sizes import is_bulky, require_few_values
from worklore.core.collector import collector_paused
from worklore.core.errors import (
    Forbidden,
    InvalidInput,
    LimitExceeded,
    Unauthenticated,
    Unavailable,
)
from worklore.core.values import Value

log = logging.getLogger(__name__)

Answer = dict[str, Any]
_MOST_ERRORS = 100


class Parameters(Value):
    query: str
    operation_name: str | None = None
    variables: dict[str, Any] | None = None
    extensions: dict[str, Any] | None = None


async def authenticate(context: Context) -> None:
    try:
        await context.caller()
    except Forbidden as error:  # the key is good, but may not act for a user
        await _record_denials(context, [error])
        raise


async def execute(
    context: Context, given: Parameters, operation: Operation, event: object = None
) -> Answer:
    executor = await _executor(context, given, operation, event)
    result: Any = executor.execute_operation()
    if isawaitable(result):
        result = await result
    if not result.errors:
        return {"data": result.data}
    await _record_denials(context, result.errors)
    return {"data": result.data} | failure(*result.errors)


async def _executor(
    context: Context, given: Parameters, operation: Operation, event: object = None
) -> graphql.Executor[Any]:
    def build() -> graphql.Executor[Any]:
        built = PlainExecutor.build(
            executable,
            operation.document,
            event,
            context,
            given.variables,
            given.operation_name,
            is_awaitable=optimized_is_awaitable,  # type: ignore[arg-type]
        )
        if isinstance(built, list):
            raise Malformed(built)  # the variables did not fit
        return cast(PlainExecutor, built).fitted(operation.readers)

    if given.variables and is_bulky(given.variables):
        await asyncio.to_thread(operation.check_lists, given.variables)
        return await asyncio.to_thread(build)
    return build()


@asynccontextmanager
async def streaming(
    context: Context, given: Parameters, operation: Operation
) -> AsyncIterator[AsyncIterator[Answer]]:
    """The answers to any operation: one, or for a subscription one for each event."""
    if operation.definition.operation is graphql.OperationType.SUBSCRIPTION:
        events = await _subscribe(context, given, operation)
    else:
        events = _once()

    async def answers() -> AsyncGenerator[Answer, None]:
        async for event in events:
            context.spent = 0
            yield await execute(context, given, operation, event)

    async with aclosing(events), aclosing(answers()) as stream:
        yield stream


async def _subscribe(
    context: Context, given: Parameters, operation: Operation
) -> AsyncGenerator[object, None]:
    events = graphql.create_source_event_stream(await _executor(context, given, operation))
    if isawaitable(events):
        events = await events
    if isinstance(events, graphql.ExecutionResult):
        raise Malformed(events.errors or [])
    return cast(AsyncGenerator[object, None], events)


async def _once() -> AsyncGenerator[object, None]:
    yield None


async def _record_denials(context: Context, errors: Sequence[Exception]) -> None:
    """In a transaction of their own, since the refused one was rolled back."""
    if denials := sorted(set(filter(None, map(denial_in, errors)))):
        try:
            await context.on_graph(access.record_denials, context.credentials, denials)
        except (Unavailable, Unauthenticated) as error:
            log.warning("A denial could not be recorded: %s", error.code)


def failure(*errors: Exception) -> Answer:
    flat = [one for e in errors for one in (e.errors if isinstance(e, Malformed) else [e])]
    return {"errors": [format_error(error) for error in flat[:_MOST_ERRORS]]}


def loads(text: bytearray | str) -> Any:
    require_few_values(text)
    # Not orjson: this parser lets a lone surrogate through, to be refused by its field's name.
    try:
        with collector_paused():
            return json.loads(text, parse_constant=_refuse_constant)
    except ValueError as error:
        raise InvalidInput(f"The request is not valid JSON: {error}.") from None
    except RecursionError:
        raise LimitExceeded("The request's JSON nests too deep.") from None


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is no JSON number")
