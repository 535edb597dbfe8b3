"""Where answers to one question give different numbers, or make different choices."""

import math
import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from sie.judgments.model import Judgment
from sie.questions.model import Category, Draft, Question
from sie.simplicity.strategy import Strategy, investigation_strategy
from sie.text.quantities import quantities
from sie.text.terms import terms, words

KIND = "disagreement"

_BARE_NUMBER = re.compile(
    r"(?<![\w.,/:-])(?!(?:19|20)\d\d\b)\d{1,3}(?:,?\d{3}){0,4}(?:\.\d+)?(?![\w/:-])"
)
# Figures this close are one figure, rounded differently.
_TOLERANCE = 0.1
_CLAUSE_END = re.compile(r"[.;,:]\s|\b(?:because|since|but|not|over|than)\b", re.IGNORECASE)
# Each new answer is compared with all the earlier ones.
_read_once = lru_cache(maxsize=1024)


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
        return unknown_of(self.question)


def unknown_of(question: Question) -> str:
    """What the follow-up on a disagreement over this question asks after."""
    return f"{KIND}:{question.unknown}"


def follow_up(parent: Question, difference: Difference) -> Draft:
    """It repeats nobody's answer, and cites what its question cites."""
    pattern = _FOLLOW_UPS[difference]
    subject = parent.ask.replace("?", "").replace("“", "‘").replace("”", "’")
    return Draft(
        unknown=unknown_of(parent),
        prerequisites=(parent.unknown,),
        category=Category.ASSUMPTIONS,
        premise=parent.premise,
        ask=pattern.format(subject=subject),
        context_snippets=parent.context_snippets,
        document_ids=parent.document_ids,
        generated_by=parent.generated_by,
        kind=KIND,
        pattern=pattern,
        required=False,
    )


def find(
    question: Question, options: Sequence[str], judgments: Sequence[Judgment]
) -> Disagreement | None:
    answers = [judgment for judgment in judgments if not judgment.needs_more_data]
    if (found := among(question, options, [it.response_text for it in answers])) is None:
        return None
    difference, texts = found
    return Disagreement(
        question, difference, tuple(it for it in answers if it.response_text in texts)
    )


def among(
    question: Question, options: Sequence[str], texts: Sequence[str]
) -> tuple[Difference, set[str]] | None:
    """Only a plain difference counts: an answer that cannot be read either way is left out."""
    if len(set(texts)) < 2 or question.kind == KIND:
        return None
    sides = _sides(question.ask, options)
    for read in (_yes_or_no, lambda text: _side_taken(text, sides)):
        if taken := _differing(texts, read):
            return Difference.CHOICES, taken
    if differing := _differing_figures(texts, investigation_strategy(question.ask)):
        return Difference.NUMBERS, differing
    return None


def _differing(texts: Sequence[str], read: Callable[[str], Hashable | None]) -> set[str]:
    taken = {it: side for it in texts if (side := read(it)) is not None}
    return set(taken) if len(set(taken.values())) > 1 else set()


def _yes_or_no(text: str) -> str | None:
    # "No idea" and "no-one" are not a no.
    said = re.match(r"yes\b|no\b(?![\s-]\w)", text, re.IGNORECASE)
    return said[0].lower() if said else None


def _sides(ask: str, options: Sequence[str]) -> list[set[str]]:
    """The words that belong to one alternative alone."""
    offered = ask.partition(":")[2].rsplit(" or ", 1)
    named = [set(terms(side)) for side in (offered if len(offered) == 2 else options)]
    return [side - set().union(*(it for it in named if it is not side)) for side in named]


def _side_taken(text: str, sides: Sequence[set[str]]) -> int | None:
    said = _first_clause(text)
    matched = [position for position, side in enumerate(sides) if side & said]
    return matched[0] if len(matched) == 1 else None


@_read_once
def _first_clause(text: str) -> frozenset[str]:
    return frozenset(terms(_CLAUSE_END.split(text, maxsplit=1)[0]))


def _differing_figures(texts: Sequence[str], strategy: Strategy) -> set[str]:
    figures = {it: figure for it in texts if (figure := _figure(it, strategy))}
    units = {unit for unit, _ in figures.values()} - {""}
    for unit in sorted(units) or [""]:
        # A bare number is taken to be in the unit that the others use, if they all use one.
        alike = {
            it: f[1]
            for it, f in figures.items()
            if f[0] == unit or (not f[0] and len(units) == 1 and unit != "days")
        }
        if alike and not math.isclose(max(alike.values()), min(alike.values()), rel_tol=_TOLERANCE):
            return set(alike)
    return set()


@_read_once
def _figure(text: str, strategy: Strategy) -> tuple[str, float] | None:
    found = quantities(text)
    if len(found) == 1:
        return found[0].scale, found[0].magnitude
    bare = _BARE_NUMBER.findall(text)
    if not found and len(bare) == 1 and (strategy is Strategy.NUMBER or len(words(text)) < 3):
        return "", float(bare[0].replace(",", ""))
    return None
