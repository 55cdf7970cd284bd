"""How far a model's vector can be trusted, judged by how its tokenizer reads the text."""

import unicodedata

from worklore.providers.tokens import count_tokens

_RARE_WORDS = 3
"""The extra tokens that a few rare English words may take without counting against a text."""


def trust(text: str, tokens: int, decoded: str) -> float:
    """1 for a language that the model knows, and near 0 for a script that it does not.

    The yardstick is o200k, which has words for most languages. A model that needs many more tokens
    is spelling the text out, whatever its script.
    """
    # An unknown word is one token, and accents may be dropped, so each lost character counts.
    needed = tokens + max(0, _letters(text) - _letters(decoded))
    if not needed:
        return 1.0
    allowed = count_tokens(text) + _RARE_WORDS * len(text.encode("ascii", "ignore")) / len(text)
    return min(1.0, allowed / needed) ** 4


def _letters(text: str) -> int:
    return len(unicodedata.normalize("NFD", "".join(text.split())))
