"""What a decision is about, judged by its likeness to invented ones and by its words."""

import math
from collections import Counter
from functools import cache

import numpy as np

from sie.decisions.model import Brief
from sie.llm.embeddings import Embedder, Vectors, unit
from sie.text import wording
from sie.text.terms import term_set

THEMES = wording.read("sie.evidence", "themes.toml")
EXAMPLES = {
    theme: lines.strip().splitlines()
    for name in ("duties", "market", "money", "operations", "people", "services")
    for theme, lines in wording.read("sie.evidence", f"examples/{name}.toml").items()
}

_SIGNS = [term_set(theme["signs"]) for theme in THEMES.values()]
_PER_DECISION = 3
_WORDS_AGAINST_MEANING = 0.4
_SMOOTHING = 2.0
# A theme is e times likelier for this much more likeness to its examples.
_LIKENESS_PER_STEP = 0.06
_SIGN_WEIGHT = 0.7
_EVIDENT = 3.3


def of(brief: Brief, embedder: Embedder) -> dict[str, float]:
    """The likeliest first, with a weight of 1 if it is evident and less in doubt."""
    everywhere, title, kind = map(term_set, (brief.text, brief.title, brief.decision_type))
    meaning = unit(embedder.one(brief.text) + embedder.one(brief.headline))
    likeness = _recogniser(embedder).likeness(meaning, everywhere, title, kind)
    shared = [
        math.sqrt(len(signs & everywhere) + len(signs & title)) + bool(signs & kind)
        for signs in _SIGNS
    ]
    strength = likeness / _LIKENESS_PER_STEP + _SIGN_WEIGHT * np.array(shared)
    likelihood = np.exp(strength - max(strength.max(), _EVIDENT))
    names = list(THEMES)
    return {
        names[position]: round(float(likelihood[position]), 3) or 0.001
        for position in np.argsort(-likelihood, kind="stable")[:_PER_DECISION]
    }


class _Recogniser:
    """Ridge regression from a text's vector and terms to its theme, fitted to the examples."""

    def __init__(self, embedder: Embedder) -> None:
        texts = [[*EXAMPLES[name], theme["signs"]] for name, theme in THEMES.items()]
        lines = [line for examples in texts for line in examples]
        counts = Counter(term for line in lines for term in sorted(term_set(line)))
        self._columns = {term: column for column, term in enumerate(counts)}
        self._rarity = np.log(len(lines) / np.array(list(counts.values()), np.float32))
        words = np.array([self._words(term_set(line)) for line in lines])
        rows = np.hstack([embedder.kept(lines), words])
        themes = np.eye(len(texts), dtype=np.float32).repeat([len(it) for it in texts], axis=0)
        likenesses = rows @ rows.T
        likenesses[np.diag_indices(len(rows))] += _SMOOTHING
        self._weights = rows.T @ np.linalg.solve(likenesses, themes)

    def likeness(self, meaning: Vectors, *said: frozenset[str]) -> Vectors:
        return np.asarray(np.hstack([meaning, self._words(*said)]) @ self._weights)

    def _words(self, *said: frozenset[str]) -> Vectors:
        columns = [self._columns[it] for terms in said for it in terms if it in self._columns]
        counts = np.bincount(columns, minlength=len(self._columns)).astype(np.float32)
        return unit(counts * self._rarity) * np.float32(math.sqrt(_WORDS_AGAINST_MEANING))


_recogniser = cache(_Recogniser)
