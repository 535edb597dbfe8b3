"""Scores for candidate passages. Type, age and severity rank a passage and never exclude it."""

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

# Round weights, on cosines and on lexical scores that are scaled to 1 for the best candidate.
W = dict(
    meaning=5.0,
    probe=3.0,
    own=1.0,
    theme=1.0,
    related=1.2,
    neighbour=0.25,
    salience=2.0,
    age=0.8,
    superseded=1.5,
    document=0.1,
    lane=0.1,
    copy=2.0,
    incident=0.5,
)


@dataclass(frozen=True, slots=True)
class Candidate:
    row: asyncpg.Record
    terms: lexical.Weights
    embedding: Vectors

    @classmethod
    def of(cls, row: asyncpg.Record) -> "Candidate":
        return cls(row, lexical.term_weights(row["terms"]), row["embedding"].to_numpy())


@dataclass(frozen=True, slots=True)
class Ranked:
    passage_id: int
    score: float
    topicality: float
    lane: Lane


class Pool:
    def __init__(self, query: Query, candidates: Sequence[Candidate]) -> None:
        # A fixed order settles ties the same way whatever order the files were loaded in.
        self.candidates = sorted(candidates, key=lambda it: (it.row["path"], it.row["position"]))
        self._query = query
        self._rows = [candidate.row for candidate in self.candidates]
        self._vectors = np.array([it.embedding for it in self.candidates], dtype=np.float32)
        theme_discount = 0.07 * np.log(list(query.themes.values()))
        self._lane_fit = (query.probes @ self._vectors.T + theme_discount[:, None, None]).max(0)

    def topicality(
        self, own: lexical.Weights, theme: lexical.Weights, related: lexical.Weights
    ) -> Vectors:
        meaning = self._vectors @ (self._query.whole + self._query.headline) / 2
        score: Vectors = (
            W["meaning"] * meaning
            + W["probe"] * self._lane_fit.max(0)
            + W["own"] * self._lexical(own)
            + W["theme"] * self._lexical(theme)
            + W["related"] * self._lexical(related)
        )
        return score

    def ranked(self, topicality: Vectors, limit: int) -> list[Ranked]:
        """Best first, where each pick counts against others of its text, document and lane."""
        same_text = self._vectors @ self._vectors.T > _SAME_TEXT
        ages = np.array([self._age(row) for row in self._rows])
        documents = np.unique([row["path"] for row in self._rows], return_inverse=True)[1]
        lanes = self._lanes()
        scores = (
            topicality
            + W["neighbour"] * self._best_neighbour(topicality)
            + W["salience"] * np.array([row["salience"] for row in self._rows])
            + np.array([_SEVERITY.get(row["severity"], 0) for row in self._rows])
            - W["age"]
            * np.log1p(ages)
            * np.where(lanes == _LANES.index(Lane.FAILURES), W["incident"], 1)
            - W["superseded"] * (same_text & (ages[None, :] < ages[:, None])).any(1)
        )
        remaining, picks = scores.copy(), []
        for _ in range(min(limit, len(scores))):
            best = int(remaining.argmax())
            picks.append(
                Ranked(
                    self._rows[best]["id"],
                    float(remaining[best]),
                    float(topicality[best]),
                    _LANES[lanes[best]],
                )
            )
            remaining[best] = -np.inf
            remaining -= W["copy"] * same_text[best] + W["document"] * (
                documents == documents[best]
            )
            if len(picks) < 7:
                remaining -= W["lane"] * (lanes == lanes[best])
        return picks

    def _lexical(self, query: lexical.Weights) -> Vectors:
        scores = np.array([lexical.score(query, it.terms) for it in self.candidates], np.float32)
        return scores / np.float32(scores.max() or 1)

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
