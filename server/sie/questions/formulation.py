"""Asks for each fact, from the patterns in asks/."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sie.decisions.model import Brief
from sie.evidence.cues import compile_cue
from sie.evidence.model import Kind
from sie.llm.embeddings import Embedder
from sie.questions import slots
from sie.questions.model import Candidate, Category, Fact, Origin
from sie.text import wording

ASKS = {
    theme: categories
    for name in ("general", "duties", "market", "money", "operations", "people", "services")
    for theme, categories in wording.read("sie.questions", f"asks/{name}.toml").items()
}

_SHORTHAND = {
    "{share}": r"[\d.]+%",
    "{price}": r"costs?|spend\w*|pay|paying|bills?|rent|budget|fees?|prices?|per (?:month|year)",
    "{past}": r"was|were|had|last year",
    "{change}": r"grew|rose|fell|drop\w*|increased?|decreased?|declined?|(?:up|down)(?= \d)|growth",
}
EVIDENT_THEME = 0.4
_TYPICAL_FIT = 0.4
_BEST_FIT = 0.65


@dataclass(frozen=True, slots=True)
class Pattern:
    theme: str
    category: Category
    text: str
    kinds: tuple[Kind, ...]
    slot_names: frozenset[str]
    like: str | None
    min_fit: float
    about: re.Pattern[str] | None
    not_about: re.Pattern[str] | None
    when: re.Pattern[str] | None
    worth: float

    def suits(self, fact: Fact, filled: Mapping[str, str]) -> bool:
        finding = fact.finding
        said = f"{finding.table_header} {finding.quote}"
        return (
            (not fact.kinds.isdisjoint(self.kinds) if self.kinds else fact.partner is None)
            and self.slot_names - {"option"} <= filled.keys()
            and (self.about is None or self.about.search(said) is not None)
            and (self.not_about is None or self.not_about.search(said) is None)
        )


def _pattern(theme: str, category: str, entry: Mapping[str, Any]) -> Pattern:
    about, not_about, when = (_cue(entry.get(key)) for key in ("about", "not", "when"))
    names = slots.names_in(entry["ask"])
    # The more an ask demands of its premise, the more surely it follows from it.
    worth = (
        entry.get("worth", 0)
        + 0.15 * (about is not None)
        + 0.1 * ("on" in entry)
        + 0.1 * bool(names - {"option", "options", "since"})
    )
    # One of a few rare words shows the subject. One of many common ones shows little.
    min_fit = min(0.28 + 0.015 * entry.get("about", "").count("|"), 0.34)
    kinds = tuple(map(Kind, entry.get("on", "").split()))
    return Pattern(
        theme,
        Category(category),
        entry["ask"],
        kinds,
        names,
        entry.get("like"),
        min_fit,
        about,
        not_about,
        when,
        worth,
    )


def _cue(pattern: str | None) -> re.Pattern[str] | None:
    if pattern is None:
        return None
    return compile_cue(re.sub(r"\{[a-z]+\}", lambda name: _SHORTHAND[name[0]], pattern))


PATTERNS = tuple(
    _pattern(theme, category, entry)
    for theme, categories in ASKS.items()
    for category, entries in categories.items()
    for entry in entries
)


def formulate(
    brief: Brief, themes: Mapping[str, float], facts: Sequence[Fact], embedder: Embedder
) -> Iterator[Candidate]:
    text, ours = brief.text, slots.of_decision(brief)
    patterns = [
        (pattern, pattern.worth + 0.3 * themes.get(pattern.theme, 0))
        for pattern in PATTERNS
        if pattern.theme == "general" or themes.get(pattern.theme, 0) >= EVIDENT_THEME
        if pattern.when is None or pattern.when.search(text)
    ]
    for fact in facts:
        filled = {**ours, **slots.of_fact(fact, brief)}
        for pattern, worth in patterns:
            if pattern.suits(fact, filled) and (fit := _fit(pattern, fact, embedder)) is not None:
                kind = _kind(pattern, fact)
                snippet = fact.hit.snippet
                yield Candidate(
                    unknown=f"{kind}:{snippet.source.path}@{snippet.start + fact.finding.start}",
                    category=pattern.category,
                    ask=slots.fill(pattern.text, filled),
                    origin=Origin.EVIDENCE,
                    kind=kind,
                    pattern=pattern.text,
                    score=round(fact.relevance + worth + fit, 3),
                    fact=fact,
                )


def _fit(pattern: Pattern, fact: Fact, embedder: Embedder) -> float | None:
    """What to add for how well the ask follows from the fact, or None if it does not."""
    if pattern.like is None:
        # A general ask brings no subject of its own, so the fact must be plainly on the decision's.
        return -1.0 * (1 - fact.directness)
    similarity = float(fact.embedding @ embedder.one(pattern.like))
    return 2 * (min(similarity, _BEST_FIT) - _TYPICAL_FIT) if similarity > pattern.min_fit else None


def _kind(pattern: Pattern, fact: Fact) -> str:
    if "subject" in pattern.slot_names:
        return "gap"
    return next((kind for kind in (*pattern.kinds, *Kind) if kind in fact.kinds), Kind.FIGURE)
