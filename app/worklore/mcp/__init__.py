"""Worklore as an MCP server. Its tools call the GraphQL API, with the key of whoever calls them."""

from worklore.mcp.http import McpEndpoint
from worklore.mcp.server import serve_stdio

__all__ = ["McpEndpoint", "serve_stdio"]
