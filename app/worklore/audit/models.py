from typing import Protocol

from worklore.core.time import Instant
from worklore.core.values import Value


class AuditEntry(Value):
    id: str
    at: Instant
    action: str
    targets: tuple[str, ...]
    organization: str
    scope: str
    within: tuple[str, ...]
    """The scope's lineage at the time, which outlives the scope."""
    actor: str
    acting_for: str | None = None
    key: str
    environment: str | None = None
    """None for a change that all environments share."""
    owner: str | None = None
    """Set for private items: nobody else may even count changes to them."""


class Author(Protocol):
    """Who acts. `access.Caller` is one."""

    @property
    def actor_id(self) -> str: ...
    @property
    def acting_for(self) -> str | None: ...
    @property
    def key(self) -> str: ...
    @property
    def environment(self) -> str: ...


class Site(Protocol):
    """Where it happens. `access.Scope` is one."""

    @property
    def id(self) -> str: ...
    @property
    def organization(self) -> str: ...
    @property
    def lineage(self) -> tuple[str, ...]: ...
