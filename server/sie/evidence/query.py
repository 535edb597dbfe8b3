"""What to search for: the decision's own words, and what usually bears on its themes."""

import calendar
import math
import re
from collections import Counter
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from sie.decisions.model import Brief
from sie.evidence import themes
from sie.evidence.model import Lane, Query
from sie.evidence.themes import THEMES
from sie.llm.embeddings import Embedder, Vectors
from sie.text.terms import terms

_NAME = re.compile(r"\b[A-Z][A-Z0-9]+s?\b|(?<=[\w,] )[A-Z]\w+|\b[a-z]+(?=\.[a-z]{2,3}\b)")
_CALENDAR = frozenset(terms(" ".join((*calendar.month_name, *calendar.day_name, "Q1 Q2 Q3 Q4"))))
_NAME_WEIGHT = 3.0
_MAX_NAMES = 10
_MAX_TERMS = 60
# A "four-day week" has nothing to do with four machines that stood idle for days.
_MEASURES = frozenset(terms("two three four five six seven eight nine ten day week month year"))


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
    likely = themes.of(brief, embedder)
    theme_terms = {
        term: weight
        for name, weight in reversed(likely.items())
        for term in terms(THEMES[name]["words"])
    }
    probes = np.array([_probes(name, embedder) for name in likely])
    return Query(brief.day, whole, headline, likely, probes, own_terms, theme_terms, names)


def _names(brief: Brief) -> frozenset[str]:
    """Acronyms, and words capitalised inside a sentence. A heading's capitals say nothing."""
    parts = (brief.title, brief.description, *brief.options)
    prose = (part for part in parts if re.search(r"\b[a-z]{5,}", part))
    found = terms(" ".join(name for part in prose for name in _NAME.findall(part)))
    # One that is mentioned once, and not in the title, is an aside.
    title = set(terms(brief.title))
    central = {name for name in found if name in title or found.count(name) > 1}
    return frozenset(sorted(central - _CALENDAR)[:_MAX_NAMES])


@cache
def _probes(theme: str, embedder: Embedder) -> Vectors:
    return embedder.kept([THEMES[theme][lane] for lane in Lane])


def warm_up(embedder: Embedder) -> list[Callable[[], object]]:
    return [partial(_probes, theme, embedder) for theme in THEMES]
