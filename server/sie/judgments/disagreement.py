"""Where answers to one question give different numbers, or make different choices."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from sie.judgments.model import Judgment
from sie.questions.model import Category, Draft, Question
from sie.simplicity.strategy import Strategy, investigation_strategy
from sie.text.quantities import Measure, quantities
from sie.text.terms import terms, words

KIND = "disagreement"

_DAYS = {
    "minute": 1 / 1440,
    "hour": 1 / 24,
    "day": 1,
    "week": 7,
    "month": 30,
    "quarter": 91,
    "year": 365,
}
_BARE_NUMBER = re.compile(
    r"(?<![\w.,/:-])(?!(?:19|20)\d\d\b)\d{1,3}(?:,?\d{3}){0,4}(?:\.\d+)?(?![\w/:-])"
)
# Figures this close are one figure, rounded differently.
_TOLERANCE = 0.1


class Difference(StrEnum):
    NUMBERS = "numbers"
    CHOICES = "choices"


_FOLLOW_UPS = {
    Difference.NUMBERS: "Which of the differing figures for “{subject}” rests on a measurement?",
    Difference.CHOICES: "What fact would settle the disagreement over “{subject}”?",
}


@dataclass(frozen=True, slots=True)
class Disagreement:
    question: Question
    difference: Difference
    judgments: tuple[Judgment, ...]

    @property
    def unknown(self) -> str:
        return f"{KIND}:{self.question.unknown}"

    def follow_up(self) -> Draft:
        """It repeats nobody's answer, and cites what its question cites."""
        parent, pattern = self.question, _FOLLOW_UPS[self.difference]
        subject = parent.ask.replace("?", "").replace("“", "‘").replace("”", "’")
        return Draft(
            unknown=self.unknown,
            prerequisites=(parent.unknown,),
            category=Category.ASSUMPTIONS,
            premise=parent.premise,
            ask=pattern.format(subject=subject),
            context_snippets=parent.context_snippets,
            generated_by=parent.generated_by,
            kind=KIND,
            pattern=pattern,
            required=False,
        )


def find(
    question: Question, options: Sequence[str], judgments: Sequence[Judgment]
) -> Disagreement | None:
    """Only a plain difference counts: an answer that cannot be read either way is left out."""
    answers = [judgment for judgment in judgments if not judgment.needs_more_data]
    if len(answers) < 2 or question.kind == KIND:
        return None
    sides = _sides(question.ask, options)
    for read in (_yes_or_no, lambda text: _side_taken(text, sides)):
        if taken := _differing(answers, read):
            return Disagreement(question, Difference.CHOICES, taken)
    if differing := _differing_figures(answers, investigation_strategy(question.ask)):
        return Disagreement(question, Difference.NUMBERS, differing)
    return None


def _differing(
    answers: Sequence[Judgment], read: Callable[[str], Hashable | None]
) -> tuple[Judgment, ...]:
    taken = {it: side for it in answers if (side := read(it.response_text)) is not None}
    return tuple(taken) if len(set(taken.values())) > 1 else ()


def _yes_or_no(text: str) -> str | None:
    said = re.match(r"(yes|no)\b(?!\s+\w)", text, re.IGNORECASE)
    return said[1].lower() if said else None


def _sides(ask: str, options: Sequence[str]) -> list[set[str]]:
    """The words that belong to one alternative alone."""
    offered = ask.partition(":")[2].rsplit(" or ", 1)
    named = [set(terms(side)) for side in (offered if len(offered) == 2 else options)]
    return [side - set().union(*(it for it in named if it is not side)) for side in named]


def _side_taken(text: str, sides: Sequence[set[str]]) -> int | None:
    said = set(terms(re.split(r"[.;,:]\s|\b(?:because|since|but|not|over)\b", text)[0]))
    matched = [position for position, side in enumerate(sides) if side & said]
    return matched[0] if len(matched) == 1 else None


def _differing_figures(answers: Sequence[Judgment], strategy: Strategy) -> tuple[Judgment, ...]:
    figures = {it: figure for it in answers if (figure := _figure(it.response_text, strategy))}
    units = {unit for unit, _ in figures.values()} - {""}
    for unit in sorted(units) or [""]:
        # A bare number is taken to be in the unit that the others use, if they all use one.
        alike = {
            it: f[1]
            for it, f in figures.items()
            if f[0] == unit or (not f[0] and len(units) == 1 and unit != "days")
        }
        if alike and max(alike.values()) > min(alike.values()) * (1 + _TOLERANCE):
            return tuple(alike)
    return ()


def _figure(text: str, strategy: Strategy) -> tuple[str, float] | None:
    found = quantities(text)
    if len(found) == 1 and found[0].measure is Measure.DURATION and found[0].unit in _DAYS:
        return "days", found[0].value * _DAYS[found[0].unit]
    if len(found) == 1:
        return found[0].unit, found[0].value
    bare = _BARE_NUMBER.findall(text)
    if not found and len(bare) == 1 and (strategy is Strategy.NUMBER or len(words(text)) < 3):
        return "", float(bare[0].replace(",", ""))
    return None
