"""Findings that take two sentences: conflicts, recurrences and competing priorities."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import PurePosixPath

from sie.evidence.model import Kind, Source
from sie.questions.model import Fact
from sie.text.quantities import Measure, quantities
from sie.text.terms import terms

_SAME_SUBJECT = 0.72
_SAME_FAILURE = 0.62
_RETOLD = 0.92
_YEAR_OR_PERIOD = re.compile(r"\b(?:(?:19|20)\d\d|Q[1-4]|last|previous|was|were)\b", re.IGNORECASE)
# Figures further apart than this describe different things, or the same thing at different times.
_MAX_RATIO = 1.6
_MAX_DAYS_APART = 180


def paired(facts: Sequence[Fact]) -> Iterator[Fact]:
    for one, other in combinations(facts, 2):
        shared = one.kinds & other.kinds
        if not shared & {Kind.FIGURE, Kind.FAILURE, Kind.PRIORITY}:
            continue
        similarity = float(one.embedding @ other.embedding)
        if Kind.FIGURE in shared and similarity > _SAME_SUBJECT:
            yield from _conflict(one, other)
        if Kind.FAILURE in shared and _SAME_FAILURE < similarity < _RETOLD:
            yield from _recurrence(one, other)
        if "goal" in one.slots and "goal" in other.slots and similarity < 0.5:
            yield from _rivalry(one, other)


def _pair(one: Fact, other: Fact, kind: Kind, **slots: str) -> Fact:
    return replace(
        one,
        kinds=frozenset([kind]),
        slots={**one.slots, **slots},
        relevance=(one.relevance + other.relevance) / 2,
        partner=other,
    )


def _conflict(one: Fact, other: Fact) -> Iterator[Fact]:
    sources = one.hit.snippet.source, other.hit.snippet.source
    if _are_editions(*sources) or _days_apart(*sources) > _MAX_DAYS_APART:
        return
    if any(_YEAR_OR_PERIOD.search(fact.finding.quote) for fact in (one, other)):
        return
    ours, theirs = quantities(one.finding.quote), quantities(other.finding.quote)
    if {amount.value for amount in ours} & {amount.value for amount in theirs}:
        return
    comparable = [(a, b) for a in ours for b in theirs if a.unit == b.unit]
    if len(comparable) == 1:
        first, second = comparable[0]
        low, high = sorted((first.value, second.value))
        if high < low * _MAX_RATIO and first.measure is not Measure.COUNT:
            yield _pair(one, other, Kind.CONFLICTING_FIGURES, first=first.text, second=second.text)


def _recurrence(one: Fact, other: Fact) -> Iterator[Fact]:
    """Only two incident reports show two events. A review may retell an earlier one."""
    sources = one.hit.snippet.source, other.hit.snippet.source
    are_reports = all(
        source.document_type == "incident_report" and source.date for source in sources
    )
    if are_reports and _days_apart(*sources) > 14:
        yield _pair(one, other, Kind.RECURRING_FAILURE)


def _rivalry(one: Fact, other: Fact) -> Iterator[Fact]:
    # Goals from one document were held at the same time, so neither has replaced the other.
    if one.hit.snippet.source.id == other.hit.snippet.source.id:
        yield _pair(one, other, Kind.COMPETING_PRIORITIES, rival_goal=other.slots["goal"])


def _are_editions(one: Source, other: Source) -> bool:
    """An old edition contradicts its successor by design."""
    same_name = terms(PurePosixPath(one.path).stem) == terms(PurePosixPath(other.path).stem)
    return same_name or terms(one.title) == terms(other.title)


def _days_apart(one: Source, other: Source) -> int:
    return abs((one.date - other.date).days) if one.date and other.date else 0
