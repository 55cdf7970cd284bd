"""For work that no other process may see half done."""

import time

from worklore.core.errors import Conflict
from worklore.graph import Graph

_PATIENCE_SECONDS = 2
"""Neo4j lists a connection for a moment after it was closed."""


def require_alone(graph: Graph, why: str) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while graph.peers():
        if time.monotonic() > deadline:
            raise Conflict(
                f"Another Worklore is using this database, {why}. Stop every server, and run this "
                "again."
            )
        time.sleep(0.05)
