"""Ids such as `scope_019b7e…`: the prefix names the type, and later ids sort later."""

import re

from uuid_utils import uuid7

_ID = re.compile(r"([a-z]+)_[0-9a-f]{32}")


def new_id(prefix: str) -> str:
    return f"{prefix}_{uuid7().hex}"


def prefix_of(text: str) -> str | None:
    """The type that an id names, or None for what is not shaped like an id."""
    match = _ID.fullmatch(text)
    return match[1] if match else None
