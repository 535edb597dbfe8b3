"""BM25, and the step across the concept graph from a decision's words to the documents' own."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

Weights = Mapping[str, float]

_SATURATION = 1.2
_TYPICAL_TERMS = 60
_RELATED_CONCEPTS = 20
# Bounds the work of a search in a large tenant. The terms that say least are not followed.
MAX_LINKS = 30_000


class Terms(Counter[str]):
    """A passage's terms, counted."""

    def __init__(self, terms: str) -> None:
        words = terms.split()
        super().__init__(words)
        # Against a fixed typical length, so that a weight can be stored.
        self._damping = _SATURATION * (0.5 + 0.5 * len(words) / _TYPICAL_TERMS)

    def weight(self, term: str) -> float:
        """BM25's term-frequency factor."""
        count = self[term]
        return count * (_SATURATION + 1) / (count + self._damping)

    def score(self, query: Weights) -> float:
        return math.fsum([query[term] * self.weight(term) for term in query.keys() & self.keys()])


def shared_concepts(passages: Iterable[Terms]) -> dict[str, int]:
    counts = Counter(term for passage in passages for term in passage)
    return {term: count for term, count in counts.items() if count > 1}


@dataclass(frozen=True, slots=True)
class Frequencies:
    passages: int
    of_term: Mapping[str, int]

    def weigh(self, query: Weights) -> dict[str, float]:
        """Each known term's weight times its inverse document frequency."""
        return {
            term: weight * math.log(1 + (self.passages - count + 0.5) / (count + 0.5))
            for term, weight in query.items()
            if (count := self.of_term.get(term))
        }

    def affordable(self, query: Weights) -> dict[str, float]:
        kept, links = {}, 0
        for term in sorted(query, key=lambda term: (-query[term], term)):
            if links + self.of_term[term] <= MAX_LINKS:
                links += self.of_term[term]
                kept[term] = query[term]
        return kept

    def related(self, best: Sequence[Terms]) -> dict[str, float]:
        """The concepts that the best passages link far more often than chance would."""
        surprise = {
            term: count / len(best) * math.log(count / len(best) * self.passages / total)
            for term, count in shared_concepts(best).items()
            if (total := self.of_term.get(term))
        }
        ranked = sorted(surprise, key=lambda term: (-surprise[term], term))[:_RELATED_CONCEPTS]
        return self.weigh({term: surprise[term] for term in ranked if surprise[term] > 0})
