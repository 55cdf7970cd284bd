"""The times that a query names, such as "in May 2023" or "last week". Days are those of UTC."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

MOST = 8
"""Later dates in one query are ignored."""
YEARS = 20
"""How far back a date without a year is looked for."""


class Period(NamedTuple):
    start: datetime
    end: datetime


_NAMES = (  # English, German, French and Spanish
    "january jan januar janvier enero",
    "february feb februar février febrero",
    "march mar märz mars marzo",
    "april apr avril abril",
    "may mai mayo",
    "june jun juni juin junio",
    "july jul juli juillet julio",
    "august aug août agosto",
    "september sep sept septembre septiembre",
    "october oct oktober octobre octubre",
    "november nov novembre noviembre",
    "december dec dezember décembre diciembre",
)
_MONTHS = {name: number for number, names in enumerate(_NAMES, 1) for name in names.split()}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNTS = {"a": 1, "a couple of": 2, "a few": 3, "few": 3} | {
    word: number for number, word in enumerate(_NUMBERS, 1)
}
_DAYS_BACK = {
    **dict.fromkeys(("today", "tonight", "this morning", "this afternoon", "this evening"), 0),
    **dict.fromkeys(("heute", "aujourd'hui", "hoy"), 0),
    **dict.fromkeys(("yesterday", "last night", "gestern", "ayer"), 1),
    **dict.fromkeys(("day before yesterday", "vorgestern", "anteayer"), 2),
}
_UNITS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
}

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})\b\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?\b"
_OF_YEAR = rf",? (?:of |de )?{_YEAR}\b"
_UNIT = rf"(?P<unit>{'|'.join(_UNITS)})"
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)})"
_DURING = "(?:in|during|throughout|im|en)"

Parts = dict[str, str]
Reader = Callable[[Parts, datetime], Iterator[Period]]


def _whole(unit: str, day: datetime) -> Period:
    """The calendar day, week, month, quarter or year that a day is in."""
    start = {
        "day": day,
        "week": day - relativedelta(days=day.weekday()),
        "month": day.replace(day=1),
        "quarter": day.replace(month=day.month - (day.month - 1) % 3, day=1),
        "year": day.replace(month=1, day=1),
    }[unit]
    return Period(start, start + _UNITS[unit])


def _calendar(parts: Parts, today: datetime) -> Iterator[Period]:
    unit = next(unit for unit in ("day", "month", "quarter", "year") if unit in parts)
    named = parts.get("month") or str(3 * int(parts.get("quarter", 1)))
    month = _MONTHS.get(named) or int(named)
    years = [int(parts["year"])] if "year" in parts else range(today.year, today.year - YEARS, -1)
    for year in years:
        with suppress(ValueError):  # there is no such day, or not in this year
            yield _whole(unit, datetime(year, month, int(parts.get("day", 1)), tzinfo=UTC))


def _either_order(parts: Parts, today: datetime) -> Iterator[Period]:
    yield from _calendar(parts, today)
    yield from _calendar(parts | {"day": parts["month"], "month": parts["day"]}, today)


def _latest_month(parts: Parts, today: datetime) -> Iterator[Period]:
    past = parts["which"] == "last"
    months = _calendar(parts, today)
    yield from [month for month in months if not past or month.end <= today][:1]


def _named_day(parts: Parts, today: datetime) -> Iterator[Period]:
    yield _whole("day", today - relativedelta(days=_DAYS_BACK[parts["name"]]))


def _weekday(parts: Parts, today: datetime) -> Iterator[Period]:
    back = (today.weekday() - _WEEKDAYS.index(parts["name"])) % 7 or 7
    yield _whole("day", today - relativedelta(days=back))


def _weekend(_: Parts, today: datetime) -> Iterator[Period]:
    monday = _whole("week", today).start
    yield Period(monday - relativedelta(days=2), monday)


def _back(parts: Parts, today: datetime) -> datetime:
    count = parts.get("count", "1")
    return today - _UNITS[parts["unit"]] * (_COUNTS.get(count) or int(count))


def _ago(parts: Parts, today: datetime) -> Iterator[Period]:
    yield _whole(parts["unit"], _back(parts, today))


def _current(parts: Parts, today: datetime) -> Iterator[Period]:
    yield _whole(parts["unit"], today)


def _trailing(parts: Parts, today: datetime) -> Iterator[Period]:
    yield Period(_back(parts, today), today + _UNITS["day"])


# The more exact a form, the earlier, because each takes its words out of the query.
_FORMS: list[tuple[re.Pattern[str], Reader]] = [
    (re.compile(rf"(?<![a-z\d/-]){pattern}"), reader)
    for pattern, reader in (
        (rf"{_YEAR}[-/](?P<month>\d\d)(?:[-/](?P<day>\d\d))?(?![\d-])", _calendar),
        (rf"{_YEAR}[年년] ?(?:(?P<month>\d\d?)[月월] ?(?:(?P<day>\d\d?)[日号일])?)?", _calendar),
        (rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}\b", _calendar),
        (rf"(?P<day>\d\d?)/(?P<month>\d\d?)/{_YEAR}\b", _either_order),
        (rf"{_DAY}\.? (?:of |de )?{_MONTH}{_OF_YEAR}", _calendar),
        (rf"{_MONTH} {_DAY}(?:, ?| ){_YEAR}\b", _calendar),
        (rf"{_MONTH}{_OF_YEAR}", _calendar),
        (rf"q(?P<quarter>[1-4]){_OF_YEAR}", _calendar),
        # "May" is also a verb, so without a year or an ordinal it needs a word to lead it in.
        (rf"(?!(?<!on )(?<!am )\d+ may){_DAY}\.? (?:of |de )?{_MONTH}", _calendar),
        (rf"{_MONTH} {_DAY}", _calendar),
        (rf"(?P<which>last|this(?! may)) {_MONTH}", _latest_month),
        (rf"(?:{_DURING}|of|early|late|mid)[ -]{_MONTH}", _calendar),
        (rf"(?:{_DURING}|of|early|late|mid|spring|summer|autumn|fall|winter) {_YEAR}\b", _calendar),
        (rf"(?P<name>{'|'.join(_DAYS_BACK)})\b", _named_day),
        (rf"(?:last|on) (?P<name>{'|'.join(_WEEKDAYS)})\b", _weekday),
        (r"last weekend\b", _weekend),
        (rf"{_COUNT} {_UNIT}s? ago\b", _ago),
        (rf"(?:last|past) {_COUNT} {_UNIT}s?\b", _trailing),
        (rf"(?:the last|past) {_UNIT}\b(?! of)", _trailing),
        (rf"last {_UNIT}\b(?! of)", _ago),
        (rf"this {_UNIT}\b", _current),
    )
]
_WORD = re.compile(r"[^\W\d]+|\d")
_CUES = frozenset(
    {*_MONTHS, *_WEEKDAYS, *_UNITS, *"0123456789", "ago", "weekend", "days", "weeks", "months"}
    | {"quarters", "years", *(_WORD.findall(name)[-1] for name in _DAYS_BACK)}
)
"""Every form has one of these, so most queries need no pattern tried."""


def periods(query: str, now: datetime) -> list[Period]:
    """The periods named, earliest first and without overlaps."""
    text = " ".join(query.lower().split())
    if _CUES.isdisjoint(_WORD.findall(text)):
        return []
    today = now.astimezone(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    found: list[Period] = []
    left = MOST
    for pattern, reader in _FORMS:
        while left and (match := pattern.search(text)):
            left -= 1
            parts = {name: part for name, part in match.groupdict().items() if part}
            with suppress(ValueError, OverflowError):  # it lies outside the years 1 to 9999
                found += reader(parts, today)
            text = f"{text[: match.start()]}|{text[match.end() :]}"
    merged: list[Period] = []
    for start, end in sorted(found):
        if merged and start <= merged[-1].end:
            merged[-1] = Period(merged[-1].start, max(end, merged[-1].end))
        else:
            merged.append(Period(start, end))
    return merged
