"""Items as CSV that a spreadsheet opens safely."""

import codecs
import csv
import re
from collections.abc import Iterable
from datetime import datetime
from typing import BinaryIO

import msgspec

from worklore.client.calls.exports import LinkedKnowledge

COLUMNS = LinkedKnowledge.__struct_fields__

# A leading apostrophe gets one too, so that taking one off always gives the text back.
_READ_AS_A_FORMULA = re.compile(r"['\t\r\n]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")


def cells(item: LinkedKnowledge) -> dict[str, str | float]:
    """An item's fields as flat values, without the empty ones."""
    values = {name: getattr(item, name) for name in COLUMNS}
    values["overrides"] = [hidden.id for hidden in item.overrides]
    values["metadata"] = None if item.metadata is None else _json(item.metadata)
    return {name: _flat(value) for name, value in values.items() if value not in (None, [])}


def _flat(value: object) -> str | float:
    match value:
        case int() | float():
            return value
        case datetime():
            return value.isoformat()
        case list():
            return _json(value)
    return str(value)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _inert(value: str | float) -> str | float:
    return f"'{value}" if isinstance(value, str) and _READ_AS_A_FORMULA.match(value) else value


def write_csv(file: BinaryIO, items: Iterable[LinkedKnowledge]) -> int:
    # Excel needs the byte order mark. Quotes keep a cell whole where it splits on semicolons.
    table = csv.DictWriter(
        codecs.getwriter("utf-8-sig")(file), COLUMNS, quoting=csv.QUOTE_NONNUMERIC
    )
    table.writeheader()
    count = 0
    for item in items:
        table.writerow({name: _inert(value) for name, value in cells(item).items()})
        count += 1
    return count
