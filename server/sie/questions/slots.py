"""What an ask may take from the decision itself: its options and its numbers."""

import re
from collections.abc import Mapping
from string import Formatter

from sie.decisions.model import Brief
from sie.text.quantities import Measure, quantities

_MAX_OPTION_CHARS = 70
_COUNTS = {2: "two", 3: "three", 4: "four", 5: "five"}
_CHANGES_NOTHING = re.compile(
    r"(?:keep|stay|wait|decline|hold|leave|defer|renew|remain|continue|postpone|do nothing|don't"
    r"|do not|no|reject|refuse|status quo)\b|.*\b(?:unchanged|as (?:it )?is)$",
    re.IGNORECASE,
)


def of_decision(brief: Brief) -> dict[str, str]:
    slots: dict[str, str] = {}
    for amount in quantities(f"{brief.title}. {brief.description}"):
        if amount.measure is not Measure.DURATION:
            slots.setdefault(f"our_{amount.measure}", amount.text)
        elif amount.unit == "year" and amount.value > 1:
            slots.setdefault("our_term", re.sub(r"[ -]years?$", " years", amount.text.lower()))
    if count := _COUNTS.get(len(brief.options)):
        slots["options"] = count
    if option := _at_stake(brief):
        slots["option"] = f"“{option}”"
    return slots


def _at_stake(brief: Brief) -> str | None:
    """The first option that would change something, since evidence tests a change."""
    usable = [
        option.rstrip(".")
        for option in brief.options
        if len(option) <= _MAX_OPTION_CHARS and not re.search(r'[?“”"\n]', option)
    ]
    return next((option for option in usable if not _CHANGES_NOTHING.match(option)), None)


def names_in(pattern: str) -> frozenset[str]:
    return frozenset(name for _, name, _, _ in Formatter().parse(pattern) if name and name != "if")


def fill(pattern: str, slots: Mapping[str, str]) -> str:
    condition = f"If you choose {slots['option']}," if "option" in slots else "If you go ahead,"
    return pattern.format_map({"option": "this plan", **slots, "if": condition})
