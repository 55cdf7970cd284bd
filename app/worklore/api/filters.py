"""The filter that lists and recall share."""

from datetime import datetime

from strawberry.scalars import JSON

from worklore.access import Audience
from worklore.api.base import given
from worklore.knowledge import KnowledgeKind, KnowledgeStatus


@given
class Period:
    """A span of time, open at an end that is left out."""

    since: datetime | None
    """At or after this."""
    before: datetime | None
    """Before this."""


@given
class MetadataFilter:
    """A test of one metadata value. Numbers compare with numbers and text with text, so ISO dates
    order correctly. An item that lacks the value fails."""

    path: list[str]
    """The key, or the keys that lead into nested objects."""
    equals: JSON | None
    """Equal to this."""
    gt: JSON | None
    """Above this number or text."""
    gte: JSON | None
    """At least this number or text."""
    lt: JSON | None
    """Below this number or text."""
    lte: JSON | None
    """At most this number or text."""


@given
class KnowledgeFilter:
    """Narrows items. Every condition that is given must hold."""

    kinds: list[KnowledgeKind] | None
    """Any of these kinds."""
    statuses: list[KnowledgeStatus] | None
    """Any of these statuses. By default ACTIVE, which is all that recall serves."""
    about: list[Audience] | None
    """Any of these audiences."""
    words: str | None
    """Its text or key holds each of these words, in any case, even inside a longer word."""
    key: str | None
    """This key."""
    thread: str | None
    """This thread."""
    tags: list[str] | None
    """All of these tags."""
    metadata: list[MetadataFilter] | None
    """All of these tests."""
    created: Period | None
    """First written then."""
    updated: Period | None
    """Last revised then."""
    observed: Period | None
    """Observed then. An item without `observedAt` counts as observed when last revised."""
