"""A Neo4j Community server that Worklore downloads, runs and looks after by itself."""

from worklore.graph.managed.server import ManagedNeo4j, running_in

__all__ = ["ManagedNeo4j", "running_in"]
