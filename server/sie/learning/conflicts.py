"""Whether a document's sentence cuts against what someone said. In doubt, it does not."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain

from sie.learning import endings
from sie.learning.claims import BOUNDS, CUES, EMPTY, LEAST_OVERLAP, MIN_OWN_TERMS, YEAR, Claim, has
from sie.llm.embeddings import Embedder
from sie.text.quantities import Measure, Quantity, periods, quantities
from sie.text.terms import stem, term_set

_CLAUSE_BREAK = re.compile(r"; |, but ")

_TOLERANCE = 0.1
# Figures further apart than this are of different things, such as a part and its whole.
_MAX_RATIO = 5
_PLAIN_ENDING = 2.0
_TERSE_TERMS = 6
_TERMS_TO_END = 3
_LEAST_LIKENESS = 0.25


class Clash(StrEnum):
    FIGURE = "figure"
    DATE = "date"
    RULE = "rule"
    REVERSAL = "reversal"


# The least sum of cosine and overlap. Having a figure of one unit is itself a sign of one subject.
_SAME_SUBJECT = {Clash.FIGURE: 1.1, Clash.DATE: 1.1, Clash.RULE: 0.95, Clash.REVERSAL: 1.1}


@dataclass(frozen=True, slots=True)
class Conflict:
    clash: Clash
    strength: float
    ours: str = ""
    theirs: str = ""


def may_be_in(
    claim: Claim, said: Set[str], rarity: Mapping[str, float], wanted: Sequence[Clash]
) -> bool:
    """A quick test of a passage's terms, before any of its sentences is read."""
    return _may_end(claim, said, wanted) or claim.overlap(said, rarity) >= LEAST_OVERLAP


def _may_end(claim: Claim, said: Set[str], wanted: Sequence[Clash]) -> bool:
    return Clash.REVERSAL in wanted and not claim.relied_on.isdisjoint(said)


def between(
    claim: Claim,
    sentence: str,
    rarity: Mapping[str, float],
    embedder: Embedder,
    wanted: Sequence[Clash],
    heading: str = "",
) -> Conflict | None:
    """`heading` says what a figure is of, where a list item or table row does not."""
    if "?" in sentence:
        return None
    said = term_set(sentence)
    if _may_end(claim, said, wanted):
        overlap = claim.overlap(said, rarity)
        ended = endings.ended(_news(claim, sentence))
        if any(claim.rests_on(it, rarity, overlap) for it in ended):
            return Conflict(Clash.REVERSAL, _PLAIN_ENDING)
    if claim.overlap(said | term_set(heading), rarity) < LEAST_OVERLAP:
        return None
    for clash, ours, theirs in chain(
        _rules(claim, sentence), _clashes(claim, _news(claim, sentence))
    ):
        is_terse_figure = clash is Clash.FIGURE and len(said) <= _TERSE_TERMS
        meant = f"{heading} {sentence}".strip() if is_terse_figure else sentence
        overlap = claim.overlap(term_set(meant), rarity)
        if clash in wanted and overlap >= LEAST_OVERLAP:
            likeness = claim.likeness(meant, embedder)
            if likeness >= _LEAST_LIKENESS and likeness + overlap >= _SAME_SUBJECT[clash]:
                return Conflict(clash, likeness + overlap, ours, theirs)
    return None


def may_cut_against(claim: Claim, sentence: str) -> bool:
    """It does not ask, only guess, speak of another year, or bear the claim's figures out."""
    news = "" if "?" in sentence else _news(claim, sentence)
    figures = _like_figures(claim, news)
    return bool(news) and not (figures and all(_agrees(claim, *pair) for pair in figures))


def tells_of_change(claim: Claim, sentence: str) -> bool:
    """Of any change, or of a figure like the claim's and other than it."""
    news = _news(claim, sentence)
    return (
        any(has(cue, news) for cue in ("change", "ending", "delay", "rise", "fall"))
        or bool(endings.ended(news))
        or any(not _agrees(claim, *pair) for pair in _like_figures(claim, news))
    )


def _rules(claim: Claim, sentence: str) -> Iterator[tuple[Clash, str, str]]:
    """A rule holds whenever it was made, and however conditional it is."""
    answer = claim.answer
    if has("prohibition", sentence) and not (has("denial", answer) or has("compliance", answer)):
        yield Clash.RULE, "", ""


