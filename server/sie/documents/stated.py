"""The title and date that a file states, where they can be trusted.

Office and PDF properties cannot: they are inherited from templates, and stamped on export.
"""

import datetime
import re
from itertools import islice

import yaml  # type: ignore[import-untyped]

from sie.documents.decoding import storable
from sie.errors import BadInputError
from sie.text.dates import parse_date

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.{0,10000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_OPENING_HEADING = re.compile(r"\s*(?:# +(.+?)(?: +#+)? *(?:\n|\Z)|(\S.*)\n=+ *(?:\n|\Z))")
_ISO_DATE = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")
_DATE_LABEL = "(?:meeting |report |issue )?date|date of (?:meeting|report|issue)|dated|issued"
_DATELINE = re.compile(
    rf"(?:[|-]? ?(?:{_DATE_LABEL})(?! of)[ :|]+)?(\w+[-/., ][^|]{{4,40}}?)[ |]*", re.IGNORECASE
)
_EMPHASIS = str.maketrans("\t\xa0", "  ", "*_#")
_OPENING_LINES, _OPENING_CHARS = 12, 2_000
_LONGEST_TITLE = 300


def front_matter(text: str) -> tuple[str | None, datetime.date | None]:
    match = _FRONT_MATTER.match(text)
    try:
        # BaseLoader builds only strings, lists and dicts, so "title: No" stays a word.
        fields = yaml.load(match[1], Loader=yaml.BaseLoader) if match else None
    except (yaml.YAMLError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        return None, None
    strings = {key.lower(): value for key, value in fields.items() if isinstance(value, str)}
    return as_title(strings.get("title")), _date(strings.get("date", ""))


def opening_heading(text: str) -> str | None:
    skipped = _FRONT_MATTER.match(text)
    match = _OPENING_HEADING.match(text, skipped.end() if skipped else 0)
    return as_title(match[1] or match[2]) if match else None


def only_top_heading(pages: list[str]) -> str | None:
    """A PDF may draw a sidebar before its title, so any place on the first page will do."""
    headings = re.findall(r"^# (.+)", "\n".join(pages), re.MULTILINE)
    return as_title(headings[0]) if len(headings) == 1 and f"# {headings[0]}" in pages[0] else None


def date_in_name(name: str) -> datetime.date | None:
    found = set(_ISO_DATE.findall(name))
    return _date(found.pop()) if len(found) == 1 else None


def dateline(text: str) -> datetime.date | None:
    """As a memo or a letter opens with. A day still to come is that of an event or a deadline."""
    lines = filter(None, map(str.strip, text[:_OPENING_CHARS].translate(_EMPHASIS).splitlines()))
    stated = filter(None, map(_DATELINE.fullmatch, islice(lines, _OPENING_LINES)))
    found = {_date(it[1]) for it in stated} - {None}
    day = found.pop() if len(found) == 1 else None
    return day if day and day <= datetime.datetime.now(datetime.UTC).date() else None


def as_title(text: str | None) -> str | None:
    title = " ".join(storable(text or "").split())
    return title if 0 < len(title) <= _LONGEST_TITLE else None


def _date(text: str) -> datetime.date | None:
    try:
        return parse_date(text)
    except BadInputError:
        return None
