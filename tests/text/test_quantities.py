from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sie.text.quantities import Measure, periods, quantities


@pytest.mark.parametrize(
    ("written", "value", "measure", "unit"),
    [
        ("$1.8 million", 1_800_000, Measure.MONEY, "$"),
        ("€90k a year", 90_000, Measure.MONEY, "€/year"),
        ("$40 an hour", 40, Measure.MONEY, "$/hour"),
        ("$5k monthly", 5000, Measure.MONEY, "$/month"),
        ("$5k/mo", 5000, Measure.MONEY, "$/month"),
        ("£3m annually", 3_000_000, Measure.MONEY, "£/year"),
        ("900 euros per annum", 900, Measure.MONEY, "€/year"),
        ("2,000 USD daily", 2000, Measure.MONEY, "$/day"),
        ("32.9%", 32.9, Measure.SHARE, "%"),
        ("three weeks", 3, Measure.DURATION, "week"),
        ("200,000 coated parts a week", 200_000, Measure.COUNT, "part/week"),
    ],
)
def test_an_amount_is_read_as_written(written, value, measure, unit):
    (found,) = quantities(f"It came to {written}, we hear.")
    assert (found.text, found.value, found.measure, found.unit) == (written, value, measure, unit)


@pytest.mark.parametrize("text", ["the 2024 results", "version 1.2 ships", "at 10:30", "item #12"])
def test_a_year_or_a_label_is_no_amount(text):
    assert quantities(text) == []


@pytest.mark.parametrize(
    ("text", "last_day"),
    [("by Feb 2028", date(2028, 2, 29)), ("in Q3 2027", date(2027, 9, 30))],
)
def test_a_period_knows_when_it_ends(text, last_day):
    assert [period.last_day for period in periods(text)] == [last_day]


@given(st.integers(0, 10**12))
def test_any_sum_of_money_keeps_its_value(value):
    assert [found.value for found in quantities(f"We paid ${value:,}.")] == [value]


@given(st.text() | st.text("0123456789$%,.- kmQMay"))
def test_what_is_found_is_verbatim(text):
    for found in (*quantities(text), *periods(text)):
        assert text.startswith(found.text, found.start)
