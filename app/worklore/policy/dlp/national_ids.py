"""National ids. One with a shape of its own counts anywhere; plain digits need their name near."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from worklore.policy.dlp.detector import (
    GAP,
    Detector,
    Span,
    checksum,
    is_reference,
    stands_alone,
    word,
)

_REACH = 48
_SEPARATORS = re.compile(r"[\s.-]")


def _digits(count: int) -> str:
    return rf"\d(?:{GAP}\d){{{count - 1}}}"


class _Scheme(NamedTuple):
    check: str | None
    """Its module in python-stdnum."""
    names: str | None = None
    named: str | None = None
    """Its shape where one of its names is near."""
    anywhere: str | None = None


_US = r"\d{3} ?- ?\d\d ?- ?\d{4}|\d{3} \d\d \d{4}|\d{3}\.\d\d\.\d{4}"
_NINO = "[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z]"
_SCHEMES = (
    _Scheme("us.ssn", "ssns?|social[ _]security|national[ _]id|tax[ _]id", _digits(9), _US),
    _Scheme("us.itin", "itin|tax[ _]id", _digits(9), _US),
    _Scheme("ca.sin", "(?-i:SIN)|social[ _]insurance", _digits(9)),
    _Scheme("mx.curp", anywhere=r"[A-Z]{4}\d{6}[HM][A-Z]{5}[A-Z\d]\d"),
    _Scheme("br.cpf", "cpf", _digits(11), r"\d{3}\.\d{3}\.\d{3}-\d\d"),
    _Scheme(
        None,
        "nino|ni[ _]number|national[ _]insurance",
        rf"(?i:{_NINO}{GAP}{_digits(6)}{GAP}[A-D])",
        rf"{_NINO} \d\d \d\d \d\d [A-D]",
    ),
    _Scheme("gb.nhs", "nhs", _digits(10)),
    _Scheme("de.idnr", "idnr|steuer-?id|(?:steuer)?identifikationsnummer", _digits(11)),
    _Scheme("fr.nir", "nir|insee|s[eé]curit[eé] sociale", _digits(15)),
    _Scheme("es.dni", "dni|nif", rf"{_digits(8)}{GAP}[A-Za-z]"),
    _Scheme("es.nie", "(?-i:NIE)|nif", rf"[XYZ]{GAP}{_digits(7)}{GAP}[A-Z]"),
    _Scheme("it.codicefiscale", anywhere=r"[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]"),
    _Scheme("nl.bsn", "bsn|burgerservicenummer", _digits(9)),
    _Scheme("pl.pesel", "pesel", _digits(11)),
    _Scheme("se.personnummer", "personnummer", r"(?:\d\d)?\d{6}-?\d{4}"),
    _Scheme("ch.ssn", "ahv|avs", _digits(13), r"756\.\d{4}\.\d{4}\.\d\d"),
    _Scheme("za.idnr", "national[ _]id|identity[ _]number", _digits(13)),
    _Scheme("in_.aadhaar", "aadhaa?r", _digits(12)),
    _Scheme("in_.pan", "pan", r"[A-Z]{5}\d{4}[A-Z]"),
    _Scheme("cn.ric", anywhere=r"[1-8]\d{5}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dXx]"),
    _Scheme("kr.rrn", "rrn|resident[ _]registration", _digits(13)),
    _Scheme("au.tfn", "tfn|tax[ _]file[ _]number", _digits(9)),
)


def _holds(scheme: _Scheme, text: str, start: int, end: int) -> bool:
    number = _SEPARATORS.sub("", text[start:end])
    return (
        stands_alone(text, start, end)
        and (scheme.check is None or checksum(scheme.check)(number))
        and not is_reference(text, start)
    )


def _anywhere(scheme: _Scheme) -> Callable[[str, Any], list[Span]]:
    return lambda text, match: [match.span()] if _holds(scheme, text, *match.span()) else []


def _near_its_name(scheme: _Scheme) -> Callable[[str, Any], Iterator[Span]]:
    def confirm(text: str, stretch: Span) -> Iterator[Span]:
        shape = re.compile(rf"\b(?:{scheme.named})\b", re.ASCII)
        for match in shape.finditer(text, *stretch):
            if _holds(scheme, text, *match.span()):
                yield match.span()

    return confirm


DETECTORS = (
    *(Detector(rf"\b(?:{s.anywhere})\b", _anywhere(s)) for s in _SCHEMES if s.anywhere),
    *(Detector(word(s.names), _near_its_name(s), _REACH) for s in _SCHEMES if s.names),
)
