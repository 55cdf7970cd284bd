"""Stored text, made safe to show: nothing in it may move the cursor or reorder a line."""

import re
from datetime import datetime
from typing import Any

import msgspec

_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Control characters are spelled out, so a reviewer sees all that a model will."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def as_json(value: object) -> str:
    text = msgspec.json.format(msgspec.json.encode(value)).decode()
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def spelled(value: Any) -> str:
    """A value as a person would write it."""
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.2f}"
        case datetime():
            return f"{value.astimezone():%Y-%m-%d %H:%M}"
        case list():
            return ", ".join(map(spelled, value))
        case dict():
            return printable(msgspec.json.encode(value).decode())
    return printable(str(value))


def words(name: str) -> str:
    """`PINNED_SHARE` becomes `pinned share`."""
    return name.replace("_", " ").lower()


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def opening(text: str, length: int = 70) -> str:
    """The start of a text, on one line."""
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[: length - 1]}…"
