"""What every reader is given, what it yields, and how it refuses."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import msgspec


class Unreadable(Exception):
    """The file cannot be ingested as it is. The message names the place, cause and remedy."""

    def __init__(self, message: str, position: str = "") -> None:
        super().__init__(message)
        self.message, self.position, self.source = message, position, ""

    def __str__(self) -> str:
        where = ", ".join(filter(None, (self.source, self.position)))
        return f"{where}: {self.message}" if where else self.message


class TooLarge(Unreadable):
    """It is past one of `limits`."""


class Options(NamedTuple):
    format: str | None = None
    """By default, what the name's ending says."""
    encoding: str | None = None
    text_columns: Sequence[str] = ()
    day_first: bool | None = None
    allow_empty: bool = False
    note: Callable[[str], None] = lambda _: None
    """Told of whatever is left out on purpose."""


class Owner(msgspec.Struct, frozen=True, omit_defaults=True):
    """Whom a file says that a memory belongs to. With no name, it is whoever loads the file."""

    user: str | None = None
    agent: str | None = None
    session: str | None = None


class Piece(msgspec.Struct, omit_defaults=True, rename="camel"):
    """One item to be. Apart from `owner`, these are the fields of the API's `PieceInput`."""

    text: str
    position: str
    """Exactly where it stands today, such as `line 12`."""
    section: str | None = None
    """Where it stands in terms that edits elsewhere leave alone, such as its headings."""
    id: str | None = None
    key: str | None = None
    kind: str | None = None
    thread: str | None = None
    tags: list[str] = []
    metadata: Any = None
    confidence: float | None = None
    pinned: bool | None = None
    observed_at: datetime | None = None
    expires_at: datetime | None = None
    valid_from: datetime | None = None
    valid_until: datetime | None = None
    owner: Owner | None = None


def shown(value: object) -> str:
    """A value for a message: quoted, short and harmless to a terminal."""
    text = str(value)
    return repr(text if len(text) <= 40 else f"{text[:40]}…")
