"""News on a claim's subject, for the contradiction model to weigh.

The model takes almost any two remarks on one subject for a contradiction, so it is shown only
lines that tell of a change. It can neither compare figures nor tell that a date has passed.
"""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from sie.learning import conflicts
from sie.learning.claims import Claim, share
from sie.learning.conflicts import Clash, Conflict
from sie.learning.reading import Objection, Passage, lines_touching
from sie.llm.embeddings import Embedder
from sie.text.terms import term_set

_LEAST_OVERLAP = 0.1
_LEAST_LIKENESS = 0.35
_SAME_SUBJECT = 0.75
"""The least sum of cosine and overlap."""
_LOG_ODDS_ALONE, _LOG_ODDS_WITH_A_RULE = 4.0, 2.0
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
    news = () if claim.is_deadline else _changes(claim, passages, rarity, embedder)
    unruled = (it for it in news if all(it.line != other.line for other in ruled))
    closest = heapq.nlargest(_PER_DOCUMENT, unruled, key=lambda it: it.conflict.strength)
    return [
        *(Suspicion(it, _LOG_ODDS_WITH_A_RULE) for it in ruled[:_PER_DOCUMENT]),
        *(Suspicion(it, _LOG_ODDS_ALONE) for it in closest),
    ]


def upheld(suspicions: Sequence[Suspicion], log_odds: Sequence[float]) -> Objection | None:
    weighed = zip(suspicions, log_odds, strict=True)
    return next((it.objection for it, odds in weighed if odds >= it.least_log_odds), None)


def _changes(
    claim: Claim, passages: Sequence[Passage], rarity: Mapping[str, float], embedder: Embedder
) -> Iterator[Objection]:
    def overlap(said: frozenset[str]) -> float:
        return (share(claim.terms, said, rarity) + share(claim.wider_terms, said, rarity)) / 2

    on_subject = (it for it in passages if overlap(it.terms) >= _LEAST_OVERLAP)
    for line in lines_touching(claim, on_subject):
        if line.is_a_view:
            continue
        shared = overlap(term_set(f"{line.heading} {line.quote}"))
        if shared >= _LEAST_OVERLAP and conflicts.tells_of_change(claim, line.quote):
            likeness = claim.likeness(line.quote, embedder)
            if likeness >= _LEAST_LIKENESS and likeness + shared >= _SAME_SUBJECT:
                yield Objection(Conflict(Clash.REVERSAL, likeness + shared), line)
