from typing import Protocol

from worklore.core.time import GivenInstant, Instant
from worklore.core.values import Input, Label, Ref, Value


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


class SealedEntry(AuditEntry):
    position: int
    """Never shown: positions would count the entries that a reader may not see."""


class Chain(Value):
    """The head of one organization's chain."""

    id: str
    position: int
    hash: str
    secret: str
    """The key of its cursors."""


class Filter(Input):
    actor: Ref | None = None
    action: Label | None = None
    target: Label | None = None
    since: GivenInstant | None = None
    before: GivenInstant | None = None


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
