"""Bank accounts, emails and phones: everyday work data, which passes unless policy says not."""

import re
from collections.abc import Iterator
from typing import Any

from worklore.policy.dlp.detector import (
    Detector,
    Span,
    before,
    checksum,
    is_reference,
    stands_alone,
    word,
)

_IBAN_PART = re.compile(r"[ -]?[A-Za-z0-9]+")


def _iban(text: str, head: Any) -> Iterator[Span]:
    """Its length depends on its country, and the next word may look like one more group."""
    start = end = head.start()
    while (part := _IBAN_PART.match(text, end, start + 44)) and (end := part.end()):
        if end - start >= 15 and checksum("iban")(text[start:end]):
            yield start, end
            return


def _routing_number(text: str, match: Any) -> Iterator[Span]:
    if checksum("us.rtn")(match[1]):
        yield match.span(1)


_LEAD_IN = r"""(?i:[\s_]?(?:number|no|nr|is)\b){0,2}[\s"':=#.]{0,5}"""
BANK_ACCOUNTS = (
    Detector(r"\b[A-Za-z]{2}\d\d(?:[ -]?[A-Za-z0-9]){11}", _iban),
    Detector(rf"{word('routing|aba|rtn')}{_LEAD_IN}(\d{{9}})\b", _routing_number),
    Detector(rf"{word('account|acct|a/c|sort[ _]code')}{_LEAD_IN}(\d(?:[ -]?\d){{5,}})\b"),
)

_LETTER = r"A-Za-z0-9\x{c0}-\x{52f}"  # Latin, Greek and Cyrillic
EMAILS = (Detector(rf"([{_LETTER}_][{_LETTER}_.%+'-]*@(?:[{_LETTER}-]+\.)+[A-Za-z]{{2,}})"),)

_PHONE_WORD = re.compile(word("(?:tele)?phone|tel|mobile|cell|fax|call|dial|whatsapp|sms"))
_DATE = re.compile(r"\d{4}[.-]\d\d[.-]\d\d\b|\d\d?[.-]\d\d?[.-]\d{4}\b")
_TRUNK_ZERO_REGIONS = ("GB", "DE", "FR", "NL", "IN", "AU", "JP")


def _phone(text: str, match: Any) -> Iterator[Span]:
    start, end = match.span()
    number = match[0]
    digits = sum(map(str.isdigit, number))
    if digits > 17 or _DATE.match(number):
        return
    # The number's own extension may be joined to it.
    alone = stands_alone(text, start, end) or text.startswith("x", end)
    if alone and (
        _PHONE_WORD.search(before(text, start, 24))
        or (not is_reference(text, start) and _can_be_dialled(number))
    ):
        yield start, end


def _can_be_dialled(number: str) -> bool:
    import phonenumbers  # slow to import, and not needed under the default policy

    if number.isdigit():
        return False
    try:
        if number.startswith("+"):
            return phonenumbers.is_possible_number(phonenumbers.parse(number))
        regions = _TRUNK_ZERO_REGIONS if number.lstrip("(").startswith("0") else ("US",)
        return any(phonenumbers.is_valid_number(phonenumbers.parse(number, r)) for r in regions)
    except phonenumbers.NumberParseException:
        return False


PHONES = (Detector(r"[+(]?\d(?:[ ().-]{0,2}\d){6,}", _phone),)
