"""Which fields of an output a correction changes."""

from collections.abc import Iterator
from typing import Any

import orjson

from worklore.core.limits import LABEL_BYTES
from worklore.runs import limits

_ABSENT = object()


def corrected_fields(output: str | None, correction: str | None) -> tuple[str, ...]:
    """Paths such as `vendor.name` and `lines[].amount`. A correction may leave keys out."""
    if correction is None:
        return ()
    was = _ABSENT if output is None else orjson.loads(output)
    fields: dict[str, None] = {}
    for path in filter(None, _changes(was, orjson.loads(correction), "")):
        fields[path] = None
        if len(fields) == limits.CORRECTED_FIELDS:
            break
    return tuple(fields)


def _changes(was: Any, now: Any, path: str) -> Iterator[str]:
    if isinstance(now, dict) and now:
        known = was if isinstance(was, dict) else {}
        for key, value in now.items():
            longer = f"{path}.{key}" if path else key
            yield from _changes(known.get(key, _ABSENT), value, longer[:LABEL_BYTES])
    elif isinstance(now, list) and isinstance(was, list) and len(now) == len(was):
        for before, after in zip(was, now, strict=True):
            yield from _changes(before, after, f"{path}[]")
    elif now != was or isinstance(now, bool) != isinstance(was, bool):  # in Python, True == 1
        yield path
