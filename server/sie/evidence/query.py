"""What to search for: the decision's own words, and what usually bears on its themes."""

import calendar
import math
import re
from collections import Counter
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from sie.decisions.model import Brief
from sie.evidence.model import Lane, Query
from sie.llm.embeddings import Embedder, Vectors
from sie.text import wording
from sie.text.terms import terms

THEMES = wording.read("sie.evidence", "themes.toml")

_SIGNS = [frozenset(terms(theme["signs"])) for theme in THEMES.values()]
_THEMES_PER_DECISION = 3
_NAME = re.compile(r"\b[A-Z][A-Z0-9]+s?\b|(?<=[\w,] )[A-Z]\w+|\b[a-z]+(?=\.[a-z]{2,3}\b)")
_CALENDAR = frozenset(terms(" ".join((*calendar.month_name, *calendar.day_name, "Q1 Q2 Q3 Q4"))))
_NAME_WEIGHT = 3.0
_MAX_NAMES = 10
_MAX_TERMS = 60
# A "four-day week" has nothing to do with four machines that stood idle for days.
_MEASURES = frozenset(terms("two three four five six seven eight nine ten day week month year"))
# One shared word counts as much as this difference in cosine, and makes a theme e times likelier.
_SIMILARITY_PER_SIGN = 0.15
_EVIDENT = 3.5


def build(brief: Brief, embedder: Embedder) -> Query:
    whole, headline = embedder.one(brief.text), embedder.one(brief.headline)
    headline_terms = set(terms(brief.headline))
    said = terms(f"{brief.headline} {brief.text}")
    counts = Counter(term for term in said if term not in _MEASURES)
    own_terms = {
        term: 2.0 if term in headline_terms else math.sqrt(min(count, 3))
        for term, count in counts.most_common(_MAX_TERMS)
    }
    names = _names(brief)
    own_terms |= dict.fromkeys(sorted(names), _NAME_WEIGHT)
    themes = _themes(brief, _sign_vectors(embedder) @ (whole + headline) / 2)
    theme_terms = {
        term: weight
        for name, weight in reversed(themes.items())
        for term in terms(THEMES[name]["words"])
    }
    probes = np.array([_probes(name, embedder) for name in themes])
    return Query(brief.day, whole, headline, themes, probes, own_terms, theme_terms, names)


def _names(brief: Brief) -> frozenset[str]:
    """Acronyms, and words capitalised inside a sentence. A heading's capitals say nothing."""
    parts = (brief.title, brief.description, *brief.options)
    prose = (part for part in parts if re.search(r"\b[a-z]{5,}", part))
    found = terms(" ".join(name for part in prose for name in _NAME.findall(part)))
    # One that is mentioned once, and not in the title, is an aside.
    title = set(terms(brief.title))
    central = {name for name in found if name in title or found.count(name) > 1}
    return frozenset(sorted(central - _CALENDAR)[:_MAX_NAMES])


def _themes(brief: Brief, similarity: np.ndarray) -> dict[str, float]:
    everywhere, title, kind = (
        set(terms(it)) for it in (brief.text, brief.title, brief.decision_type)
    )
    shared = [
        math.sqrt(len(signs & everywhere) + len(signs & title)) + bool(signs & kind)
        for signs in _SIGNS
    ]
    strength = similarity / _SIMILARITY_PER_SIGN + shared
    likelihood = np.exp(strength - max(strength.max(), _EVIDENT))
    names = list(THEMES)
    return {
        names[position]: round(float(likelihood[position]), 3) or 0.001
        for position in np.argsort(-likelihood, kind="stable")[:_THEMES_PER_DECISION]
    }


@cache
def _sign_vectors(embedder: Embedder) -> Vectors:
    return embedder.many([theme["signs"] for theme in THEMES.values()])


@cache
def _probes(theme: str, embedder: Embedder) -> Vectors:
    return embedder.many([THEMES[theme][lane] for lane in Lane])


def warm_up(embedder: Embedder) -> list[Callable[[], object]]:
    return [partial(_probes, theme, embedder) for theme in THEMES]
