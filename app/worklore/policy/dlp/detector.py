"""What the built-in detectors share: their form, checksums, and reading around a number."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

Span = tuple[int, int]
Confirm = Callable[[str, Any], Iterable[Span]]

GAP = r"[ \t.-]{0,3}"
"""What may stand between two digits of one number."""


def captured(_text: str, match: Any) -> Iterable[Span]:
    return (match.span(1),)


class Detector(NamedTuple):
    """An RE2 pattern finds candidates cheaply, and `confirm` says what in or near one is real."""

    pattern: str
    confirm: Confirm = captured
    reach: int = 0
    """If set, `confirm` gets stretches of text: all that lies this near to a match, once."""

    def spans(self, program: Any, text: str) -> Iterator[Span]:
        found = program.finditer(text)
        for one in _stretches(found, self.reach) if self.reach else found:
            yield from self.confirm(text, one)


def _stretches(matches: Iterable[Any], reach: int) -> list[Span]:
    joined: list[Span] = []
    for match in matches:
        start, end = match.span()
        start = max(0, start - reach)
        if joined and start <= joined[-1][1]:
            start = joined.pop()[0]
        joined.append((start, end + reach))
    return joined


@cache
def checksum(scheme: str) -> Callable[[str], bool]:
    """Loaded on first use: most processes never meet most schemes."""
    is_valid: Callable[[str], bool] = import_module(f"stdnum.{scheme}").is_valid
    return is_valid


def word(alternatives: str) -> str:
    """Any of these as a whole word, in any case. An underscore separates words too."""
    return rf"(?:\b|_)(?i:{alternatives})(?:\b|_)"


def before(text: str, start: int, reach: int = 48) -> str:
    return text[max(0, start - reach) : start]


_JOINED_BEFORE = re.compile(r"(?:[A-Za-z0-9][-_]?|[0-9]\.|\+)\Z")
_JOINED_AFTER = re.compile(r"[-_]?[A-Za-z0-9]|\.[0-9]")
_REFERENCE = re.compile(
    r"""(?<![a-z])(?<!card[ _])(?<!national[ _])(?<!tax[ _])(?<!ssn[ _])
    (?:order|invoice|inv|po|receipt|ticket|case|tracking|shipment|parcel|booking|confirmation
      |transaction|txn|ref|reference|serial|part|sku|ean|gtin|upc|isbn|imei|iccid|barcode
      |id|uuid|hash|checksum|timestamp|epoch|iban|bank[ _]account|account[ _](?:number|no)
      |phone|tel|fax)s?
    (?:[\W_]{1,3}(?:number|num|no|nr|id|code|is|was)s?){0,3}[ \t"':=\#/.(\[_-]{0,5}\Z""",
    re.VERBOSE,
)


def stands_alone(text: str, start: int, end: int) -> bool:
    """Not a piece of a hash, a UUID, a decimal or an id such as INV-2024-00417."""
    return not (_JOINED_BEFORE.search(before(text, start, 2)) or _JOINED_AFTER.match(text, end))


def is_reference(text: str, start: int) -> bool:
    """One number in ten passes a check digit, so believe a text that calls it something else."""
    return bool(_REFERENCE.search(before(text, start, 36).lower()))
