"""A normal form, such that two texts that share one say the same thing.

Similarity cannot tell "Ana pays Lee" from "Lee pays Ana", so it never retires anything. This does,
and so it errs one way: whatever it does not understand, it keeps exactly as written. Words are
never reordered, stemmed or replaced by synonyms.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import blake2b

import regex

from worklore.gate.upkeep import english

_STOP, _PAUSE = ".", ","
_BREAKS = (_STOP, _PAUSE, "?", "")

_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u3002\uff01\uff1f", "''\"\".!?")
_CODE = regex.compile(r"```|[{}]|^(?:\t| {4})", regex.MULTILINE)
_JOINED_PAUSE = regex.compile(r"(?<=\p{L}{2})[,\u2014](?=\p{L}{2})")
_CHUNK = regex.compile(r"`[^`\n]+`|\n|[^\s`]+|`")
_WORD = regex.compile(r"[\p{L}\p{M}]+(?:['-][\p{L}\p{M}]+)*")
_HYPHEN = regex.compile(r"(?<=\p{L}{2})-(?=\p{L}{2})")
_ASIDE_PHRASE = regex.compile(
    rf"(?<=^|[,.!?] )(?:{'|'.join(english.ASIDE_PHRASES)}),", regex.IGNORECASE
)


def normal_form(text: str) -> str:
    """Free of case, punctuation, articles, contractions and fillers, where they mean nothing."""
    text = unicodedata.normalize("NFC", text).strip()
    if _CODE.search(text):
        return text
    plain = _JOINED_PAUSE.sub(", ", _ASIDE_PHRASE.sub("", text.translate(_TYPOGRAPHY)))
    tokens = list(_tokens(plain))
    tokens = list(_uncased(tokens, shouted=text.isupper()))
    tokens = list(_expanded(tokens))
    tokens = [token for last, token, then in _around(tokens) if not _idle(last, token, then)]
    return " ".join(_meaningful_breaks(tokens)) or text


def same_groups(texts: Iterable[str]) -> list[list[int]]:
    """The positions of texts that share a normal form, in groups of two or more, in order."""
    groups: dict[bytes, list[int]] = defaultdict(list)
    for at, text in enumerate(texts):
        groups[blake2b(normal_form(text).encode(), digest_size=16).digest()].append(at)
    return [group for group in groups.values() if len(group) > 1]


def _around(tokens: list[str]) -> Iterator[tuple[str, str, str]]:
    return zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False)


def _tokens(text: str) -> Iterator[str]:
    """Words and breaks. Anything else, such as -1.5, 5', C++ or a path, is one token as it is."""
    for chunk in _CHUNK.findall(text):
        body = chunk.lstrip("\"'")
        core = body.rstrip("\"'.,;:!?\u2026\n")
        tail = body[len(core) :]
        if body == chunk and core[-1:].isdigit():  # feet and inches
            core += tail[: len(tail) - len(tail.lstrip("\"'"))]
        if core in ("-", "\u2013", "\u2014"):
            yield "-"
        elif core:
            yield from _HYPHEN.split(core) if _WORD.fullmatch(core) else (core,)
        if "?" in tail:
            yield "?"
        elif set(tail) & set(".;!\n") and core.lower() not in english.TITLES:
            yield _STOP
        elif set(tail) & set(",:\u2026"):
            yield _PAUSE


def _uncased(tokens: list[str], *, shouted: bool) -> Iterator[str]:
    for last, token, then in _around(tokens):
        if token == "-":  # a dash is a pause, unless it could be a minus
            yield _PAUSE if min(len(last), len(then)) > 1 and (last + then).isalpha() else token
        elif token == _PAUSE and last.istitle() and then.istitle() and not _is_aside(last, then):
            yield ",,"  # "Ana, Maria" are two people
        else:
            yield token if _case_matters(last, token, shouted) else token.lower()


def _is_aside(last: str, then: str) -> bool:
    return last.lower() in english.ASIDES | english.HESITATIONS or then[:2] in ("I", "I'")


def _case_matters(last: str, token: str, shouted: bool) -> bool:
    if not _WORD.fullmatch(token):
        return not (token.isalpha() or token.rstrip(")").lstrip("(").isalpha())
    stem = token.partition("'")[0]
    lower = stem.lower()
    if last[-1:].isdigit() and len(stem) <= 4 and _may_be_unit(lower):
        return True  # 5 mW, 5 MW
    if lower in english.NAMES_OR_WORDS:
        return stem.isupper() or lower not in english.CAPITALS_ONLY
    if shouted:
        return False
    if len(stem) == 1:
        return lower != "i" and (lower != "a" or last not in ("", _STOP, "?"))
    if stem.isupper():
        return len(stem) == 2 and lower != "ok" and not last[-1:].isdigit()  # OR, IN, ID
    return not (stem.islower() or stem.istitle())  # userId, mAh


def _may_be_unit(word: str) -> bool:
    return word not in english.NOT_UNITS and (len(word) <= 3 or word.endswith(("bit", "bps")))


def _expanded(tokens: list[str]) -> Iterator[str]:
    for _, token, then in _around(tokens):
        stem, apostrophe, ending = token.partition("'")
        negated = token.removesuffix("n't" if apostrophe else "nt")
        if token == "cannot":
            yield from ("can", "not")
        elif negated != token and negated in english.NEGATED and token not in ("cant", "wont"):
            yield from (english.NEGATED[negated], "not")
        elif apostrophe and (verb := _contracted_verb(stem, ending, then)):
            yield from (stem, verb)
        else:
            yield token


def _contracted_verb(stem: str, ending: str, then: str) -> str | None:
    """None where it could be two things: "she's paid" is "she is paid" or "she has paid"."""
    if ending in english.CONTRACTED or stem not in english.THINGS | english.PEOPLE:
        return english.CONTRACTED.get(ending)
    if then in ("been", "got"):
        return {"s": "has", "d": "had"}.get(ending)
    participle = then in english.PARTICIPLES or then.endswith(("ed", "en"))
    if participle and (ending == "d" or stem in english.PEOPLE):
        return None
    return {"s": "is", "d": "would"}.get(ending)


def _idle(last: str, token: str, then: str) -> bool:
    if token in english.ARTICLES:
        named = token == "a" and last in english.LETTERED
        counts = then in english.MEASURES or (token != "the" and last[-1:].isdigit())
        ordinal = then[:1].isdigit() and then.endswith(("st", "nd", "rd", "th"))
        return then[:1].isalnum() and not (named or counts or ordinal or then in english.LINKS)
    if last in english.GOVERNS_A_FILLER:
        return token in english.HESITATIONS
    if token in english.HESITATIONS:
        return not last[-1:].isdigit()  # micrometres
    if token == "just":  # elsewhere it may mean "only" or "a moment ago"
        return then in english.AFTER_IDLE_JUST
    if token in english.FILLERS and then not in _BREAKS:
        return True
    set_off = last in _BREAKS and then == _PAUSE
    return (token in english.ASIDES and set_off) or (
        token in english.FILLERS and (last == _PAUSE or token == "please")
    )


def _meaningful_breaks(tokens: list[str]) -> list[str]:
    """Where sentences part counts. A comma counts in "No, refunds" and in "staff, who"."""
    kept: list[str] = []
    for _, token, then in _around(tokens):
        last = kept[-1] if kept else ""
        if token == _PAUSE:
            if then not in _BREAKS and (last in english.NEGATIONS or then in ("who", "which")):
                kept.append(token)
        elif token != _STOP or last not in _BREAKS:
            kept.append(token)
    return kept[:-1] if kept[-1:] == [_STOP] else kept
