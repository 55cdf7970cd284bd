"""Token counts, in the encoding that budgets are stated in."""

from collections.abc import Callable
from functools import cache

_REMEMBERED = 100_000
_counts: dict[int, int] = {}


def count_tokens(text: str) -> int:
    """Count o200k tokens in linear time. Markers such as `<|endoftext|>` are ordinary text."""
    return _counter()(well_formed(text))


def count_recurring(text: str) -> int:
    """The same, for a text that will come again. Only its salted 64-bit hash is kept."""
    if (count := _counts.get(key := hash(text))) is None:
        if len(_counts) >= _REMEMBERED:
            _counts.clear()
        count = _counts[key] = count_tokens(text)
    return count


def well_formed(text: str) -> str:
    """Replace each lone surrogate, which tokenizers refuse, with one `?`."""
    return text if text.isascii() else text.encode(errors="replace").decode()


@cache
def _counter() -> Callable[[str], int]:
    # The package's tiktoken-style wrapper refuses long texts, and builds a list only to count it.
    from bpe_openai import _bindings

    count: Callable[[str], int] = _bindings.tokenizer_for_encoding("o200k_base").count
    return count
