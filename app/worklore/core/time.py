"""Time, as the graph stores it.

An instant is stored as fixed-width ISO 8601 text in UTC. That sorts correctly, reads well in any
Neo4j tool, becomes a Cypher temporal with `datetime(...)`, and loads many times faster than the
driver's own temporal type.
"""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, PlainSerializer

Clock = Callable[[], datetime]


def utc_now() -> datetime:
    return datetime.now(UTC)


def iso(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC)
    except OverflowError:
        raise ValueError("is out of range; use a year from 1 to 9999") from None


Instant = Annotated[AwareDatetime, PlainSerializer(iso)]
"""A time that comes from the graph or the clock."""

GivenInstant = Annotated[Instant, AfterValidator(_in_utc)]
"""A time that comes from a caller, who must say its zone."""
