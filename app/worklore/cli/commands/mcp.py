"""MCP over standard input and output."""

from typing import Annotated

from worklore.cli.inputs import scope_option
from worklore.cli.registry import Panel, command
from worklore.cli.session import Session
from worklore.client import AsyncWorklore


@command(Panel.SERVER)
def mcp(
    cli: Session,
    scope: Annotated[str | None, scope_option("Where a tool stands that names no scope.")] = None,
) -> None:
    """Serve MCP on standard input and output, for a client that starts its own servers."""
    lore = cli.connect(AsyncWorklore)
    from worklore.mcp import serve_stdio

    serve_stdio(lore, scope)
