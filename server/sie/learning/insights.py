"""Confidence against outcomes, the sources of questions compared, and a person's own habits."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TypeVar

from sie.learning import statistics
from sie.learning.observations import Belief, Worth
from sie.learning.statistics import Estimate
from sie.questions import defaults
from sie.questions.model import Category, Origin

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)

_BAND = 20


@dataclass(frozen=True, slots=True)
class Band:
    label: str
    confidence: float
    success: Estimate

    @property
    def is_overconfident(self) -> bool:
        """Only once the outcomes rule the stated confidence out."""
        return self.success.high is not None and self.confidence > self.success.high


@dataclass(frozen=True, slots=True)
class Source:
    generated_by: Origin
    impact_rating: Estimate
    stated_change: Estimate
    inferred_change: Estimate
    confidence_shift: Estimate


@dataclass(frozen=True, slots=True)
class Impact:
    sources: list[Source]
    tokens: int
    model_questions_that_mattered: int

    @property
    def value_per_thousand_tokens(self) -> float | None:
        return 1000 * self.model_questions_that_mattered / self.tokens if self.tokens else None


@dataclass(frozen=True, slots=True)
class Deferral:
    category: Category
    share: Estimate


@dataclass(frozen=True, slots=True)
class Patterns:
    deferrals: list[Deferral]
    calibration: list[Band]
    by_decision_type: list[Band]


@dataclass(frozen=True, slots=True)
class _Bet:
    decision_type: str
    confidence: float
    succeeded: bool


def calibration(beliefs: Iterable[Belief]) -> list[Band]:
    def band_of(it: _Bet) -> int:
        return min(int(it.confidence) // _BAND * _BAND, 100 - _BAND)

    banded = sorted(_grouped(_bets(beliefs), band_of).items())
    return [_band(f"{low}–{low + _BAND}%", bets) for low, bets in banded]


def impact(worth: Sequence[Worth], beliefs: Sequence[Belief], tokens: int) -> Impact:
    mattered = sum(it.mattered for it in worth if it.origin is Origin.MODEL)
    rated, believed = _grouped(worth, lambda it: it.origin), _grouped(beliefs, lambda it: it.origin)
    return Impact([_source(it, rated[it], believed[it]) for it in Origin], tokens, mattered)


def patterns(deferred: Mapping[Category, Sequence[bool]], beliefs: Sequence[Belief]) -> Patterns:
    by_type = _grouped(_bets(beliefs), lambda it: defaults.type_key(it.decision_type))
    return Patterns(
        [Deferral(it, statistics.share(deferred.get(it, ()))) for it in Category],
        calibration(beliefs),
        [_band(bets[0].decision_type, bets) for _, bets in sorted(by_type.items())],
    )


def has_turned(before: str | None, after: str | None) -> bool | None:
    return before.casefold() != after.casefold() if before and after else None


def _bets(beliefs: Iterable[Belief]) -> list[_Bet]:
    """One for each decision, since its people share one outcome.

    An outcome says nothing of someone's confidence in an option that was not taken.
    """
    tested = (
        it
        for it in beliefs
        if it.succeeded is not None
        and not has_turned(it.leaned if it.after is None else it.leans, it.chosen)
    )
    return [
        _Bet(
            people[0].decision_type,
            fmean((it.before or 0) if it.after is None else it.after for it in people),
            bool(people[0].succeeded),
        )
        for people in _grouped(tested, lambda it: it.decision_id).values()
    ]


def _band(label: str, bets: Sequence[_Bet]) -> Band:
    confidence = fmean(it.confidence for it in bets) / 100
    return Band(label, confidence, statistics.share([it.succeeded for it in bets]))


def _source(origin: Origin, worth: Sequence[Worth], beliefs: Sequence[Belief]) -> Source:
    turns, shifts = [], []
    for people in _grouped(beliefs, lambda it: it.decision_id).values():
        if known := [t for it in people if (t := has_turned(it.leaned, it.leans)) is not None]:
            turns.append(any(known))
        pairs = [(it.before, it.after) for it in people]
        if moved := [b - a for a, b in pairs if a is not None and b is not None]:
            shifts.append(fmean(moved))
    return Source(
        origin,
        statistics.mean([it.rating for it in worth if it.rating is not None], 1, 5),
        statistics.share([it.changed for it in worth if it.changed is not None]),
        statistics.share(turns),
        statistics.mean(shifts, -100, 100),
    )


def _grouped(items: Iterable[T], key: Callable[[T], K]) -> defaultdict[K, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
