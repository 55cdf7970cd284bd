"""The server process: settings, start-up and routes."""

from worklore.server.running import Server, running
from worklore.server.settings import Settings, read_settings
from worklore.server.startup import OPERATOR_KEY, configure_logging, open_graph, open_services
from worklore.server.workers import Supervisor, supervising

__all__ = [
    "OPERATOR_KEY",
    "Server",
    "Settings",
    "Supervisor",
    "configure_logging",
    "open_graph",
    "open_services",
    "read_settings",
    "running",
    "supervising",
]
