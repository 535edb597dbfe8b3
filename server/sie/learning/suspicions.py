"""News on a claim's subject that no rule can judge, for the contradiction model to weigh.

The model takes almost any two remarks on one subject for a contradiction. So it is shown only
lines that tell of a change.
"""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from sie.learning import conflicts
from sie.learning.claims import Claim, share
from sie.learning.conflicts import Clash, Conflict
from sie.learning.reading import Line, Objection, Passage, lines_touching
from sie.llm.embeddings import Embedder
from sie.text.terms import term_set

_LEAST_OVERLAP = 0.15
_LEAST_LIKENESS = 0.35
_SAME_SUBJECT = 0.8
"""The least sum of cosine and overlap."""
_LEAST_LOG_ODDS = 4.0
_PER_DOCUMENT = 3


@dataclass(frozen=True, slots=True)
class Suspicion:
    claim: Claim
    line: Line
    closeness: float

    @property
    def pair(self) -> tuple[str, str]:
        return self.line.quote, self.claim.statement


def about(
    claim: Claim, passages: Sequence[Passage], rarity: Mapping[str, float], embedder: Embedder
) -> list[Suspicion]:
    if claim.is_deadline:
        return []  # The model cannot tell whether a date has passed.

    def found() -> Iterator[Suspicion]:
        on_subject = (
            it for it in passages if share(claim.terms, it.terms, rarity) >= _LEAST_OVERLAP
        )
        for line in lines_touching(claim, on_subject):
            overlap = share(claim.terms, term_set(f"{line.heading} {line.quote}"), rarity)
            if overlap >= _LEAST_OVERLAP and conflicts.tells_of_change(claim, line.quote):
                likeness = claim.likeness(line.quote, embedder)
                if likeness >= _LEAST_LIKENESS:
                    yield Suspicion(claim, line, overlap + likeness)

    close = (it for it in found() if it.closeness >= _SAME_SUBJECT)
    return heapq.nlargest(_PER_DOCUMENT, close, key=lambda it: it.closeness)


def upheld(suspicions: Sequence[Suspicion], log_odds: Sequence[float]) -> Objection | None:
    """The closest to the subject, of those that the model is sure of."""
    sure = (it for it, odds in zip(suspicions, log_odds, strict=True) if odds >= _LEAST_LOG_ODDS)
    return next((Objection(Conflict(Clash.REVERSAL, it.closeness), it.line) for it in sure), None)
