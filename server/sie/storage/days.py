from datetime import date

from sie.errors import BadInputError

YEARS = range(1000, 3000)


def checked_day(name: str, day: date | None) -> date | None:
    """The calendar's ends are stored as infinities, and arithmetic near them overflows."""
    if day and day.year not in YEARS:
        raise BadInputError(f"{name} is {day}; use a year from {YEARS[0]} to {YEARS[-1]}.")
    return day
