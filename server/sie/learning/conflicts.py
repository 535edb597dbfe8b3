"""Whether a document's sentence cuts against what someone said. In doubt, it does not."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from functools import cached_property

from sie.evidence.cues import compile_cue
from sie.llm.embeddings import Embedder
from sie.text import wording
from sie.text.quantities import Measure, Quantity, periods, quantities
from sie.text.terms import stem, term_set

_RULES = wording.read("sie.learning", "conflicts.toml")
_CUES = {name: compile_cue(pattern) for name, pattern in _RULES["cues"].items()}
_EMPTY = term_set(_RULES["empty_words"])
_ASKED_UNIT = re.compile(r"\bhow many (?:\w+ )??([a-z]+s|people|staff)\b", re.IGNORECASE)
_BARE_NUMBER = re.compile(
    r"(?<![\w$€£.,])(?!(?:19|20)\d\d\b)\d[\d,]*\b(?![.,]\d|%)|^[A-Z][a-z]+(?=\W*$)"
)
_CLAUSE_BREAK = re.compile(r"; |, but ")
_FRACTION = re.compile(rf"\b({'|'.join(_RULES['fractions'])}) of\b", re.IGNORECASE)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_THIS_AND_NEXT = ("this year", "next year")

_TOLERANCE = 0.1
# Figures further apart than this are of different things, such as a part and its whole.
_MAX_RATIO = 5
_BOUND_REACH = 30
_MIN_OWN_TERMS, _TERMS_TO_END = 2, 3
LEAST_OVERLAP, _LEAST_LIKENESS = 0.3, 0.25


class Clash(StrEnum):
    FIGURE = "figure"
    DATE = "date"
    RULE = "rule"
    REVERSAL = "reversal"


# The least sum of cosine and overlap. Having a figure of one unit is itself a sign of one subject.
_SAME_SUBJECT = {Clash.FIGURE: 1.1, Clash.DATE: 1.1, Clash.RULE: 0.95, Clash.REVERSAL: 1.1}


@dataclass(frozen=True)
class Claim:
    ask: str
    answer: str
    year: int

    @cached_property
    def text(self) -> str:
        """A terse answer, such as "12 weeks", takes its subject from the question."""
        is_terse = len(term_set(self.answer) - _EMPTY) < _MIN_OWN_TERMS
        return f"{self.ask} {self.answer}" if is_terse else self.answer

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(term for term in term_set(self.text) - _EMPTY if not term[0].isdigit())

    @cached_property
    def figures(self) -> list[Quantity]:
        """A bare number is of what the question counts."""
        unit, number = _ASKED_UNIT.search(self.ask), _BARE_NUMBER.search(self.answer)
        stated = quantities(self.answer) + [
            replace(share, text=it[1], start=it.start())
            for it in _FRACTION.finditer(self.answer)
            for share in quantities(_RULES["fractions"][it[1].lower()])
        ]
        if unit and number and all(it.start != number.start() for it in stated):
            counted = quantities(f"{number[0]} {unit[1].lower()}")
            return [replace(it, start=number.start()) for it in counted]
        return stated

    @cached_property
    def last_year(self) -> int | None:
        """Where the claim is only about a year or two, later news does not touch it."""
        said = f"{self.ask} {self.answer}"
        years = [int(year) for year in _YEAR.findall(said) if int(year) >= self.year]
        years += [
            self.year + ahead for ahead, it in enumerate(_THIS_AND_NEXT) if it in said.lower()
        ]
        return None if _has("deadline", self.answer) else max(years, default=None)

    def is_touched_by(self, day: date | None, text: str) -> bool:
        """What is written after that year must name it, as its annual review does."""
        return (
            not (day and self.last_year)
            or day.year <= self.last_year
            or str(self.last_year) in text
        )

    def overlap(self, said: Set[str], rarity: Mapping[str, float]) -> float:
        """A term that no document has is the person's own wording, and does not count."""
        shared = self.terms & said
        if len(shared) < min(2, len(self.terms) - 1):
            return 0
        whole = math.fsum(rarity.get(term, 0) for term in self.terms)
        return math.fsum(rarity.get(term, 0) for term in shared) / (whole or 1)

    def bound_on(self, figure: Quantity) -> str | None:
        lead = self.answer[max(0, figure.start - _BOUND_REACH) : figure.start]
        found = [
            (it.end(), -it.start(), name) for name in _BOUNDS for it in _CUES[name].finditer(lead)
        ]
        return max(found)[2] if found else None


_BOUNDS = {"at_most": "rise", "at_least": "fall"}


@dataclass(frozen=True, slots=True)
class Conflict:
    clash: Clash
    strength: float
    ours: str = ""
    theirs: str = ""


