"""Cutting a text into overlapping passages that a model reads whole."""

from collections.abc import Callable, Iterator

import regex

from worklore.providers.models import Span

# Bounds a passage whose characters cost no tokens, such as spaces or an unknown script.
CHARACTERS_PER_TOKEN = 8
OVERLAP = 0.2

# Where to cut, best first: after a sentence or a line, then after a word. Both search backwards.
_BREAKS = (
    regex.compile(r"(?r)[.!?\u0964\u061f]\s|[\n\u3002\uff01\uff1f]"),
    regex.compile(r"(?r)[\s\u3001\uff0c]"),
)


def cut(text: str, count: Callable[[str], int], tokens: int) -> Iterator[Span]:
    """Yield spans that cover `text`, each of at most `tokens` by `count`; always at least one."""
    start = 0
    while (end := _passage_end(text, start, count, tokens)) < len(text):
        yield start, end
        overlap = max(1, int((end - start) * OVERLAP))
        start = max(start + 1, _break(text, end - overlap * 3 // 2, end - overlap // 2 - 1))
    yield start, end


def _passage_end(text: str, start: int, count: Callable[[str], int], tokens: int) -> int:
    # Tokenizers report no offsets, so shrink a generous guess in proportion until it fits.
    length = tokens * CHARACTERS_PER_TOKEN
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
