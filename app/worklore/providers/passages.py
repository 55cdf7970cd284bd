"""Cutting a text into overlapping passages that a model reads whole."""

from collections.abc import Callable, Iterator

import regex

from worklore.providers.models import Span

# Where to cut, best first: after a sentence or a line, then after a word. Both search backwards.
_BREAKS = (
    regex.compile(r"(?r)[.!?\u0964\u061f]\s|[\n\u3002\uff01\uff1f]"),
    regex.compile(r"(?r)[\s\u3001\uff0c]"),
)


def cut(text: str, characters: int, tokens: int, count: Callable[[str], int]) -> Iterator[Span]:
    """Yield at least one span; together they cover `text`, and each is within both limits.

    Characters set the usual length. By tokens alone, a script that the model spells out letter by
    letter would be cut into pieces too short for keywords to meet in.
    """
    start = 0
    while (end := _passage_end(text, start, characters, tokens, count)) < len(text):
        yield start, end
        shared = max(1, (end - start) // 8)  # and up to twice that, to begin at a break
        start = max(start + 1, _break(text, end - 2 * shared, end - shared))
    yield start, end


def _passage_end(
    text: str, start: int, length: int, tokens: int, count: Callable[[str], int]
) -> int:
    # Tokenizers report no offsets, so shrink the passage in proportion until it fits.
    while True:
        end = start + length
        end = len(text) if end >= len(text) else _break(text, end - length // 4, end)
        found = count(text[start:end])
        if found <= tokens or end - start <= 1:
            return end
        length = max(1, (end - start) * tokens // found)


def _break(text: str, low: int, high: int) -> int:
    """The best place to cut between `low` and `high`, or `high` in an unbroken run."""
    for pattern in _BREAKS:
        if match := pattern.search(text, low, high):
            return int(match.end())
    return high
