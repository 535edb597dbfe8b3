import datetime
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sie.errors import BadInputError
from sie.text.dates import parse_date

quick = settings(derandomize=True, database=None, deadline=None, max_examples=200)
dates = st.dates(datetime.date(1970, 1, 1), datetime.date(2068, 12, 31))


@pytest.mark.parametrize(
    "text",
    [
        " 2024-3-25 ",
        "2024\u201103\u201125",
        "2024-03-25T23:30:00.5-06:00",
        "25.03.2024",
        "3/25/2024 12:00:00 AM",
        "3/25/24",
        "25-MAR-24",
        "Monday, March 25th, 2024",
        "25th of Mar. 2024",
        "Mon, 25 Mar 2024 09:00:00 +0000",
    ],
)
def test_common_spellings_give_the_same_date(text: str) -> None:
    assert parse_date(text) == datetime.date(2024, 3, 25)


def test_an_ambiguous_date_is_refused_with_both_readings() -> None:
    with pytest.raises(BadInputError, match=r"'01/02/2024' is ambiguous.*2024-01-02 or 2024-02-01"):
        parse_date("01/02/2024")


@pytest.mark.parametrize(
    "text", ["", "soon", "2024", "March 2024", "2023-02-29", "2024-25-03", "45376", "0024-03-25"]
)
def test_a_partial_or_impossible_date_is_refused_by_name(text: str) -> None:
    with pytest.raises(BadInputError, match=f"'{text}' is not a full, valid date"):
        parse_date(text)


@quick
@given(dates, st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d %B %Y", "%b %d, %Y"]))
def test_an_unambiguous_spelling_is_always_read(date: datetime.date, spelling: str) -> None:
    assert parse_date(date.strftime(spelling)) == date


@quick
@given(dates, st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y", "%y/%m/%d"]))
def test_a_numeric_date_is_never_misread(date: datetime.date, spelling: str) -> None:
    with suppress(BadInputError):
        assert parse_date(date.strftime(spelling)) == date


@quick
@given(st.text() | st.text("0123459-/. :tmar"))
def test_any_text_gives_a_date_or_a_message(text: str) -> None:
    with suppress(BadInputError):
        assert isinstance(parse_date(text), datetime.date)
