"""Each ask searches the facts for the premises that it follows from best."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial, reduce
from itertools import islice
from operator import or_

import numpy as np

from sie.decisions.model import Brief
from sie.evidence.model import Kind
from sie.llm.embeddings import Embedder, Vectors, unit
from sie.questions import slots
from sie.questions.model import Candidate, Category, Fact, Origin
from sie.questions.patterns import ASKS, ON_ANY_THEME, PATTERNS, Pattern

EVIDENT_THEME = 0.45
_PREMISES_PER_ASK = 3
# A themed ask is worth answering by itself. A general one is only as good as its premise.
_MIN_THEMED_SCORE, _MIN_GENERAL_SCORE = -0.1, 0.1
# Cosines between a premise and the example that an ask was written for.
_MIN_FIT, _TYPICAL_FIT, _BEST_FIT = 0.3, 0.45, 0.65
# Past this a fact is plainly relevant, and what counts is how well the ask follows from it.
_PLAINLY_RELEVANT = 1.5
_MIN_DIRECTNESS = 0.3
_TYPICAL_AIM = 0.3

_NARROWER = {Kind.FAILURE: Kind.PRICED_PRECEDENT, Kind.VOICE: Kind.ABSENT_VOICE}
_NATURAL_KINDS = {
    category: frozenset(map(Kind, kinds.split()))
    for category, kinds in {
        Category.ASSUMPTIONS: "figure admitted_exclusion assumption unmeasured recorded_doubt",
        Category.PERSPECTIVES: "voice stretched_team dependency standing_rule disclaimer",
        Category.TRADE_OFFS: "priority tension standing_rule burden lesson",
        Category.FAILURE_MODES: "failure risk recorded_doubt measured_ceiling dated_cliff",
        Category.SECOND_ORDER_EFFECTS: "burden dependency standing_rule risk dated_cliff",
    }.items()
}


def formulate(
    brief: Brief, themes: Mapping[str, float], facts: Sequence[Fact], embedder: Embedder
) -> Iterator[Candidate]:
    if not facts:
        return
    ours, text, scores = slots.of_decision(brief), brief.text, _Scores(facts, embedder)
    decision = unit(embedder.one(text) + embedder.one(brief.headline))
    course = slots.course(brief)
    for pattern in PATTERNS:
        theme_weight = themes.get(pattern.theme, 0)
        if pattern.theme not in ON_ANY_THEME and theme_weight < EVIDENT_THEME:
            continue
        if pattern.course not in (None, course) or (pattern.when and not pattern.when.search(text)):
            continue
        wanted = pattern.slot_names - ours.keys() - {"option"}
        bonus = _theme_bonus(theme_weight) + _aim(pattern, decision, embedder)
        premises = (
            (fact, score)
            for fact, score in scores.best_first(pattern, bonus)
            if wanted <= fact.slots.keys() and pattern.suits_words_of(fact)
        )
        for fact, score in islice(premises, _PREMISES_PER_ASK):
            yield _candidate(pattern, fact, score, ours | slots.of_fact(fact, brief))


def _theme_bonus(weight: float) -> float:
    """A lesser theme's asks are about a side of the decision, so they must fit that much better."""
    return 0.8 * weight - 0.4 if weight else 0


def _aim(pattern: Pattern, decision: Vectors, embedder: Embedder) -> float:
    """A theme is broad, and some of its asks are nearer this decision than others."""
    return 3 * (float(_example(pattern, embedder) @ decision) - _TYPICAL_AIM) if pattern.like else 0


def warm_up(embedder: Embedder) -> list[Callable[[], object]]:
    return [partial(_examples, theme, embedder) for theme in ASKS]


class _Scores:
    def __init__(self, facts: Sequence[Fact], embedder: Embedder) -> None:
        self._facts, self._embedder = facts, embedder
        self._vectors = np.array([fact.embedding for fact in facts])
        self._directness = np.array([fact.directness for fact in facts])
        relevance = np.array([fact.relevance for fact in facts])
        self._relevance = relevance - 0.5 * np.maximum(0, relevance - _PLAINLY_RELEVANT)
        self._is_central = (relevance > _PLAINLY_RELEVANT) & (self._directness == 1)
        with_kind = cache(lambda kind: np.array([kind in it.kinds for it in facts]))
        self._is_of = cache(lambda kinds: reduce(or_, map(with_kind, kinds)))
        # A general ask brings no subject of its own, so the fact must be on the decision's.
        is_direct = self._directness >= _MIN_DIRECTNESS
        self._general_fit = np.where(is_direct, self._directness - 1, -np.inf)
        # These are introduced in words of their own, which only their own asks follow from.
        self._is_plain = np.array(
            [not (it.partner or Kind.OPEN_ACTION in it.kinds) for it in facts]
        )

    def best_first(self, pattern: Pattern, bonus: float) -> Iterator[tuple[Fact, float]]:
        scores = self._relevance + self._fit(pattern) + pattern.worth + bonus
        least = _MIN_THEMED_SCORE if pattern.like else _MIN_GENERAL_SCORE
        is_suited = self._is_of(pattern.kinds) if pattern.kinds else self._is_plain
        (kept,) = (is_suited & (scores > least)).nonzero()
        for position in sorted(kept.tolist(), key=(-scores).item):
            yield self._facts[position], scores[position]

    def _fit(self, pattern: Pattern) -> np.ndarray:
        if pattern.like is None:
            return self._general_fit
        similarity = self._vectors @ _example(pattern, self._embedder)
        fit = 4 * (np.minimum(similarity, _BEST_FIT) - _TYPICAL_FIT)
        fit += 0.3 * (self._is_of(_NATURAL_KINDS[pattern.category]) + self._directness - 1)
        # A sentence in the subject's own jargon is near no example, yet may be the best there is.
        needed = np.where(self._is_central & bool(pattern.about), _MIN_FIT / 2, _MIN_FIT)
        return np.where(similarity >= needed, fit, -np.inf)


def _example(pattern: Pattern, embedder: Embedder) -> Vectors:
    return _examples(pattern.theme, embedder)[pattern]


@cache
def _examples(theme: str, embedder: Embedder) -> dict[Pattern, Vectors]:
    """The ask's own words count too: a reader must see that the two belong together."""
    likes = {it: it.like for it in PATTERNS if it.theme == theme and it.like}
    asks = [slots.without_slots(it.text) for it in likes]
    sums = 2 * embedder.kept(list(likes.values())) + embedder.kept(asks)
    return dict(zip(likes, map(unit, sums), strict=True))


def _candidate(pattern: Pattern, fact: Fact, score: float, filled: Mapping[str, str]) -> Candidate:
    kind, snippet = _kind(pattern, fact), fact.hit.snippet
    return Candidate(
        unknown=f"{kind}:{snippet.source.path}@{snippet.start + fact.finding.start}",
        category=pattern.category,
        ask=slots.fill(pattern.text, filled),
        origin=Origin.EVIDENCE,
        kind=kind,
        pattern=pattern.text,
        score=round(float(score), 3),
        fact=fact,
    )


def _kind(pattern: Pattern, fact: Fact) -> str:
    if "subject" in pattern.slot_names:
        return "gap"
    kind = next((kind for kind in (*pattern.kinds, *Kind) if kind in fact.kinds), Kind.FIGURE)
    return _NARROWER[kind] if _NARROWER.get(kind) in fact.kinds else kind
