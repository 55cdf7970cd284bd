from worklore.core.time import Instant
from worklore.core.values import Value


class Erasure(Value):
    """All that is kept of an erased actor. Its id is their pseudonym in reviews and decisions."""

    id: str
    organization: str
    digest: str
    """Of the handle, salted for the organization."""
    job: str
    requested_by: str
    requested_with: str
    """The key."""
    requested_at: Instant
    finished_at: Instant | None = None
    recheck_at: Instant | None = None
    """When to look once more, for what a write that was already under way has left."""
