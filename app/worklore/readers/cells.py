"""Values as people type them. Each function raises a ValueError that says what to write."""

import re
import warnings
from datetime import UTC, date, datetime, time
from typing import Any

import msgspec
from dateutil import parser

_YES = {"true", "yes", "y", "x", "1", "wahr", "ja", "vrai", "oui", "sí"}
_NO = {"false", "no", "n", "0", "falsch", "nein", "faux", "non"}
_YEAR_FIRST = re.compile(r"\d{4}\D")
_UNLIKE = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC))


def blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def text(value: Any) -> str:
    """A cell as a CSV of the same sheet would hold it."""
    if isinstance(value, dict | list):
        raise ValueError("must be text")
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    elif isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value).strip()


def moment(value: Any, day_first: bool | None) -> datetime:
    """A time with no zone is in UTC."""
    if isinstance(value, datetime):
        found = value
    elif re.fullmatch(r"\d{10}(\d{3}|\.\d+)?", written := text(value)):
        seconds = float(written)
        found = datetime.fromtimestamp(seconds / 1000 if seconds > 1e11 else seconds, UTC)
    else:
        try:
            found = datetime.fromisoformat(written)
        except ValueError:
            found = _spelled(written, day_first)
    return found if found.tzinfo else found.replace(tzinfo=UTC)


def _spelled(written: str, day_first: bool | None) -> datetime:
    unknown = ValueError("is not a whole date; write it as 2026-01-31")
    if len(written) > 64 or written.replace(".", "", 1).isdigit():
        raise unknown
    orders = [False, True] if day_first is None else [day_first]
    try:
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            # Whatever the text leaves out comes from the default, and so shows as a difference.
            readings = [
                {parser.parse(written, default=default, dayfirst=order) for default in _UNLIKE}
                for order in ([False] if _YEAR_FIRST.match(written) else orders)
            ]
    except parser.UnknownTimezoneWarning:
        raise ValueError("names its zone by letters; write an offset, such as +01:00") from None
    except (ValueError, OverflowError):
        raise unknown from None
    if len(readings[0]) > 1:
        raise unknown
    if readings[0] != readings[-1]:
        raise ValueError(
            "could be day first or month first; say which (--day-first or --month-first), or "
            "write it as 2026-01-31"
        )
    return readings[0].pop()


def share(value: Any) -> float:
    written = text(value).replace(",", ".")
    try:
        number = float(written.removesuffix("%")) / (100 if written.endswith("%") else 1)
    except ValueError:
        number = -1
    if not 0 <= number <= 1:
        raise ValueError("must be a number from 0 to 1, or a percentage")
    return round(number, 6)


def flag(value: Any) -> bool:
    if (written := text(value).casefold()) not in _YES | _NO:
        raise ValueError("must be yes or no")
    return written in _YES


def kind(value: Any) -> str:
    if (written := text(value).upper()) not in ("MEMORY", "SKILL", "GUIDELINE"):
        raise ValueError("must be MEMORY, SKILL or GUIDELINE")
    return written


def tags(value: Any) -> list[str]:
    if isinstance(value, str) and value.lstrip().startswith("["):
        value = _json(value, list, "must be a JSON list, or words between commas")
    each = value if isinstance(value, list) else re.split(r"[,;|\n]", text(value))
    return [text(tag) for tag in each if not blank(tag)]


def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else _json(text(value), dict, "must be a JSON object")


def plain(value: Any) -> Any:
    """As JSON can hold it."""
    return text(value) if isinstance(value, str | date | time) else value


def _json(written: str, shape: type, otherwise: str) -> Any:
    try:
        return msgspec.json.decode(written, type=shape)
    except (msgspec.DecodeError, RecursionError):
        raise ValueError(otherwise) from None
