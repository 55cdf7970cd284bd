"""Patterns for the resources that a call names: paths, URLs, addresses, account numbers.

A tool may read one resource under many spellings. So a rule that permits must `cover` the very
text, and a rule that restricts need only `touch` something that the text might mean.
"""

import re
import unicodedata
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

import re2

from worklore.invocations import limits

_WITHIN_A_NAME = r"[^/\\@?#,;:]*"
"""What `*` covers. Each of these characters could start another folder, host or recipient."""
_DECODINGS = 3


def covers(patterns: tuple[str, ...], resource: str) -> bool:
    folded = _folded(resource)
    return (
        folded is not None
        and _matches(patterns, _WITHIN_A_NAME, resource)
        and _matches(_all_folded(patterns), _WITHIN_A_NAME, folded)
    )


def touches(patterns: tuple[str, ...], resource: str) -> bool:
    if (folded := _folded(resource)) is None:
        return True
    # To name a folder is to name what is in it.
    return any(_matches(_all_folded(patterns), ".*", text) for text in (folded, f"{folded}/"))


def checked(pattern: str) -> str:
    if _folded(pattern) is None:
        raise ValueError("holds `..` or an invisible character, so nothing could match it")
    return pattern


def _folded(text: str) -> str | None:
    """One spelling for all that a lenient tool takes alike, or None if it could lead anywhere."""
    if len(text) > limits.RESOURCE_CHARACTERS:
        return None
    for _ in range(_DECODINGS):
        before, text = text, unquote(unicodedata.normalize("NFKC", text)).casefold()
        if text == before:
            break
    else:
        if unquote(text) != text:
            return None
    names = [name.strip() for name in text.replace("\\", "/").split("/")]
    if not text.isprintable() or any(name.startswith("..") for name in names):
        return None
    return "/".join(filter(None, (name.rstrip(". ") for name in names)))


@lru_cache(maxsize=1024)
def _all_folded(patterns: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(_folded(pattern) or "" for pattern in patterns)


def _matches(patterns: tuple[str, ...], star: str, text: str) -> bool:
    return _compiled(patterns, star).fullmatch(text) is not None


@lru_cache(maxsize=1024)
def _compiled(patterns: tuple[str, ...], star: str) -> Any:
    """RE2 never backtracks, so matching is linear in the text, however many stars there are."""

    def translated(piece: str) -> str:
        if piece.startswith("*"):
            return star if piece == "*" else ".*"
        return str(re2.escape(piece))

    pieces = (map(translated, re.split(r"(\*+)", pattern)) for pattern in patterns)
    options = re2.Options()
    options.log_errors = False  # the log would quote a tenant's pattern
    return re2.compile("|".join(map("".join, pieces)), options)
