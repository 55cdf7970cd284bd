from datetime import UTC, datetime

import pytest

from worklore.recall.dates import MOST, YEARS, periods

NOW = datetime(2024, 5, 15, 9, tzinfo=UTC)  # a Wednesday


def named(query, now=NOW):
    return [f"{start:%Y-%m-%d} {(end - start).days}" for start, end in periods(query, now)]


@pytest.mark.parametrize(
    ("query", "first_day_and_length"),
    [
        ("What happened in May 2023?", "2023-05-01 31"),
        ("on 3 March, 2022", "2022-03-03 1"),
        ("the 3rd of March 2022", "2022-03-03 1"),
        ("Oct. 13, 2023", "2023-10-13 1"),
        ("2023-05-08T12:00Z", "2023-05-08 1"),
        ("the close of 2024-02", "2024-02-01 29"),
        ("am 3.4.2022", "2022-04-03 1"),
        ("25/12/2022", "2022-12-25 1"),
        ("12/25/2022", "2022-12-25 1"),
        ("am 3. März 2022", "2022-03-03 1"),
        ("el 3 de mayo de 2022", "2022-05-03 1"),
        ("我们在2023年5月做了什么", "2023-05-01 31"),
        ("Q4 2023", "2023-10-01 92"),
        ("during 2021", "2021-01-01 365"),
        ("today's meeting", "2024-05-15 1"),
        ("Yesterday", "2024-05-14 1"),
        ("the day before yesterday", "2024-05-13 1"),
        ("last Wednesday", "2024-05-08 1"),
        ("on Monday", "2024-05-13 1"),
        ("last weekend", "2024-05-11 2"),
        ("last week", "2024-05-06 7"),
        ("this week", "2024-05-13 7"),
        ("last month", "2024-04-01 30"),
        ("last quarter", "2024-01-01 91"),
        ("last year", "2023-01-01 365"),
        ("last May", "2023-05-01 31"),
        ("three days ago", "2024-05-12 1"),
        ("2 months ago", "2024-03-01 31"),
        ("in the past 10 days", "2024-05-05 11"),
        ("over the last week", "2024-05-08 8"),
        ("the last week of May 2023", "2023-05-01 31"),
        ("yesterday or today", "2024-05-14 2"),
    ],
)
def test_a_named_time(query, first_day_and_length):
    assert named(query) == [first_day_and_length]


@pytest.mark.parametrize(
    "query",
    [
        "May I march in?",
        "Clause 3 may apply, and this may too",
        "Ask Jan or April",
        "INV-2024-00417 and PO-2024-05",
        "2000 units",
        "2023-13-45",
        "Soup on Mondays",
    ],
)
def test_what_only_looks_like_a_date(query):
    assert named(query) == []


def test_a_date_without_a_year_is_any_recent_years():
    assert named("on 3 May")[-2:] == ["2023-05-03 1", "2024-05-03 1"]
    assert len(named("in June")) == YEARS
    assert named("29 February")[-2:] == ["2020-02-29 1", "2024-02-29 1"]


def test_the_ends_of_time_and_long_lists_of_dates_do_no_harm():
    assert named("last year", datetime(1, 1, 1, tzinfo=UTC)) == []
    assert named("this year", datetime(9999, 12, 31, tzinfo=UTC)) == []
    assert len(named(" ".join(f"{year}-01-01" for year in range(1900, 2100)))) == MOST
