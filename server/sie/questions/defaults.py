"""The questions asked where the documents offer nothing better."""

from collections.abc import Iterator, Mapping

from sie.decisions.model import Brief
from sie.questions import slots
from sie.questions.courses import Course
from sie.questions.model import Candidate, Category, Origin
from sie.text import wording
from sie.text.terms import words

BUILT_IN = wording.read("sie.questions", "defaults.toml")

OwnDefaults = Mapping[Category, str]
"""A tenant's replacements for one type of decision."""

_SCORES = {"own": 0.1, "typed": 0.0, "general": -0.1}


def _spelling(name: str) -> str:
    return "_".join(words(name.replace("&", " and ")))


_TYPE_BY_NAME = {
    _spelling(name): key
    for key, entry in BUILT_IN.items()
    for name in (key, *entry.get("names", ()))
}
_TYPE_BY_THEME = {
    theme: key for key, entry in BUILT_IN.items() for theme in entry.get("themes", ())
}


def type_key(decision_type: str) -> str:
    """One key for all spellings of a type: "S&OP" and "sop" are the same."""
    spelling = _spelling(decision_type)
    return _TYPE_BY_NAME.get(spelling, spelling)


def themes_of(decision_type: str) -> list[str]:
    return list(BUILT_IN.get(type_key(decision_type), {}).get("themes", ()))


def built_in(key: str) -> dict[Category, str]:
    return {category: BUILT_IN.get(key, BUILT_IN["general"])[category] for category in Category}


def candidates(brief: Brief, theme: str | None, own: OwnDefaults) -> Iterator[Candidate]:
    key = type_key(brief.decision_type)
    if key == "general" or key not in BUILT_IN:
        key = _TYPE_BY_THEME.get(theme or "", "general")
    if slots.course(brief) is Course.END:
        key = BUILT_IN[key].get("if_ending", key)
    ours = slots.of_decision(brief)
    for category, ask in own.items():
        yield _candidate(category, ask, ask, "own")
    # The general ones stay in the running, in case an ask that names an option fails a check.
    for source, name in ({key: "typed"} | {"general": "general"}).items():
        for category, pattern in built_in(source).items():
            yield _candidate(category, slots.fill(pattern, ours), pattern, name)
    for category, pattern in built_in("general").items():
        yield _candidate(category, slots.fill(pattern, {}), pattern, "general")


def _candidate(category: Category, ask: str, pattern: str, source: str) -> Candidate:
    return Candidate(
        f"default:{category}", category, ask, Origin.DEFAULT, "default", pattern, _SCORES[source]
    )
