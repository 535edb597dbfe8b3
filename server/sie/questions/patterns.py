"""The patterns in asks/, and what each demands of its premise."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sie.evidence.cues import compile_cue
from sie.evidence.model import Kind
from sie.evidence.themes import THEMES
from sie.questions import slots
from sie.questions.courses import Course
from sie.questions.model import Category, Fact
from sie.text import wording

ON_ANY_THEME = frozenset({"general", "shape"})
ENDING = "ending"
ASKS = {
    theme: wording.read("sie.questions", f"asks/{theme}.toml")
    for theme in (*sorted(ON_ANY_THEME), ENDING, *THEMES)
}

_SHARP = frozenset(
    {Kind.MEASURED_CEILING, Kind.STANDING_RULE, Kind.DATED_CLIFF, Kind.CONFLICTING_FIGURES}
    | {Kind.RECURRING_FAILURE, Kind.COMPETING_PRIORITIES}
)
"""These say enough to shape an ask by themselves. "This risk" or "this cost" seldom does."""

_SHORTHAND = {
    "{share}": r"[\d.]+%",
    "{price}": r"costs?|spend\w*|pay|paying|bills?|rent|budget|fees?|prices?|per (?:month|year)",
    "{fall}": r"fell|drop\w*|decreased?|declined?|down|shrank",
    "{trade}": r"revenue|sales|demand|orders|bookings|income|shipped|sold",
    "{spare}": r"left|remaining|unallocated|unspent|unreserved|uncommitted|headroom",
    "{condition}": r"only (?:\w+ ){0,3}(?:if|when|after|once)|until|unless|provided that",
    "{prohibition}": r"we (?:avoid|never|will not|won't|don't plan)|policy|must not|frozen|freeze",
    "{project}": r"order|build|launch|release|deadline|date|move|migrate|deliver\w*|switch to",
    "{retreat}": r"stop|drop|discontinue|withdraw|retire|close|shut|remove",
    "{plan}": r"we(?: \w+ly| also)? (?:plan|intend|are planning|are going) to|our plan is",
    "{refusal}": r"hesitant|reluctant|decided (?:not to|against)|rejected|ruled out|turned down",
    "{tendency}": r"tends? to|usually|typically|historically|rarely|seldom",
    "{requirement}": r"requirements?|(?:is|are) required|prerequisites?",
    "{benefit}": r"(?:allow|enable|help)(?:s|ed|d)? us|lets us|we benefit(?:ed)? from|saved us",
    "{warning}": r"if\b.*\b(?:would|will|could) (?:\w+ )?(?:block|fail|lose|break|run out|stop)",
    "{departure}": r"resigned|stepped down|stepping down|left the (?:team|company|project)",
    "{past}": r"was|were|had|last year",
    "{change}": r"grew|rose|fell|drop\w*|increased?|decreased?|declined?|(?:up|down)(?= \d)|growth",
}


@dataclass(frozen=True, slots=True, eq=False)
class Pattern:
    theme: str
    category: Category
    text: str
    kinds: tuple[Kind, ...]
    slot_names: frozenset[str]
    like: str | None
    about: re.Pattern[str] | None
    not_about: re.Pattern[str] | None
    when: re.Pattern[str] | None
    course: Course | None
    worth: float

    def suits_words_of(self, fact: Fact) -> bool:
        said = f"{fact.finding.table_header} {fact.finding.quote}"
        return (self.about is None or self.about.search(said) is not None) and (
            self.not_about is None or self.not_about.search(said) is None
        )


def _pattern(theme: str, category: str, entry: Mapping[str, Any]) -> Pattern:
    about, not_about, when = (_cue(entry.get(key)) for key in ("about", "not", "when"))
    names = slots.names_in(entry["ask"])
    kinds = tuple(map(Kind, entry.get("on", "").split()))
    is_sharp = bool(kinds) and _SHARP.issuperset(kinds)
    is_vague = not (when or "like" in entry or is_sharp)
    # The more an ask demands of its premise, the more surely it follows from it.
    worth = (
        entry.get("worth", 0)
        + 0.15 * (about is not None)
        + 0.1 * bool(kinds)
        + 0.3 * is_sharp
        - 0.7 * is_vague
        + 0.15 * bool(names - {"option", "options", "since", "age"})
    )
    return Pattern(
        theme=theme,
        category=Category(category),
        text=entry["ask"],
        kinds=kinds,
        slot_names=names,
        like=entry.get("like"),
        about=about,
        not_about=not_about,
        when=when,
        course=Course(entry["course"]) if "course" in entry else None,
        worth=worth,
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
