"""Amounts and dates in running text, kept as they were written."""

import calendar
import re
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from sie.text.terms import STOP_WORDS, stem

_SPELLED = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_SCALES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6, "bn": 1e9, "billion": 1e9}
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905

_DAYS = {
    "minute": 1 / 1440,
    "hour": 1 / 24,
    "day": 1,
    "week": 7,
    "month": 30,
    "quarter": 91,
    "year": 365,
}
_USUAL_UNITS = {
    "mo": "month",
    "hr": "hour",
    "yr": "year",
    "annum": "year",
    "annual": "year",
    "dai": "day",
    "usd": "$",
    "dollars": "$",
    "eur": "€",
    "euros": "€",
    "gbp": "£",
}
_NOT_COUNTED = STOP_WORDS | {"minutes", "hours", "days", "weeks", "months", "quarters", "years"}

_DIGITS = r"\d{1,3}(?:,\d{3}){1,4}(?:\.\d+)?|\d{1,12}(?:\.\d{1,4})?"
_TIME_UNIT = r"(?:minute|hour|day|week|month|quarter|year)"
_QUANTITY = re.compile(
    rf"""
    (?<![\w.,/#:-])(?P<currency>-?[$€£]\s?)?
    (?P<number>{_DIGITS}|\b(?:{"|".join(_SPELLED)})\b)(?![.,:/]\d)
    (?:\s?[-–]\s?[$€£]?(?:{_DIGITS}))?
    (?:\s?(?P<scale>k|m|bn|thousand|million|billion)\b)?\+?
    (?: \s?(?P<share>%|percent\b|per\ cent\b)
      | \s(?P<coins>usd|eur|gbp|dollars|euros|pounds)\b
      | [ -](?:(?:full|more|working|business)\ )?(?P<time>{_TIME_UNIT})s?\b(?!\ ago)
      | (?(currency)\b|\ (?P<kind>[a-z][a-z-]+\ )??
          (?P<things>[a-z]{{2,}}[^\Wsui]s|gpus|people|staff)\b(?!\ ago))
    )
    (?: (?:\s?/\s?|\ (?:per|an?|each)\ )(?P<per>{_TIME_UNIT}|person|unit|mo|yr|hr|annum)\b
      | \ (?P<how_often>{_TIME_UNIT}|annual|dai)ly\b(?(time)(?!))(?(share)(?!))
    )?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_MONTH = (
    r"(?P<month>Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)"
)
_DATE = re.compile(
    rf"""\b(?: (?:\d\d?(?:st|nd|rd|th)?\ )?{_MONTH}\.?(?:\ \d\d?(?:st|nd|rd|th)?)?,?\ (?:of\ )?
             | Q(?P<quarter>[1-4])\ | (?:the\ )?(?:end|start|middle)\ of\s
             | (?<=\ in\ ) | (?<=\ until\ ) )
        (?P<year>(?:19|20)\d\d)\b(?!-\d)
        | \b(?P<iso_year>20\d\d)-(?P<iso_month>0[1-9]|1[0-2])-\d\d\b""",
    re.VERBOSE,
)


class Measure(StrEnum):
    MONEY = "money"
    SHARE = "share"
    DURATION = "duration"
    COUNT = "count"


@dataclass(frozen=True, slots=True)
class Quantity:
    text: str
    value: float
    measure: Measure
    unit: str
    """Equal for two quantities only if their values can be compared."""
    start: int

    @property
    def magnitude(self) -> float:
        """A duration's is in days, whatever its unit."""
        return self.value * _DAYS.get(self.unit, 1)

    @property
    def scale(self) -> str:
        return "days" if self.unit in _DAYS else self.unit

    def is_like(self, other: "Quantity") -> bool:
        return self.scale == other.scale


@dataclass(frozen=True, slots=True)
class Period:
    text: str
    last_day: date
    start: int


def quantities(text: str) -> list[Quantity]:
    return [quantity for match in _QUANTITY.finditer(text) if (quantity := _quantity(match))]


def periods(text: str) -> list[Period]:
    found = []
    for match in _DATE.finditer(text):
        year = int(match["year"] or match["iso_year"])
        month = int(match["iso_month"] or 3 * int(match["quarter"] or 4))
        if match["month"]:
            month = _MONTHS.index(match["month"][:3].lower()) + 1
        last_day = date(year, month, calendar.monthrange(year, month)[1])
        found.append(Period(match[0], last_day, match.start()))
    return found


def spoken_date(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def _usual(unit: str) -> str:
    return _USUAL_UNITS.get(unit.lower(), unit)


def _quantity(match: re.Match[str]) -> Quantity | None:
    number = match["number"].casefold()
    if number in _SPELLED:
        value = float(_SPELLED.index(number) + 1)
    elif number[0].isdigit():
        value = float(number.replace(",", ""))
    else:
        return None
    if match["currency"] or match["coins"]:
        measure, unit = Measure.MONEY, _usual((match["currency"] or match["coins"]).strip("- "))
    elif match["share"]:
        measure, unit = Measure.SHARE, "%"
    elif match["time"]:
        measure, unit = Measure.DURATION, match["time"]
    else:
        named = {(match["kind"] or "").strip().lower(), match["things"].lower()}
        if (
            named & _NOT_COUNTED
            or value < 2
            or "." in number
            or re.fullmatch(r"(19|20)\d\d", number)
        ):
            return None
        measure, unit = Measure.COUNT, stem(match["things"].lower())
    if per := match["per"] or match["how_often"]:
        unit += f"/{_usual(per)}"
    value *= _SCALES.get((match["scale"] or "").lower(), 1)
    return Quantity(match[0], value, measure, unit.lower(), match.start())
