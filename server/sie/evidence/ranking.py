"""Scores for candidate passages. Type, age and severity rank a passage and never exclude it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import asyncpg
import numpy as np

from sie.evidence import lexical
from sie.evidence.model import Lane, Query
from sie.llm.embeddings import Vectors

_LANES = list(Lane)
_LANE_OF_TYPE = {
    "board_memo": Lane.STRATEGY,
    "incident_report": Lane.FAILURES,
    "capacity_report": Lane.CONSTRAINTS,
    "budget_snapshot": Lane.CONSTRAINTS,
}
_SEVERITY = {"medium": 0.1, "high": 0.2, "critical": 0.3}
_UNDATED_AGE_YEARS = 1.0
_SAME_TEXT = 0.9
"""The cosine above which two passages are editions of one text."""

_RARE_NAME = 7.0
"""The weight of a name in one passage of ten. A commoner one tells passages apart less."""
_LANES_BALANCED_IN_FIRST = 7


@dataclass(frozen=True, slots=True)
class Candidate:
    row: asyncpg.Record
    terms: lexical.Terms
    embedding: np.ndarray
    own_score: float
    theme_score: float

    @classmethod
    def of(cls, row: asyncpg.Record, own: lexical.Weights, theme: lexical.Weights) -> "Candidate":
        terms = lexical.Terms(row["terms"])
        # On the wire a halfvec is four bytes of header, then big-endian floats.
        embedding = np.frombuffer(row["embedding"], ">f2", offset=4).astype(np.float32)
        return cls(row, terms, embedding, terms.score(own), terms.score(theme))


@dataclass(frozen=True, slots=True)
class Ranked:
    passage_id: int
    lane: Lane
    is_naming: bool
    score: float
    similarity: float
    topicality: float
    staleness: float


class Pool:
    def __init__(self, query: Query, candidates: Sequence[Candidate]) -> None:
        # A fixed order settles ties the same way whatever order the files were loaded in.
        self.candidates = sorted(candidates, key=lambda it: (it.row["path"], it.row["position"]))
        self._query = query
        self._rows = [candidate.row for candidate in self.candidates]
        self._vectors = np.array([it.embedding for it in self.candidates])
        self._meaning = self._vectors @ (query.whole + query.headline) / 2
        theme_discount = 0.07 * np.log(list(query.themes.values()))
        self._lane_fit = (query.probes @ self._vectors.T + theme_discount[:, None, None]).max(0)

    def topicality(self, own: lexical.Weights, related: lexical.Weights) -> Vectors:
        """Cosines spread over about 0.2 among candidates, so each signal has a like share."""
        words = _shares_of_best([it.own_score for it in self.candidates])
        words += _shares_of_best([it.theme_score for it in self.candidates])
        if related:
            words += 1.5 * _shares_of_best([it.terms.score(related) for it in self.candidates])
        words += 2 * self._naming({term: own[term] for term in self._query.names & own.keys()})
        return np.asarray(4 * self._meaning + 2.5 * self._lane_fit.max(0) + words, dtype=np.float32)

    def favour(self, suggested: Sequence[int]) -> Vectors:
        """Another search's order counts about as much as one of our own signals."""
        shares = {id_: 10 / (10 + rank) for rank, id_ in enumerate(suggested)}
        return np.array([shares.get(row["id"], 0) for row in self._rows], np.float32)

    def ranked(self, topicality: Vectors, limit: int) -> list[Ranked]:
        """Best first, where each pick counts against others of its text, document and lane."""
        same_text = self._vectors @ self._vectors.T > _SAME_TEXT
        documents = np.unique([row["path"] for row in self._rows], return_inverse=True)[1]
        lanes = self._lanes()
        staleness = self._staleness(same_text, lanes)
        scores = (
            topicality
            + 0.35 * self._best_neighbour(topicality)
            + 2.5 * np.array([row["salience"] for row in self._rows])
            + np.array([_SEVERITY.get(row["severity"], 0) for row in self._rows])
            - 0.8 * staleness
        )
        picks: list[Ranked] = []
        for _ in range(min(limit, len(scores))):
            best = int(scores.argmax())
            measures = (
                float(each[best]) for each in (scores, self._meaning, topicality, staleness)
            )
            is_naming = not self._query.names.isdisjoint(self.candidates[best].terms)
            id_, lane = self._rows[best]["id"], _LANES[lanes[best]]
            picks.append(Ranked(id_, lane, is_naming, *measures))
            scores[best] = -np.inf
            scores -= 2 * same_text[best] + 0.04 * (documents == documents[best])
            if len(picks) < _LANES_BALANCED_IN_FIRST:
                scores -= 0.1 * (lanes == lanes[best])
        return picks

    def _staleness(self, same_text: np.ndarray, lanes: np.ndarray) -> np.ndarray:
        ages = np.array([self._age(row) for row in self._rows])
        is_superseded = (same_text & (ages[None, :] < ages[:, None])).any(1)
        # A failure stays instructive for longer than a plan or a figure stays true.
        decay = np.where(lanes == _LANES.index(Lane.FAILURES), 0.7, 1)
        return np.asarray(np.log1p(ages) * decay + 1.5 * is_superseded)

    def _naming(self, names: lexical.Weights) -> Vectors:
        """A theme says what kind of fact matters. Only a name says whose fact it is."""
        shares = [
            math.fsum(weight for name, weight in names.items() if name in it.terms)
            for it in self.candidates
        ]
        return np.array(shares, np.float32) / np.float32(max(math.fsum(names.values()), _RARE_NAME))

    def _lanes(self) -> np.ndarray:
        typed = [
            [_LANE_OF_TYPE.get(row["document_type"]) is lane for row in self._rows] for lane in Lane
        ]
        return np.asarray((self._lane_fit + 0.08 * np.array(typed)).argmax(0))

    def _age(self, row: asyncpg.Record) -> float:
        if row["date"] is None:
            return _UNDATED_AGE_YEARS
        return float((self._query.day - row["date"]).days / 365)

    def _best_neighbour(self, topicality: Vectors) -> Vectors:
        """A passage amid others on the subject is on it too, though it may not name it."""
        at = {
            (row["document_id"], row["position"]): t
            for row, t in zip(self._rows, topicality, strict=True)
        }
        floor = np.quantile(topicality, 0.25)
        return np.array(
            [
                max(
                    floor,
                    at.get((document, position - 1), floor),
                    at.get((document, position + 1), floor),
                )
                for document, position in at
            ]
        )


def _shares_of_best(scores: Sequence[float]) -> Vectors:
    return np.array(scores, np.float32) / np.float32(max(scores) or 1)
