"""The server that both transports share, and serving it on standard input and output."""

import asyncio
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any

from mcp.server import MCPServer
from mcp.server.context import ServerRequestContext

from worklore.client import AsyncWorklore
from worklore.mcp import memory, work
from worklore.mcp.visit import VISIT, Visit

_INSTRUCTIONS = (
    "Worklore holds what this organization's people and agents have learned. Call `recall` before "
    "you start a task, and follow the guidelines that it returns. Call `remember` when you learn "
    "something that will matter again."
)

Context = ServerRequestContext[Any, Any]


def create_server(visit_of: Callable[[Context], Visit]) -> MCPServer[Any]:
    async def identify(ctx: Context, call_next: Callable[[Context], Awaitable[Any]]) -> Any:
        token = VISIT.set(visit_of(ctx))
        try:
            return await call_next(ctx)
        finally:
            VISIT.reset(token)

    return MCPServer(
        "worklore",
        title="Worklore",
        version=version("worklore"),
        instructions=_INSTRUCTIONS,
        tools=[*memory.TOOLS, *work.TOOLS],
        middleware=[identify],
        log_level=None,
        subscriptions=False,  # the tools never change
    )


def serve_stdio(lore: AsyncWorklore, scope: str | None) -> None:
    """Until the client closes standard input. The SDK diverts stray prints to standard error."""

    async def serve() -> None:
        async with lore:
            await create_server(lambda _: Visit(lore, scope)).run_stdio_async()

    asyncio.run(serve())