def _clashes(claim: Claim, sentence: str) -> Iterator[tuple[Clash, str, str]]:
    pairs = [it for it in _like_figures(claim, sentence) if not _is_one_column(it[1], sentence)]
    differing = [(a, b) for a, b in pairs if not _agrees(claim, a, b)]
    # A sentence that also has the person's own figure bears it out, or tells of its change.
    is_moved = has("rise", sentence) or has("fall", sentence)
    if differing and (differing == pairs or (is_moved and differing[-1] == pairs[-1])):
        yield Clash.FIGURE, differing[-1][0].text, differing[-1][1].text
    elif dates := _differing_dates(claim.answer, sentence):
        yield Clash.DATE, *dates
    elif _is_reversed(claim, sentence):
        yield Clash.REVERSAL, "", ""


def _news(claim: Claim, sentence: str) -> str:
    """Without the clauses that guess. A sentence about another year has none."""
    certain = "; ".join(it for it in _CLAUSE_BREAK.split(sentence) if not has("unsure", it))
    return "" if _is_of_another_year(claim, certain) else certain


def _is_of_another_year(claim: Claim, sentence: str) -> bool:
    years = [int(year) for year in YEAR.findall(CUES["origin"].sub("", sentence))]
    return bool(years) and (max(years) < claim.year - 1 or min(years) > (claim.last_year or 9999))


def _like_figures(claim: Claim, sentence: str) -> list[tuple[Quantity, Quantity]]:
    return [
        (ours, theirs)
        for ours in claim.figures
        for theirs in quantities(sentence)
        if _are_alike(claim, ours, theirs)
        if has("growth", claim.exchange) or not _is_growth(theirs, sentence)
    ]


def _is_one_column(figure: Quantity, sentence: str) -> bool:
    """Of several like it in a table row, where only the header says which is meant."""
    others = (it for it in quantities(sentence) if it.measure is figure.measure)
    return " | " in sentence and any(it.value != figure.value for it in others)


def _is_growth(figure: Quantity, sentence: str) -> bool:
    before, after = sentence[: figure.start], sentence[figure.start + len(figure.text) :]
    is_share = figure.measure is Measure.SHARE
    return is_share and (has("growth_before", before) or has("growth_after", after))


def _are_alike(claim: Claim, ours: Quantity, theirs: Quantity) -> bool:
    is_one_unit = ours.is_like(theirs)
    if ours.measure is Measure.MONEY:
        is_one_unit |= theirs.unit == ours.unit.partition("/")[0]
    elif ours.measure is Measure.COUNT:
        # "8 patch releases" are not the "4 releases" that someone spoke of.
        is_one_unit &= term_set(theirs.text) <= term_set(claim.exchange) | EMPTY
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
    if has("lasting", answer) and not has("lasting", sentence):
        return None
    # What is ready before its deadline keeps to it.
    is_early = has("deadline", answer) and theirs[0].last_day < ours[0].last_day
    return None if is_early else (ours[0].text, theirs[0].text)


def _is_reversed(claim: Claim, sentence: str) -> bool:
    """Each kind of claim is undone by its own kind of news, unless the person foresaw that news."""
    if bounds := {claim.bound_on(it) for it in claim.figures if it.measure is not Measure.DURATION}:
        # "Increased" is said of many things. With a percentage, it is said of a figure.
        is_measured = any(it.measure is Measure.SHARE for it in quantities(sentence))
        news = [cue for it, cue in BOUNDS.items() if is_measured and bounds & {it, None}]
        news += ["ending"] * (len(claim.terms) >= _TERMS_TO_END and has("steady", claim.answer))
    elif claim.is_deadline:
        news = ["delay"]
    elif len(claim.terms & term_set(sentence)) < MIN_OWN_TERMS:
        news = []
    else:
        news = ["ending", *(("rise", "fall") if has("level", claim.answer) else ())]
    told = (it[0] for cue in news for it in CUES[cue].finditer(sentence) if not _is_denied(it))
    foreseen = frozenset() if has("denial", claim.answer) else term_set(claim.answer)
    return any(stem(words.lower().split()[0]) not in foreseen for words in told)


def _is_denied(news: re.Match[str]) -> bool:
    return has("denial", " ".join(news.string[: news.start()].split()[-2:]))
