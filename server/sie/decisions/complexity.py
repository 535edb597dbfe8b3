"""Whether a decision is routine or complex, and why. In doubt it is complex."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sie.decisions.model import Brief
from sie.text import wording
from sie.text.quantities import Measure, quantities

_RULES = wording.read("sie.decisions", "complexity.toml")
_STAKES = {
    reason: re.compile(rf"\b(?:{'|'.join(signs.split())})\b", re.IGNORECASE)
    for reason, signs in _RULES["stakes"].items()
}
_ROUTINE = re.compile(rf"\b(?:{'|'.join(_RULES['routine'].split())})\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Complexity:
    is_routine: bool
    reasons: tuple[str, ...]


def detect(brief: Brief) -> Complexity:
    text = f"{brief.text} {brief.decision_type.replace('_', ' ')}"
    if reasons := tuple(dict.fromkeys(_stakes(brief, text))):
        return Complexity(False, reasons)
    if sign := _ROUTINE.search(text):
        return Complexity(True, (f"It reads as routine (“{sign[0]}”), and shows no high stakes.",))
    return Complexity(False, ("Nothing in it shows that it is routine.",))


def _stakes(brief: Brief, text: str) -> Iterator[str]:
    for reason, signs in _STAKES.items():
        if sign := signs.search(text):
            yield f"{reason} (“{sign[0]}”)."
    for amount in quantities(text):
        if amount.measure is Measure.MONEY and amount.value >= _RULES["large_sum"]:
            yield f"A large sum is at stake ({amount.text})."
        elif amount.unit == "year" and amount.value > 1:
            yield f"It reaches years ahead ({amount.text})."
    if len(brief.options) >= _RULES["many_options"]:
        yield f"It has {len(brief.options)} options."
