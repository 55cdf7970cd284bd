"""Whether the values that a schema marks `"x-extracted": true` really appear in the input."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from functools import cached_property
from typing import Any

KEYWORD = "x-extracted"

_NUMBER = re.compile(r"\d+(?:[.,'\u2019]\d+)*")
_SPACED = re.compile(r"(?<![\d.,])\d{1,3}(?: \d{3})+(?:[.,]\d+)?(?!\d)")
_GROUPED = re.compile(r"\d{1,3}(?:\D\d{2,3})*\D\d{3}|\d+")


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from leaves(part)
    elif value is not None:
        yield value


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


class Source:
    """Case, spacing and the way that a number is written do not count, and nor does its sign."""

    def __init__(self, input: Any) -> None:
        self._input = input

    def holds(self, value: Any) -> bool:
        return all(map(self._holds_leaf, leaves(value)))

    def _holds_leaf(self, value: Any) -> bool:
        if isinstance(value, bool):
            return True
        if not isinstance(value, str):
            return abs(Decimal(str(value))) in self._numbers
        # `41` is not in `417`. Only in scripts that put spaces between words can that be told.
        text, edge = _plain(value), "[0-9a-z]"
        before = f"(?<!{edge})" if re.match(edge, text) else ""
        after = f"(?!{edge})" if re.match(edge, text[-1:]) else ""
        return re.search(before + re.escape(text) + after, self._text) is not None

    @cached_property
    def _text(self) -> str:
        return "\n".join(_plain(str(leaf)) for leaf in leaves(self._input))

    @cached_property
    def _numbers(self) -> set[Decimal]:
        written = {*_NUMBER.findall(self._text), *_SPACED.findall(self._text)}
        return {number for text in written for number in _readings(text)}


def _readings(text: str) -> Iterator[Decimal]:
    """`1,250` is 1250 in London and 1.25 in Berlin."""
    for point in ".,":
        whole, _, fraction = text.partition(point)
        if _GROUPED.fullmatch(whole):
            with suppress(InvalidOperation):
                yield Decimal(re.sub(r"\D", "", whole) + "." + fraction)
