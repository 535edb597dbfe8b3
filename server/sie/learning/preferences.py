"""Which kinds of question have mattered to a tenant, as amounts to add to candidates' scores."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, pstdev

from sie.learning.observations import Worth
from sie.questions import defaults

RECENT_EVENTS = 1_000
# Each kind starts as if this many of its questions had been rated as average.
_PRIOR_QUESTIONS = 5
_LEAST_SPREAD = 1.0
# Only what lies beyond this many standard errors counts, so that chance teaches next to nothing.
_ERRORS_OF_DOUBT = 1.75
_SCORE_PER_POINT, _MOST = 2.0, 2.5


def learned(worth: Sequence[Worth], decision_type: str) -> dict[str, float]:
    """The tenant's taste in all decisions, corrected by how this type's differs from it."""
    rated = [(it, points) for it in worth if (points := _points(it)) is not None]
    if not rated:
        return {}
    spread = max(_LEAST_SPREAD, pstdev(points for _, points in rated))
    overall = _lifts([(it.kind, points) for it, points in rated], spread)
    wanted = defaults.type_key(decision_type)
    types = {it.decision_type for it, _ in rated}
    alike = {name for name in types if defaults.type_key(name) == wanted}
    residuals = [(it.kind, p - overall[it.kind]) for it, p in rated if it.decision_type in alike]
    own = _lifts(residuals, spread) if residuals and alike != types else {}
    totals = {kind: _SCORE_PER_POINT * (lift + own.get(kind, 0)) for kind, lift in overall.items()}
    bounded = {kind: round(max(-_MOST, min(_MOST, it)), 1) for kind, it in sorted(totals.items())}
    return {kind: it for kind, it in bounded.items() if it}


def _points(it: Worth) -> float | None:
    return 5.0 if it.changed else it.rating


def _lifts(rated: Sequence[tuple[str, float]], spread: float) -> dict[str, float]:
    by_kind = defaultdict(list)
    for kind, points in rated:
        by_kind[kind].append(points)
    # Kinds count about equally, or a favourite would raise the bar as it came to be asked more.
    weights = [min(len(given), _PRIOR_QUESTIONS) for given in by_kind.values()]
    average = fmean(map(fmean, by_kind.values()), weights)
    lifts = {}
    for kind, given in by_kind.items():
        gaps = [points - average for points in given]
        doubt = _ERRORS_OF_DOUBT * spread * math.sqrt(len(gaps) + 1)
        sure = math.copysign(max(0, abs(sum(gaps)) - doubt), sum(gaps))
        lifts[kind] = sure / (len(gaps) + _PRIOR_QUESTIONS)
    return lifts
