"""What an ask may take from the decision itself: its options and its numbers."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from string import Formatter

from sie.decisions.model import Brief
from sie.questions import courses
from sie.questions.courses import Course
from sie.questions.model import Fact
from sie.text.quantities import Measure, quantities
from sie.text.terms import term_set, terms, words

_MAX_OPTION_CHARS = 70
_COUNTS = {2: "two", 3: "three", 4: "four", 5: "five"}
_MARK = re.compile(r"(?<= )[A-Z]\w+|\w{8,}")
_CHANGES_NOTHING = re.compile(
    r"(?:keep|stay|wait|decline|hold|leave|defer|renew|remain|continue|postpone|do nothing|don't"
    r"|do not|no|reject|refuse|status quo)\b|.*\b(?:unchanged|as (?:it )?is)$",
    re.IGNORECASE,
)
_BARE_ASSENT = re.compile(
    r"(?:yes|ok|go|go ahead|proceed|approve|accept|agree|do it)", re.IGNORECASE
)


def of_decision(brief: Brief) -> dict[str, str]:
    slots: dict[str, str] = {}
    for amount in quantities(f"{brief.title}. {brief.description}"):
        if amount.measure is not Measure.DURATION:
            # A sentence may begin with it, as in "Ten dollars a month would do".
            said = re.sub(r"^[A-Z][a-z]+", lambda word: word[0].lower(), amount.text)
            slots.setdefault(f"our_{amount.measure}", said)
        elif amount.unit == "year" and amount.value > 1:
            slots.setdefault("our_term", re.sub(r"[ -]years?$", " years", amount.text.lower()))
    if count := _COUNTS.get(len(brief.options)):
        slots["options"] = count
    option = _at_stake(brief)
    if option and not _BARE_ASSENT.fullmatch(option):
        slots["option"] = f"“{option}”"
    return slots


def course(brief: Brief) -> Course:
    """The option at stake comes first, since the asks name it."""
    return courses.of(_at_stake(brief)) or courses.of(brief.title) or Course.GO_ON


def of_fact(fact: Fact, brief: Brief) -> dict[str, str]:
    slots = dict(fact.slots)
    # A fact that names what only one option involves is about that option.
    said = term_set(fact.finding.quote)
    named = [option for option, marks in _changes(brief).items() if said & marks]
    is_named = len(named) == 1 and courses.of(named[0]) in (None, course(brief))
    return slots | ({"option": f"“{named[0]}”"} if is_named else {})


def _at_stake(brief: Brief) -> str:
    return next(iter(_changes(brief)), "")


@lru_cache(maxsize=64)
def _changes(brief: Brief) -> dict[str, set[str]]:
    """The options that would change something, each with the names and long words only it has.

    One that the title puts forward comes first, even if it is to renew or keep something.
    """
    usable = [
        option.rstrip(".")
        for option in brief.options
        if len(option) <= _MAX_OPTION_CHARS and not re.search(r'[?“”"\n]', option)
    ]
    title = set(words(brief.title))
    proposed = [it for it in usable if " " in it and title.issuperset(words(it))]
    changing = [it for it in usable if not _CHANGES_NOTHING.match(it)]
    if wanted := courses.of(brief.title):
        changing.sort(key=lambda it: courses.of(it) not in (None, wanted))
    counts = Counter(terms(brief.text))
    return {
        option: {term for term in terms(" ".join(_MARK.findall(option))) if counts[term] == 1}
        for option in [*(proposed if len(proposed) == 1 else ()), *changing]
    }


def names_in(pattern: str) -> frozenset[str]:
    return frozenset(name for _, name, _, _ in Formatter().parse(pattern) if name and name != "if")


def without_slots(pattern: str) -> str:
    return " ".join("".join(text for text, *_ in Formatter().parse(pattern)).split())


def fill(pattern: str, slots: Mapping[str, str]) -> str:
    condition = f"If you choose {slots['option']}," if "option" in slots else "If you go ahead,"
    return pattern.format_map({"option": "your plan", **slots, "if": condition})
