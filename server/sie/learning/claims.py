"""What someone said, read for its subject, its figures and what it relies on."""

import math
import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from sie.evidence.cues import compile_cue
from sie.llm.embeddings import Embedder
from sie.text import wording
from sie.text.quantities import Quantity, quantities
from sie.text.terms import term_set

_RULES = wording.read("sie.learning", "conflicts.toml")
CUES = {name: compile_cue(pattern) for name, pattern in _RULES["cues"].items()}
EMPTY = term_set(_RULES["empty_words"])
_ASKED_UNIT = re.compile(r"\bhow many (?:\w+ )??([a-z]+s|people|staff)\b", re.IGNORECASE)
_BARE_NUMBER = re.compile(
    r"(?<![\w$€£.,])(?!(?:19|20)\d\d\b)\d[\d,]*\b(?![.,]\d|%)|^[A-Z][a-z]+(?=\W*$| (?:a|per) )"
)
_ASSENT = re.compile(r"^(?:yes|no|none|not really)[,.] ", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[.,;] ")
_RATE = re.compile(r" (?:a|per) \w+")
_FRACTION = re.compile(rf"\b({'|'.join(_RULES['fractions'])}) of\b", re.IGNORECASE)
YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_THIS_AND_NEXT = ("this year", "next year")
_BOUND_REACH = 30
# Inverse document frequencies: in about one passage of 20, and of 250.
_RARE, _VERY_RARE = 3.0, 5.5
MIN_OWN_TERMS = 2
LEAST_OVERLAP = 0.3
BOUNDS = {"at_most": "rise", "at_least": "fall"}


def has(cue: str, text: str) -> bool:
    return CUES[cue].search(text) is not None


def weight(terms: Set[str], rarity: Mapping[str, float]) -> float:
    return math.fsum(rarity.get(term, 0) for term in terms)


def share(terms: Set[str], said: Set[str], rarity: Mapping[str, float]) -> float:
    """How much of these terms is said, by their rarity."""
    return weight(terms & said, rarity) / (weight(terms, rarity) or 1)


def _overlap(terms: Set[str], said: Set[str], rarity: Mapping[str, float]) -> float:
    return share(terms, said, rarity) if len(terms & said) >= min(2, len(terms) - 1) else 0


@dataclass(frozen=True)
class Claim:
    ask: str
    answer: str
    year: int
    title: str = ""
    """The decision's, which often names what the answer takes as read."""

    @property
    def exchange(self) -> str:
        return f"{self.ask} {self.answer}"

    @cached_property
    def text(self) -> str:
        """A terse answer, such as "12 weeks", or a date, takes its subject from the question."""
        if has("deadline", self.ask) and not self.names - term_set(self.answer.split()[0]) - EMPTY:
            return self.ask
        is_terse = len(term_set(self.answer) - EMPTY) < MIN_OWN_TERMS
        return self.exchange if is_terse else self.answer

    @cached_property
    def statement(self) -> str:
        """What would be contradicted. A "Yes" or "No" before it only misleads."""
        return _ASSENT.sub("", self.answer) if self.text == self.answer else self.exchange

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(term for term in term_set(self.text) - EMPTY if not term[0].isdigit())

    @cached_property
    def wider_terms(self) -> frozenset[str]:
        return self.terms | (term_set(f"{self.title} {self.ask}") - EMPTY)

    @cached_property
    def figures(self) -> list[Quantity]:
        """A bare number is of what the question counts."""
        unit, number = _ASKED_UNIT.search(self.ask), _BARE_NUMBER.search(self.answer)
        stated = quantities(self.answer) + [
            replace(part, text=it[1], start=it.start())
            for it in _FRACTION.finditer(self.answer)
            for part in quantities(_RULES["fractions"][it[1].lower()])
        ]
        if unit and number and all(it.start != number.start() for it in stated):
            rate = _RATE.match(self.answer, number.end())
            counted = quantities(f"{number[0]} {unit[1].lower()}{rate[0] if rate else ''}")
            return [replace(it, start=number.start()) for it in counted]
        return stated

    @cached_property
    def last_year(self) -> int | None:
        """Where the claim is only about a year or two, later news does not touch it."""
        said = self.exchange
        years = [int(year) for year in YEAR.findall(said) if int(year) >= self.year]
        years += [
            self.year + ahead for ahead, it in enumerate(_THIS_AND_NEXT) if it in said.lower()
        ]
        return None if has("deadline", self.answer) else max(years, default=None)

    def is_touched_by(self, day: date | None, text: str) -> bool:
        """What is written after that year must name it, as its annual review does."""
        return (
            not (day and self.last_year)
            or day.year <= self.last_year
            or str(self.last_year) in text
        )

    def overlap(self, said: Set[str], rarity: Mapping[str, float]) -> float:
        """A term that no document has is the person's own wording, and does not count."""
        return max(_overlap(part, said, rarity) for part in self._parts)

    def likeness(self, sentence: str, embedder: Embedder) -> float:
        return float((embedder.many([self.text, self.exchange]) @ embedder.one(sentence)).max())

    @cached_property
    def _parts(self) -> list[frozenset[str]]:
        """A long answer says several things, and news need bear on only one."""
        clauses = (term_set(it) & self.terms for it in _CLAUSE_END.split(self.answer))
        return [self.terms, *(it for it in clauses if len(it) >= MIN_OWN_TERMS)]

    @cached_property
    def relied_on(self) -> frozenset[str]:
        """The terms of what must go on. A deadline, or a plan to end something, has none."""
        is_planned = not has("denial", self.answer) or has("to_end", self.ask)
        ends_something = is_planned and has("to_end", self.exchange)
        return frozenset() if self.is_deadline or ends_something else self.terms

    @cached_property
    def is_deadline(self) -> bool:
        return has("deadline", self.ask) or has("deadline", self.answer)

    @cached_property
    def names(self) -> frozenset[str]:
        return term_set(" ".join(it for it in self.answer.split() if not it.islower()))

    def rests_on(self, thing: Sequence[str], rarity: Mapping[str, float], overlap: float) -> bool:
        """The last word says what a thing is, unless a full name follows it."""
        is_full_name = len(thing) > 1 and thing[-1].istitle() and thing[-2].istitle()
        heads = term_set(" ".join(thing[-3:] if is_full_name else thing[-1:]))
        shared = term_set(" ".join(thing)) & self.relied_on
        is_plain = len(shared) > 1 or not shared.isdisjoint(self.names) or overlap >= LEAST_OVERLAP
        # What bears a rare name is likely to be part of it.
        is_part = any(rarity.get(term, 0) >= _VERY_RARE for term in shared & self.names)
        is_named = is_part or not heads.isdisjoint(shared)
        return is_named and weight(shared, rarity) >= (_RARE if is_plain else _VERY_RARE)

    def bound_on(self, figure: Quantity) -> str | None:
        lead = self.answer[max(0, figure.start - _BOUND_REACH) : figure.start]
        found = [
            (it.end(), -it.start(), name) for name in BOUNDS for it in CUES[name].finditer(lead)
        ]
        rest = self.answer[figure.start :][:_BOUND_REACH]
        trailing = (name for name in BOUNDS if has(f"{name}_after", rest))
        return max(found)[2] if found else next(trailing, None)
