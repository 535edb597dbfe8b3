"""Dates as people type them and spreadsheets save them."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

from sie.errors import BadInputError

Order = Literal["ymd", "dmy", "mdy"]

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_TIME = re.compile(
    r"(t|,? (at )?)\d{1,2}:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?( ?(z|utc|gmt))?( ?[+-]\d\d(:?\d\d)?)?$"
)
_ORDINAL = re.compile(r"(?<=\d)(st|nd|rd|th)\b( of\b)?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")
_THREE_PARTS = re.compile(r"[-/., ]+".join([r"([0-9]{1,4}|[a-z]{3,9})"] * 3) + r"\.?")
_YEARS = range(1800, 2200)


def parse_date(text: str, order: Order | None = None) -> datetime.date:
    """Read a date, ignoring any time of day. `order` settles one that can be read two ways."""
    readings = _readings(text)
    if order in readings:
        return readings[order]
    dates = sorted(set(readings.values()))
    if len(dates) == 1:
        return dates[0]
    shown = repr(text.strip()[:60])
    if dates:
        options = " or ".join(date.isoformat() for date in dates)
        raise BadInputError(f"The date {shown} is ambiguous. Write it year first: {options}.")
    raise BadInputError(f"{shown} is not a full, valid date. Write it like 2024-03-31.")


def shared_order(texts: Iterable[str]) -> Order | None:
    """The one order that fits a whole column: 25/03/2024 shows how to read 01/02/2024."""
    orders: set[Order] = {"ymd", "dmy", "mdy"}
    for text in texts:
        # A date that spells out its month or starts with its year says nothing about the rest.
        if re.match(r"\s*\d\d?[-/. ]+\d\d?[-/. ]", text) and (readings := _readings(text)):
            orders &= readings.keys()
    return orders.pop() if len(orders) == 1 else None


def _readings(text: str) -> dict[Order, datetime.date]:
    text = " ".join(unicodedata.normalize("NFKC", text).lower().split()).lstrip("'")
    text = re.sub("[\u2010-\u2015\u2212]", "-", text)
    text = _ORDINAL.sub("", _TIME.sub("", _WEEKDAY.sub("", text)))
    match = _COMPACT.fullmatch(text) or _THREE_PARTS.fullmatch(text)
    if not match:
        return {}
    first, second, _ = parts = match.groups()
    orders: tuple[Order, ...]
    if first.isalpha():
        orders = ("mdy",)
    elif len(first) == 4:
        orders = ("ymd",)
    elif second.isalpha():
        orders = ("dmy",)
    else:
        orders = ("ymd", "dmy", "mdy")
    dates = {order: _date(dict(zip(order, parts, strict=True))) for order in orders}
    return {order: date for order, date in dates.items() if date}


def _date(parts: dict[str, str]) -> datetime.date | None:
    year, month, day = parts["y"], parts["m"], parts["d"]
    named = (n for n, name in enumerate(_MONTHS, 1) if name.startswith(month))
    try:
        if len(year) == 2:
            year = ("19" if int(year) >= 69 else "20") + year  # The POSIX rule.
        date = datetime.date(int(year), next(named, 0) or int(month), int(day))
    except ValueError:
        return None
    return date if date.year in _YEARS else None
