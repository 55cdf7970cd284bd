"""From text to the terms that keyword search counts.

English needs only stems. Other languages inflect, compound and attach particles in more ways than
one stemmer knows, so their words are also cut into overlapping pieces.
"""

import re
import threading
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import regex
import Stemmer

from worklore.index.languages import (
    ASKING,
    ASKING_PHRASES,
    ENGLISH,
    FOREIGN,
    SPELLINGS,
    STEMMERS,
    STOP_WORDS,
)

_SYLLABIC = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}"
_UNSPACED = regex.compile(rf"([{_SYLLABIC}]+)|([\p{{Thai}}\p{{Lao}}\p{{Khmer}}\p{{Myanmar}}]+)")
_CLUSTER = regex.compile(r"[เ-ไເ-ໄ]?\X[ะาະາ]?")  # a consonant, with the vowels written around it
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_ASCII_GAPS = str.maketrans({code: " " for code in range(128) if not chr(code).isalnum()})
_ASKING_PHRASE = re.compile(unicodedata.normalize("NFKC", ASKING_PHRASES))
_SPEAKER = re.compile(r"([^\W\d][\w .'-]{0,30})(?:: |\uff1a)")
_VIETNAMESE = re.compile("[ơư\u1ea0-\u1ef9]")
_ARABIC_ARTICLE = re.compile(r"(?<!\S)(?:[وفبك]?ال|و?لل)(?=\S\S)")

# Accents; Hebrew and Arabic vowel points and the stretching line; the dot under Hindi consonants.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670\u093c]")
_PLAIN = str.maketrans("".join(SPELLINGS), "".join(SPELLINGS.values())) | {
    zero + digit: str(digit) for zero in (0x660, 0x6F0, 0x966) for digit in range(10)
}
_DENSE_SCRIPTS = "\u0590"
"""From Hebrew on, scripts leave vowels out or fold them into consonants, so pieces are shorter."""


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.stemmer = Stemmer.Stemmer("english", 0)  # its cache costs more than it saves
        self.by_block = {block: Stemmer.Stemmer(name, 0) for block, name in STEMMERS.items()}


_local = _PerThread()


class Wording(NamedTuple):
    """What a query looks for."""

    words: Sequence[str]
    pieces: Sequence[str] = ()
    speakers: Sequence[str] = ()


def terms(text: str) -> list[str]:
    """Stemmed words less stop words, and character n-grams for scripts without spaces."""
    words, grams = _split(_normal(text))
    return [*_local.stemmer.stemWords(_telling(words)), *grams]


def passage_terms(text: str) -> list[str]:
    """All that a passage can be found by."""
    words, grams = _split(_normal(text))
    found = _keywords(words, grams, cut=_is_foreign(words))
    label = _SPEAKER.match(text)
    names = _keywords(*_split(_normal(label[1])), cut=False).words if label else ()
    return [*found.words, *found.pieces, *_speakers(names)]


def query_terms(text: str) -> Wording:
    """A few words may not show their language, so a query is cut unless it is plainly English."""
    normal = _normal(text)
    words, grams = _split(normal)
    foreign = _is_foreign(words)
    cut = foreign or ENGLISH.isdisjoint(words)
    if foreign or grams:
        kept, kept_grams = _split(_ASKING_PHRASE.sub(" ", normal))
        kept = [word for word in kept if word not in ASKING]
        if kept or kept_grams:
            words, grams = kept, kept_grams
    found = _keywords(words, grams, cut=cut)
    return Wording(found.words, found.pieces, _speakers(found.words))


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _split(text: str) -> tuple[list[str], list[str]]:
    """The words, and n-grams of what is written without spaces."""
    if text.isascii():
        return text.translate(_ASCII_GAPS).split(), []
    grams: list[str] = []
    for syllables, letters in _UNSPACED.findall(text):
        units = syllables or _CLUSTER.findall(letters)
        grams += units
        grams += map(str.__add__, units, units[1:])
    return _WORD.findall(_UNSPACED.sub(" ", text) if grams else text), grams


def _telling(words: list[str]) -> list[str]:
    return [word for word in words if word not in STOP_WORDS]


def _is_foreign(words: list[str]) -> bool:
    if FOREIGN.isdisjoint(words) and all(map(str.isascii, words)):
        return False
    signs = sum(word in FOREIGN or not word.isascii() for word in words)
    return signs > 2 * sum(word in ENGLISH for word in words)


def _keywords(words: list[str], grams: list[str], *, cut: bool) -> Wording:
    """Whole words come out the same whether or not they are cut, so a wrong guess loses little."""
    plain = written = _telling(words)
    joined = bare = " ".join(written)
    if not joined.isascii():
        bare = _plain(joined)
        plain = bare.split()
    stems = _local.stemmer.stemWords(plain) if bare.isascii() else [*map(_stem, plain)]
    if not cut:
        return Wording(stems + grams)
    if len(_VIETNAMESE.findall(joined)) > len(written) // 8:
        # Its words are runs of syllables that never inflect, and its accents tell them apart.
        pieces = ["~" + word for word in written if not word.isascii()]
        pieces += map(" ".join, pairwise(plain))
    else:
        pieces = _pieces(plain)
    return Wording(stems + grams, pieces)


def _plain(text: str) -> str:
    text = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", text))
    return text if text.isascii() else _ARABIC_ARTICLE.sub("", text.translate(_PLAIN))


def _stem(word: str) -> str:
    stem: str = _local.by_block.get(ord(word[0]) >> 7, _local.stemmer).stemWord(word)
    return stem


def _pieces(words: list[str]) -> list[str]:
    """A mark sets them apart from whole words."""
    pieces = []
    for word in words:
        if len(word) > 2 and word not in FOREIGN and not word.isdigit():
            size, edged = 4 if word < _DENSE_SCRIPTS else 3, f"<{word}>"
            pieces += ["~" + edged[at : at + size] for at in range(len(edged) - size + 1)]
            if len(word) > 5:
                pieces[-1] = "^" + word[:5]  # a long word's opening says more than its ending
    return pieces


def _speakers(names: Sequence[str]) -> list[str]:
    return ["@" + name for name in names if len(name) > 1]
