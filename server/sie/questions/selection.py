"""The five, chosen together: one for each category, resting on five different facts."""

from collections.abc import Sequence
from functools import cache

from sie.questions.model import Candidate, Category, Fact
from sie.text.terms import term_set

_BEAM_WIDTH = 10
_FOLLOW_UPS = 3
_MIN_FOLLOW_UP_SCORE = 0.6
_SAME_FACT = 0.75
_FIGURES = {"limit", "money", "last_day"}
_CLASH = 100.0


def choose(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Beam search, since the best fact for one category is often the only good one for another."""
    cost = cache(lambda one, other: overlap(one, other)[0])
    beam: list[tuple[float, list[Candidate]]] = [(0.0, [])]
    for category in Category:
        finalists = _finalists([each for each in candidates if each.category is category])
        extended = [
            (total + each.score - sum(cost(each, other) for other in chosen), [*chosen, each])
            for total, chosen in beam
            for each in finalists
        ]
        beam = sorted(extended, key=lambda entry: -entry[0])[:_BEAM_WIDTH]
    return beam[0][1]


def follow_ups(candidates: Sequence[Candidate], chosen: Sequence[Candidate]) -> list[Candidate]:
    """The strongest of the rest that add something new."""
    picked: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda each: -each.score):
        if len(picked) == _FOLLOW_UPS or candidate.score < _MIN_FOLLOW_UP_SCORE:
            break
        if all(overlap(candidate, other)[0] < 0.3 for other in (*chosen, *picked)):
            picked.append(candidate)
    return picked


def _finalists(candidates: Sequence[Candidate]) -> list[Candidate]:
    ranked = sorted(candidates, key=lambda each: -each.score)
    cited = [each for each in ranked if each.fact]
    # One that cites nothing clashes with nothing, so every category can be filled.
    return [*cited, *[each for each in ranked if not each.fact][:3]]


def overlap(one: Candidate, other: Candidate) -> tuple[float, str]:
    """What it costs to ask both, and why."""
    if one.pattern == other.pattern or one.ask == other.ask:
        return _CLASH, "asks the same thing as"
    if not (one.fact and other.fact):
        return 0.0, ""
    if any(_same(a, b) for a in _halves(one.fact) for b in _halves(other.fact)):
        return _CLASH, "rests on the same fact as"
    ours, theirs = term_set(one.pattern), term_set(other.pattern)
    cost = (
        0.15 * (one.fact.hit is other.fact.hit)
        + 0.08 * (one.fact.hit.snippet.source.id == other.fact.hit.snippet.source.id)
        + max(0, float(one.fact.embedding @ other.fact.embedding) - 0.45)
        + 0.5 * len(ours & theirs) / max(len(ours | theirs), 1)
        + 0.1 * (one.pattern.startswith("{if}") and other.pattern.startswith("{if}"))
    )
    return cost, "is close in subject to"


def _halves(fact: Fact) -> tuple[Fact, ...]:
    return (fact, fact.partner) if fact.partner else (fact,)


def _same(one: Fact, other: Fact) -> bool:
    a, b = one.finding, other.finding
    overlaps = one.hit is other.hit and a.start < b.end and b.start < a.end
    same_figure = one.hit.snippet.source.id == other.hit.snippet.source.id and any(
        a.slots[name] == b.slots.get(name) for name in a.slots.keys() & _FIGURES
    )
    return overlaps or same_figure or float(one.embedding @ other.embedding) > _SAME_FACT
