"""News on a claim's subject, for the contradiction model to weigh.

The model readily takes two remarks on one subject for a contradiction, so it must be surer of a
line that tells of no change. It can neither compare figures nor tell that a date has passed.
"""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from sie.learning import conflicts
from sie.learning.claims import Claim, share
from sie.learning.conflicts import Clash, Conflict
from sie.learning.reading import Objection, Passage, lines_touching
from sie.llm.embeddings import Embedder
from sie.text.terms import term_set

_LEAST_OVERLAP = 0.1
_LEAST_LIKENESS = 0.35
# Sums of cosine and overlap.
_NEAR_SUBJECT, _SAME_SUBJECT = 0.75, 0.9
_LOG_ODDS_WITH_A_RULE = 0.0
_LOG_ODDS_BY_SIGNS = {1: 6.0, 2: 4.0}
"""The signs are that a line is on the very subject, and that it tells of a change."""
_PER_DOCUMENT = 3


@dataclass(frozen=True, slots=True)
class Suspicion:
    objection: Objection
    least_log_odds: float


def is_doubtful(claim: Claim, ruled: Objection) -> bool:
    """Whether the model must confirm what a rule has found."""
    is_loose = ruled.conflict.clash is Clash.REVERSAL or ruled.line.is_a_view
    return is_loose and not claim.is_deadline


def about(
    claim: Claim,
    ruled: Sequence[Objection],
    passages: Sequence[Passage],
    rarity: Mapping[str, float],
    embedder: Embedder,
) -> list[Suspicion]:
    """What the rules found comes first."""
    news = () if claim.is_deadline else _news(claim, passages, rarity, embedder)
    unruled = (it for it in news if all(it.objection.line != other.line for other in ruled))
    closest = heapq.nsmallest(
        _PER_DOCUMENT, unruled, key=lambda it: (it.least_log_odds, -it.objection.conflict.strength)
    )
    return [*(Suspicion(it, _LOG_ODDS_WITH_A_RULE) for it in ruled[:_PER_DOCUMENT]), *closest]


def pairs(claim: Claim, suspicions: Sequence[Suspicion]) -> list[tuple[str, str]]:
    """Each both ways round: a true contradiction is mutual, and the model's errors seldom are."""
    quotes = (it.objection.line.quote for it in suspicions)
    return [it for quote in quotes for it in ((quote, claim.statement), (claim.statement, quote))]


def upheld(suspicions: Sequence[Suspicion], log_odds: Sequence[float]) -> Objection | None:
    """`log_odds` are those of `pairs`."""
    weighed = zip(suspicions, log_odds[::2], log_odds[1::2], strict=True)
    return next((it.objection for it, *odds in weighed if fmean(odds) >= it.least_log_odds), None)


def _news(
    claim: Claim, passages: Sequence[Passage], rarity: Mapping[str, float], embedder: Embedder
) -> Iterator[Suspicion]:
    def overlap(said: frozenset[str]) -> float:
        return (share(claim.terms, said, rarity) + share(claim.wider_terms, said, rarity)) / 2

    on_subject = (it for it in passages if overlap(it.terms) >= _LEAST_OVERLAP)
    for line in lines_touching(claim, on_subject):
        shared = overlap(term_set(f"{line.heading} {line.quote}"))
        if shared < _LEAST_OVERLAP or line.is_a_view or not conflicts.is_news(claim, line.quote):
            continue
        likeness = claim.likeness(line.quote, embedder)
        strength = likeness + shared
        signs = (strength >= _SAME_SUBJECT) + conflicts.tells_of_change(claim, line.quote)
        if signs and likeness >= _LEAST_LIKENESS and strength >= _NEAR_SUBJECT:
            objection = Objection(Conflict(Clash.REVERSAL, strength), line)
            yield Suspicion(objection, _LOG_ODDS_BY_SIGNS[signs])
