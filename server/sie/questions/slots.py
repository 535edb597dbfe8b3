"""What an ask may take from the decision itself: its options and its numbers."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from string import Formatter

from sie.decisions.model import Brief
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
    if changes := _changes(brief):
        slots["option"] = f"“{next(iter(changes))}”"
    return slots


def of_fact(fact: Fact, brief: Brief) -> dict[str, str]:
    slots = dict(fact.slots)
    # A fact that names what only one option involves is about that option.
    said = term_set(fact.finding.quote)
    named = [option for option, marks in _changes(brief).items() if said & marks]
    return slots | ({"option": f"“{named[0]}”"} if len(named) == 1 else {})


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
