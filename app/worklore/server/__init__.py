"""The server process: settings, start-up and routes."""

from worklore.server.running import Server, running
from worklore.server.settings import Settings, read_settings
from worklore.server.startup import OPERATOR_KEY, open_graph, open_services

__all__ = [
    "OPERATOR_KEY",
    "Server",
    "Settings",
    "open_graph",
    "open_services",
    "read_settings",
    "running",
]
