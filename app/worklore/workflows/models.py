"""Workflows and versions as the graph holds them. A version's content is its `Definition`."""

from worklore.access import Environment, Scope
from worklore.core.time import Instant
from worklore.core.values import Value


class Version(Value):
    """The versions of one workflow form a chain. Forks and merges are what join the chains."""

    id: str
    workflow: str
    scope: str
    environment: Environment
    number: int
    parents: tuple[str, ...]
    """The version before it, or the one that it forks. Then the one that it merges, if any."""
    depth: int
    """Above that of every ancestor. It counts hidden versions, so it is never shown."""
    changes: bool
    """Whether it differs from its first parent in more than layout."""
    message: str | None = None
    author: str
    created_at: Instant


class Workflow(Value):
    id: str
    name: str
    scope: Scope
    environment: Environment
    head: Version
    upstream: str | None = None
    """The workflow that it was forked from."""
    created_at: Instant
    archived_at: Instant | None = None
