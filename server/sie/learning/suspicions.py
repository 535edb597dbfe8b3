"""News on a claim's subject, and whether the contradiction model finds it worth an alert.

The model readily takes two remarks on one subject for a contradiction, so its verdict is weighed
with other signs. It cannot tell that a date has passed, so only rules raise news of a deadline.
"""

import heapq
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from sie.learning import conflicts
from sie.learning.claims import Claim, share, weight
from sie.learning.conflicts import Clash, Conflict
from sie.learning.reading import Objection, Passage, lines_touching, objections
from sie.llm.contradictions import Pair
from sie.llm.embeddings import Embedder
from sie.text import wording

_RULES = wording.read("sie.learning", "suspicions.toml")
_NO_NEWS, _WEIGHTS, _BAR = _RULES["no_news"], _RULES["weights"], _RULES["least_score"]

_CLASHES = (Clash.FIGURE, Clash.DATE, Clash.REVERSAL)
_LEAST_OVERLAP = 0.1
_LEAST_WORDS = 4
_LEAST_LIKENESS = 0.35
# A sum of cosine and overlap.
_NEAR_SUBJECT = 0.64
_CHANGE_FIRST = 0.15
# Sums of the inverse document frequencies of shared terms.
_LEAST_SHARED, _AMPLY_SHARED = 3.5, 12.0
_PER_DOCUMENT = 3
# Log odds of 20 to 1, where neither a rule nor a word of change bears the model out.
_LEAST_ODDS_ALONE = 3

Verdicts = Mapping[Pair, float]


@dataclass(frozen=True, slots=True)
class Suspicion:
    claim: Claim
    objection: Objection
    is_ruled: bool
    shared: float
    likeness: float

    @property
    def is_plain(self) -> bool:
        """Whether a rule's word for it will do while the model cannot be had."""
        is_loose = self.objection.conflict.clash is Clash.REVERSAL or self.objection.line.is_a_view
        return self.is_ruled and (self.claim.is_deadline or not is_loose)

    @property
    def first_pair(self) -> Pair:
        return self.objection.line.quote, self.claim.statement

    def further_pairs(self, verdicts: Verdicts) -> tuple[Pair, Pair] | tuple[()]:
        """Those known to be needed. Most lines are dropped on the first pair, and cost no more."""
        quote, statement = self.first_pair
        if not self.is_ruled and verdicts.get(self.first_pair, 0) <= 0:
            return ()
        return (statement, quote), (_NO_NEWS.format(title=self.claim.title), statement)

    def signs(self, verdicts: Verdicts) -> dict[str, float] | None:
        """None unless the model leans to a contradiction."""
        if not (pairs := self.further_pairs(verdicts)):
            return None
        reverse, no_news = (verdicts[it] for it in pairs)
        # A true contradiction is mutual, and the model's errors seldom are.
        both_ways = fmean((verdicts[self.first_pair], reverse))
        line = self.objection.line
        tells_of_change = conflicts.tells_of_change(self.claim, line.quote)
        least = 0 if self.is_ruled or tells_of_change else _LEAST_ODDS_ALONE
        if both_ways <= least and not self.claim.is_deadline:
            return None
        return {
            "contradiction": both_ways,
            "contradiction_by_no_news": no_news,
            "words_of_change": tells_of_change,
            "rule": self.is_ruled,
            "shared_terms": min(self.shared, _AMPLY_SHARED),
            "likeness": self.likeness,
            "view": line.is_a_view,
        }

    def score(self, verdicts: Verdicts) -> float:
        if (signs := self.signs(verdicts)) is None:
            return -math.inf
        return math.fsum(_WEIGHTS[name] * value for name, value in signs.items())


def about(
    claim: Claim,
    passages: Sequence[Passage],
    rarity: Mapping[str, float],
    embedder: Embedder,
    *,
    rules_only: bool = False,
) -> list[Suspicion]:
    """What the rules found comes first."""

    def suspect(it: Objection, is_ruled: bool) -> Suspicion:
        shared = weight(claim.wider_terms & it.line.terms, rarity)
        return Suspicion(claim, it, is_ruled, shared, claim.likeness(it.line.quote, embedder))

    ruled = objections(claim, passages, rarity, embedder, _CLASHES)
    found = [suspect(it, True) for it in ruled[:_PER_DOCUMENT]]
    if not (rules_only or claim.is_deadline):
        news = _news(claim, passages, rarity, embedder)
        unruled = {it.line.quote: it for it in news if all(it.line != own.line for own in ruled)}
        closest = heapq.nlargest(_PER_DOCUMENT, unruled.values(), lambda it: it.conflict.strength)
        found += [suspect(it, False) for it in closest]
    alike = (it for it in found if it.is_ruled or it.likeness >= _LEAST_LIKENESS)
    return [it for it in alike if it.shared >= _LEAST_SHARED]


def upheld(
    suspicions: Iterable[Suspicion], verdicts: Verdicts, is_reaffirmed: bool
) -> Suspicion | None:
    bar = _BAR["once_reaffirmed" if is_reaffirmed else "at_first"]
    strong = [(score, it) for it in suspicions if (score := it.score(verdicts)) >= bar]
    # A rule's question names the two figures.
    return max(strong, key=lambda it: (it[1].is_ruled, it[0]))[1] if strong else None


def _news(
    claim: Claim, passages: Sequence[Passage], rarity: Mapping[str, float], embedder: Embedder
) -> Iterator[Objection]:
    def overlap(said: frozenset[str]) -> float:
        if weight(claim.wider_terms & said, rarity) < _LEAST_SHARED:
            return 0
        return (share(claim.terms, said, rarity) + share(claim.wider_terms, said, rarity)) / 2

    on_subject = (it for it in passages if overlap(it.terms) >= _LEAST_OVERLAP)
    for line in lines_touching(claim, on_subject):
        in_common = overlap(line.terms)
        if in_common < _LEAST_OVERLAP or len(line.quote.split()) < _LEAST_WORDS:
            continue
        if conflicts.may_cut_against(claim, line.quote):
            strength = claim.likeness(line.quote, embedder) + in_common
            if strength >= _NEAR_SUBJECT:
                strength += _CHANGE_FIRST * conflicts.tells_of_change(claim, line.quote)
                yield Objection(Conflict(Clash.REVERSAL, strength), line)
