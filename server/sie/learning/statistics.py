"""Estimates with 95% intervals, which are shown beside their sample sizes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

_Z = 1.96
# Student's t for 1 to 3 degrees of freedom. Beyond that the series below is within 2%.
_SMALL_T = (12.71, 4.30, 3.18)


@dataclass(frozen=True, slots=True)
class Estimate:
    sample_size: int
    value: float | None = None
    low: float | None = None
    high: float | None = None


def share(trials: Sequence[bool]) -> Estimate:
    """Wilson's interval, which stays honest at 0 of 3."""
    if not (n := len(trials)):
        return Estimate(0)
    rate = sum(trials) / n
    middle = (rate + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
    margin = _Z * math.sqrt(rate * (1 - rate) / n + (_Z / (2 * n)) ** 2) / (1 + _Z**2 / n)
    return Estimate(n, rate, max(0, middle - margin), min(1, middle + margin))


def mean(values: Sequence[float], lowest: float, highest: float) -> Estimate:
    if (n := len(values)) < 2:
        return Estimate(n, values[0] if values else None)
    freedom, middle = n - 1, fmean(values)
    t = _SMALL_T[freedom - 1] if freedom <= 3 else _Z + 2.37 / freedom + 3.2 / freedom**2
    # A few equal values on a coarse scale do not show that there is no spread.
    spread = max(stdev(values), (highest - lowest) / (2 * n))
    margin = t * spread / math.sqrt(n)
    return Estimate(n, middle, max(lowest, middle - margin), min(highest, middle + margin))
