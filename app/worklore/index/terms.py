"""From text to the terms that keyword search counts."""

import threading
import unicodedata

import regex
import Stemmer

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNSPACED_RUN = regex.compile(rf"[{_UNSPACED}]+")
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")

_STOP_WORDS = frozenset(
    regex.findall(
        r"\w+",
        """a about all also am an and any are as at be been being but by can could d did do does
        doing for from had has have having he her here hers him his how i if in into is it its just
        ll m me my of on or our ours re s shall she should so some such t than that the their theirs
        them then there these they this those to too us ve very was we were what when where which
        while who whom whose why will with would you your yours""",
    )
)


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.stemmer = Stemmer.Stemmer("english", 0)  # its cache costs more than it saves


_local = _PerThread()


def terms(text: str) -> list[str]:
    """Stemmed words less stop words, and character n-grams for scripts without spaces."""
    grams: list[str] = []
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        for run in _UNSPACED_RUN.findall(text):
            grams += run
            grams += map(str.__add__, run, run[1:])
        text = _UNSPACED_RUN.sub(" ", text)
    words = [word for word in _WORD.findall(text.casefold()) if word not in _STOP_WORDS]
    return [*_local.stemmer.stemWords(words), *grams]
