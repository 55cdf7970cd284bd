"""Payment cards: a Luhn check digit, and an issuer's prefix or a word that says it is a card."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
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

_ISSUED = re.compile(
    r"""4\d{12}(?:\d{3}){0,2}                                        # Visa
    | (?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}  # Mastercard
    | 3[47]\d{13}                                                    # American Express
    | 3(?:0[0-59]|[689]\d)\d{11}(?:\d\d)?                            # Diners Club
    | 35\d{14,17} | (?:2131|1800)\d{11}                              # JCB
    | (?:6[0245]|8[12])\d{14,17}                                     # Discover, UnionPay, RuPay
    | 220[0-4]\d{12}                                                 # Mir
    | (?:5018|5020|5038|5893|6304|6759|676[1-3])\d{8,15}             # Maestro
    """,
    re.VERBOSE,
)
_TIMESTAMP = re.compile(r"1[4-9]\d{11}(?:\d{3}){0,2}|20\d\d[01]\d[0-3]\d[0-2]\d[0-5]\d+")
_CARD_WORD = re.compile(
    word(
        "(?:credit|debit|master)?cards?|cc|ccn|pan|visa|amex|maestro|jcb|diners|unionpay|cvv|cvc"
        "|kreditkarte|carte|tarjeta"
    )
    + "|卡号|信用卡|カード"
)
_IBAN_HEAD = re.compile(r"\b[A-Z]{2}\d\d(?:[ -][A-Z0-9]{4}){0,6}[ -]\Z", re.IGNORECASE)
_DIALLING_CODE = re.compile(r"\+\d{1,3}[ -]\Z")
_GROUP = re.compile(r"[0-9]+")

# Group sizes as cards are printed, longest first.
_LAYOUTS = (
    (4, 4, 4, 4, 3),
    (4, 4, 4, 4),
    (4, 6, 5),
    (4, 4, 4, 3),
    (4, 6, 4),
    (4, 4, 4, 2),
    (4, 4, 4, 1),
    (4, 4, 4),
    (8, 8),
)


def _confirm(text: str, match: Any) -> Iterator[Span]:
    """A run of digits may hold a card with its expiry date, several cards, or a mere list."""
    groups = [group.span() for group in _GROUP.finditer(text, *match.span())]
    sizes = tuple(end - start for start, end in groups)
    if sum(sizes) <= 19 and _is_card(text, groups, printed=False):
        yield match.span()
        return
    at, taken = 0, 0
    while at < len(groups):
        for count in _readings(sizes, at):
            # In a column of like numbers, some stretch would pass the check by chance.
            in_list = count > 1 and (
                (at > taken and sizes[at - 1] == sizes[at])
                or (count < 4 and sizes[at + count : at + count + 1] == (4,))
            )
            if _is_card(text, groups[at : at + count], printed=not in_list):
                yield groups[at][0], groups[at + count - 1][1]
                at, taken = at + count - 1, at + count
                break
        at += 1


def _readings(sizes: tuple[int, ...], at: int) -> list[int]:
    """How many groups, from this one on, could make up a card."""
    if 12 <= sizes[at] <= 19:
        return [1]
    if sizes[at] == 1 and (at == 0 or sizes[at - 1] != 1):  # spelled out digit by digit
        count = len(list(takewhile(lambda size: size == 1, sizes[at : at + 20])))
        return [count] if 12 <= count <= 19 else []
    if sizes[at] not in (4, 8):
        return []
    fits = [layout for layout in _LAYOUTS if sizes[at : at + len(layout)] == layout]
    whole = (4, 4, 4, 4) in fits
    return [len(layout) for layout in fits if not (whole and layout == (4, 4, 4))]


def _is_card(text: str, groups: Sequence[Span], *, printed: bool) -> bool:
    start, end = groups[0][0], groups[-1][1]
    digits = "".join(text[a:b] for a, b in groups)
    if len(set(digits)) == 1 or not checksum("luhn")(digits):
        return False
    lead = before(text, start)
    if not (printed and _ISSUED.fullmatch(digits)) and (
        _TIMESTAMP.fullmatch(digits) or not _CARD_WORD.search(f"{lead} {text[end : end + 24]}")
    ):
        return False
    return stands_alone(text, start, end) and not (
        is_reference(text, start) or _IBAN_HEAD.search(lead) or _DIALLING_CODE.search(lead)
    )


DETECTORS = (Detector(r"\d(?:[\s.-]{0,3}\d){11,}", _confirm),)
