"""Findings that take two sentences: conflicts, recurrences and competing priorities."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import PurePosixPath

import numpy as np

from sie.evidence.model import Kind, Source
from sie.questions.model import Fact
from sie.text.quantities import Measure, quantities
from sie.text.terms import term_set

_SAME_SUBJECT = 0.72
_SAME_FAILURE = 0.62
_DIFFERENT_GOALS = 0.5
_RETOLD = 0.92
_YEAR_OR_PERIOD = re.compile(r"\b(?:(?:19|20)\d\d|Q[1-4]|last|previous|was|were)\b", re.IGNORECASE)
# Figures further apart than this describe different things, or the same thing at different times.
_MAX_RATIO = 1.6
_MAX_DAYS_APART = 180


def paired(facts: Sequence[Fact]) -> Iterator[Fact]:
    for one, other, similarity in _within(facts, _is_current_figure):
        if similarity > _SAME_SUBJECT:
            yield from _conflict(one, other)
    for one, other, similarity in _within(facts, lambda fact: Kind.FAILURE in fact.kinds):
        if _SAME_FAILURE < similarity < _RETOLD:
            yield from _recurrence(one, other)
    for one, other, similarity in _within(facts, _is_stated_priority):
        if similarity < _DIFFERENT_GOALS:
            yield from _rivalry(one, other)


def _is_current_figure(fact: Fact) -> bool:
    return Kind.FIGURE in fact.kinds and not _YEAR_OR_PERIOD.search(fact.finding.quote)


def _is_stated_priority(fact: Fact) -> bool:
    """The goals of a project's own plan are steps to one end, and do not compete."""
    source = fact.hit.snippet.source
    is_ranked = "priorit" in f"{source.title} {fact.finding.section}".lower()
    return "goal" in fact.slots and (is_ranked or source.document_type == "board_memo")


def _within(
    facts: Sequence[Fact], has: Callable[[Fact], bool]
) -> Iterator[tuple[Fact, Fact, float]]:
    chosen = list(filter(has, facts))
    vectors = np.array([fact.embedding for fact in chosen], ndmin=2)
    similarity = (vectors @ vectors.T).tolist()
    for i, j in combinations(range(len(chosen)), 2):
        yield chosen[i], chosen[j], similarity[i][j]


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
    if one.hit is other.hit or _days_apart(*sources) > _MAX_DAYS_APART or _are_editions(*sources):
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
        pair = _pair(one, other, Kind.COMPETING_PRIORITIES, rival_goal=other.slots["goal"])
        # A stated goal binds every decision, so it need not name this one's subject.
        yield replace(pair, directness=min(1, max(one.directness, other.directness) + 0.3))


def _are_editions(one: Source, other: Source) -> bool:
    """An old edition contradicts its successor by design."""
    stems = [PurePosixPath(source.path).stem for source in (one, other)]
    return term_set(stems[0]) == term_set(stems[1]) or term_set(one.title) == term_set(other.title)


def _days_apart(one: Source, other: Source) -> int:
    return abs((one.date - other.date).days) if one.date and other.date else 0
