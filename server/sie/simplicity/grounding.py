"""Whether a model's words keep to their sources."""

import re

from sie.simplicity.quotations import QUOTATION
from sie.simplicity.wording import load
from sie.text.quantities import Measure, quantities
from sie.text.terms import STOP_WORDS, words

_RULES = load("grounding")
_MIN_QUOTED_WORDS = 2
_NUMBER_WORDS: dict[str, str] = _RULES["number_words"]
_CALENDAR = frozenset(_RULES["calendar"].split())
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_CAPITALISED = re.compile(r"(?<![\w'’])\w*[A-ZÀ-ÖØ-Þ]\w*")
_ADDRESS = re.compile(r"\S*(?:://|@|\w\.[a-z]{2,})\S*")


def holds(source: str, quote: str) -> bool:
    """Word for word, whatever the letter case and punctuation."""
    said = words(quote)
    return bool(said) and f" {' '.join(said)} " in f" {' '.join(words(source))} "


def is_quotation(quote: str, source: str) -> bool:
    is_whole = words(quote) == words(source)
    return (is_whole or len(words(quote)) >= _MIN_QUOTED_WORDS) and holds(source, quote)


def invention(text: str, source: str) -> str | None:
    """The kind of thing that the text names and its source does not."""
    known = {word.removesuffix("'s") for word in words(source)}
    if not (_numbers(text) <= _numbers(source) and _amounts(text) <= _amounts(source)):
        return "a number"
    if not _CALENDAR.intersection(words(text)) <= known:
        return "a date"
    if any(it.rstrip("?.,)”") not in source for it in _ADDRESS.findall(text)):
        return "an address"
    if not all(holds(source, quoted) for quoted in QUOTATION.findall(text)):
        return "a quotation"
    if not all({name, f"{name}s", name.removesuffix("s")} & known for name in _names(text)):
        return "a name"
    return None


def _numbers(text: str) -> set[str]:
    spelled = {_NUMBER_WORDS[word] for word in words(text) if word in _NUMBER_WORDS}
    return spelled | {digits.replace(",", "") for digits in _DIGITS.findall(text)}


def _amounts(text: str) -> set[tuple[float, str]]:
    """With their units, since 9 days are not 9 weeks, nor is $9k $9m."""
    return {
        (it.value, it.unit.partition("/")[0])
        for it in quantities(text)
        if it.measure is not Measure.COUNT
    }


def _names(text: str) -> set[str]:
    """A sentence's first word has its capital anyway, so it counts only as a possessive."""
    found = (
        it[0].lower()
        for it in _CAPITALISED.finditer(text)
        if it.start() or not it[0].istitle() or text[it.end() :].startswith(("'s", "’s"))
    )
    return {part for name in found for part in words(name)} - STOP_WORDS
