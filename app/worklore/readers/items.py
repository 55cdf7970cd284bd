"""A row or a JSON object as an item. The columns mean the same in every format."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from functools import lru_cache
from typing import Any, TypeVar

from worklore.readers import cells
from worklore.readers.pieces import Options, Owner, Piece, Unreadable, shown

T = TypeVar("T")

TEXT = ("text", "memory", "content", "fact")
_OBSERVED = ("observedat", "date", "timestamp", "createdat")
_EXPIRES = ("expiresat", "expires")
_USER = ("user", "userid")
KNOWN = {*TEXT, *_OBSERVED, *_EXPIRES, *_USER, "validfrom", "validuntil"}
KNOWN |= {"id", "key", "kind", "tags", "thread", "confidence", "pinned", "metadata"}
# Kept as mere metadata, these would leave an item with more readers than its row asks for.
_PLACING = ("scope", "about", "actor", "private", "session", "runkey")


@lru_cache(maxsize=1024)
def folded(name: str) -> str:
    """`Observed at`, `observed_at` and `observedAt` are one name."""
    return "".join(filter(str.isalnum, name.casefold()))


class Record:
    """Named values, taken one by one. An error names the position, the column and the value."""

    def __init__(self, values: Mapping[str, Any], position: str, options: Options) -> None:
        self.position, self.options = position, options
        self._left = {folded(k) or k: (k, v) for k, v in values.items() if not cells.blank(v)}

    def take(self, convert: Callable[[Any], T], *names: str) -> T | None:
        """The first of these names that has a value."""
        for name in names:
            if name in self._left:
                column, value = self._left.pop(name)
                try:
                    return convert(value)
                except ValueError as error:
                    message = f"{column.strip()} {shown(value)} {error}."
                    raise Unreadable(message, self.position) from None
        return None

    def moment(self, *names: str) -> datetime | None:
        return self.take(lambda value: cells.moment(value, self.options.day_first), *names)

    def rest(self) -> dict[str, Any]:
        return {name.strip(): cells.plain(value) for name, value in self._left.values()}


def text_names(options: Options) -> Iterable[str]:
    return map(folded, options.text_columns) if options.text_columns else TEXT


def item(record: Record) -> Piece:
    record.take(_misplaced, *_PLACING)
    text = _text(record)
    id, key = record.take(cells.text, "id"), record.take(cells.text, "key")
    user = record.take(cells.text, *_USER)
    return Piece(
        text,
        record.position,
        section=id or key,
        id=id or key,
        key=key,
        kind=record.take(cells.kind, "kind"),
        thread=record.take(cells.text, "thread"),
        tags=record.take(cells.tags, "tags") or [],
        confidence=record.take(cells.share, "confidence"),
        pinned=record.take(cells.flag, "pinned") or None,
        observed_at=record.moment(*_OBSERVED),
        expires_at=record.moment(*_EXPIRES),
        valid_from=record.moment("validfrom"),
        valid_until=record.moment("validuntil"),
        owner=Owner(user) if user else None,
        metadata=(record.take(cells.mapping, "metadata") or {}) | record.rest() or None,
    )


def _text(record: Record) -> str:
    columns = record.options.text_columns
    if len(columns) > 1:
        values = [(column, record.take(cells.text, folded(column))) for column in columns]
        text = "\n".join(f"{column}: {value}" for column, value in values if value)
    else:
        text = record.take(cells.text, *text_names(record.options)) or ""
    if not text:
        wanted = " or ".join(columns) or "text"
        raise Unreadable(
            f"It has no {wanted}. Fill that in, remove it, or name the column that holds the text "
            "(--text-column).",
            record.position,
        )
    return text


def _misplaced(_: Any) -> None:
    raise ValueError(
        "would place this one item, but a file is placed as a whole; remove or rename that "
        "column, and pass it as an option"
    )