def between(
    claim: Claim,
    sentence: str,
    rarity: Mapping[str, float],
    embedder: Embedder,
    wanted: Sequence[Clash],
) -> Conflict | None:
    overlap = claim.overlap(term_set(sentence), rarity)
    if overlap < LEAST_OVERLAP or "?" in sentence:
        return None
    for clash, ours, theirs in _clashes(claim, sentence):
        if clash in wanted:
            likeness = float(embedder.one(claim.text) @ embedder.one(sentence))
            if likeness >= _LEAST_LIKENESS and likeness + overlap >= _SAME_SUBJECT[clash]:
                return Conflict(clash, likeness + overlap, ours, theirs)
    return None


def _has(cue: str, text: str) -> bool:
    return _CUES[cue].search(text) is not None


def _clashes(claim: Claim, sentence: str) -> Iterator[tuple[Clash, str, str]]:
    answer = claim.answer
    if _has("prohibition", sentence) and not (_has("denial", answer) or _has("compliance", answer)):
        yield Clash.RULE, "", ""
    # Only the clause that guesses is set aside.
    sentence = "; ".join(it for it in _CLAUSE_BREAK.split(sentence) if not _has("unsure", it))
    if _is_of_another_year(claim, sentence):
        return
    pairs = [(a, b) for a in claim.figures for b in quantities(sentence) if _are_alike(claim, a, b)]
    differing = [(a, b) for a, b in pairs if not _agrees(claim, a, b)]
    # A sentence that also has the person's own figure bears it out, or tells of its change.
    is_moved = _has("rise", sentence) or _has("fall", sentence)
    if differing and (differing == pairs or (is_moved and differing[-1] == pairs[-1])):
        yield Clash.FIGURE, differing[-1][0].text, differing[-1][1].text
    elif dates := _differing_dates(answer, sentence):
        yield Clash.DATE, *dates
    elif _is_reversed(claim, sentence):
        yield Clash.REVERSAL, "", ""


def _is_of_another_year(claim: Claim, sentence: str) -> bool:
    years = [int(year) for year in _YEAR.findall(sentence)]
    return bool(years) and (max(years) < claim.year - 1 or min(years) > (claim.last_year or 9999))


def _are_alike(claim: Claim, ours: Quantity, theirs: Quantity) -> bool:
    is_one_unit = ours.is_like(theirs)
    if ours.measure is Measure.MONEY:
        is_one_unit |= theirs.unit == ours.unit.partition("/")[0]
    elif ours.measure is Measure.COUNT:
        # "8 patch releases" are not the "4 releases" that someone spoke of.
        is_one_unit &= term_set(theirs.text) <= term_set(f"{claim.ask} {claim.answer}") | _EMPTY
    low, high = sorted((ours.magnitude, theirs.magnitude))
    return is_one_unit and (ours.measure is Measure.SHARE or high <= _MAX_RATIO * low)


def _agrees(claim: Claim, ours: Quantity, theirs: Quantity) -> bool:
    match claim.bound_on(ours):
        case "at_most":
            return theirs.magnitude <= ours.magnitude
        case "at_least":
            return theirs.magnitude >= ours.magnitude
    return math.isclose(ours.magnitude, theirs.magnitude, rel_tol=_TOLERANCE)


def _differing_dates(answer: str, sentence: str) -> tuple[str, str] | None:
    ours, theirs = (
        [it for it in periods(text) if not it.text.isdigit()] for text in (answer, sentence)
    )
    if len(ours) != 1 or len(theirs) != 1 or ours[0].last_day == theirs[0].last_day:
        return None
    # What is ready before its deadline keeps to it.
    is_early = _has("deadline", answer) and theirs[0].last_day < ours[0].last_day
    return None if is_early else (ours[0].text, theirs[0].text)


def _is_reversed(claim: Claim, sentence: str) -> bool:
    """Each kind of claim is undone by its own kind of news, unless the person foresaw that news."""
    if bounds := {claim.bound_on(it) for it in claim.figures if it.measure is not Measure.DURATION}:
        # "Increased" is said of many things. With a percentage, it is said of a figure.
        is_measured = any(it.measure is Measure.SHARE for it in quantities(sentence))
        news = [cue for it, cue in _BOUNDS.items() if is_measured and bounds & {it, None}]
        news += ["ending"] * (len(claim.terms) >= _TERMS_TO_END and _has("steady", claim.answer))
    elif _has("deadline", claim.answer) or _has("deadline", claim.ask):
        news = ["delay"]
    elif len(claim.terms) < _MIN_OWN_TERMS:
        news = []
    else:
        news = ["ending", *(("rise", "fall") if _has("level", claim.answer) else ())]
    told = (it[0] for cue in news for it in _CUES[cue].finditer(sentence) if not _is_denied(it))
    foreseen = frozenset() if _has("denial", claim.answer) else term_set(claim.answer)
    return any(stem(words.lower().split()[0]) not in foreseen for words in told)


def _is_denied(news: re.Match[str]) -> bool:
    return _has("denial", " ".join(news.string[: news.start()].split()[-2:]))
