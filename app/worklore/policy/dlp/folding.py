"""One spelling for the detectors to read, whatever digits, dashes and spaces a text uses."""

import unicodedata
from bisect import bisect_right
from functools import cache

import regex

from worklore.policy.dlp.detector import Span

_INVISIBLE = regex.compile(r"[\p{Cf}\p{Default_Ignorable_Code_Point}\u20e3]+")
_VARIANT = regex.compile(
    r"[[\p{Nd}\p{Pd}\p{Zs}\p{Cs}\u2212\uff01-\uff5e]--\p{ASCII}]", regex.VERSION1
)


@cache
def _plain(character: str) -> str:
    if character.isdecimal():
        return str(int(character))
    if character.isspace():
        return " "
    match unicodedata.category(character):
        case "Pd":
            return "-"
        case "Cs":
            return "?"
    if "\uff01" <= character <= "\uff5e":
        return unicodedata.normalize("NFKC", character)
    return "-" if character == "\u2212" else character


def fold(text: str) -> str:
    """Invisible characters go, and every other character stays one character."""
    if text.isascii():
        return text
    return str(_VARIANT.sub(lambda match: _plain(match[0]), _INVISIBLE.sub("", text)))


class Unfolder:
    """From a span of the folded text to the same span of the original."""

    def __init__(self, original: str) -> None:
        self._places: list[int] = []
        self._dropped = [0]
        for run in () if original.isascii() else _INVISIBLE.finditer(original):
            self._places.append(run.start() - self._dropped[-1])
            self._dropped.append(self._dropped[-1] + len(run[0]))

    def __call__(self, start: int, end: int) -> Span:
        return self._original(start), self._original(end - 1) + 1

    def _original(self, place: int) -> int:
        return place + self._dropped[bisect_right(self._places, place)]
