"""Which kinds of finding a sentence is, and the slots that an ask can be built from."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from sie.evidence.cues import CUES
from sie.evidence.model import Kind
from sie.text.outline import Form, Statement
from sie.text.quantities import Measure, Quantity, periods, quantities

Slots = dict[str, str]

_PHRASE_END = r"(?=[.;:(]|, (?:which|so|but|and we|as)\b| [-–—] | because | which | so that |$)"
_OBJECT = re.compile(rf" ([^.;:()“”\"]{{3,70}}?){_PHRASE_END}")
_WHETHER = re.compile(
    rf"\b(?:whether|if) (?!they |it |this )((?:(?! or )[^.,;:()“”\"]){{10,90}}?){_PHRASE_END}"
)
_GOAL = re.compile(
    rf"\b(?:is|remains|be|aim|intend|strive|want) to ([^.,;:()“”\"]{{8,70}}?){_PHRASE_END}"
)
_BARE_NUMBER = re.compile(
    r" (?:about |around |roughly |approximately |~)?(\d[\d,]*)\b(?![.:%/-]\d)"
)
_PROPOSED = re.compile(r"\b(?:want to|propos\w+|plan to|suggest\w*|whether)\b")
_MAX_GOAL_CHARS = 80
_STAKE_REACH = 22
_PLAIN_CUES = {
    "unmeasured": Kind.UNMEASURED,
    "disclaimer": Kind.DISCLAIMER,
    "stretched": Kind.STRETCHED_TEAM,
    "assumption": Kind.ASSUMPTION,
    "dependency": Kind.DEPENDENCY,
    "obstacle": Kind.OBSTACLE,
    "burden": Kind.BURDEN,
    "tension": Kind.TENSION,
    "lesson": Kind.LESSON,
}


@dataclass(frozen=True, slots=True)
class Sentence:
    statement: Statement
    amounts: list[Quantity]
    is_opinion: bool

    @property
    def text(self) -> str:
        return self.statement.text

    def cue(self, name: str) -> re.Match[str] | None:
        return CUES[name].search(self.text)

    def is_under(self, heading_cue: str) -> bool:
        is_item = self.statement.form in (Form.ITEM, Form.OPEN_TASK)
        context = (*self.statement.headings[-1:], self.statement.lead[-40:])
        is_first = is_item and self.statement.opens_block
        return is_first and any(CUES[heading_cue].search(line) for line in context)

    def is_hypothetical(self, cue: re.Match[str]) -> bool:
        return CUES["hypothetical"].search(self.text, 0, cue.start()) is not None


def recognise(sentence: Sentence) -> tuple[tuple[Kind, ...], Slots]:
    kinds: list[Kind] = []
    slots: Slots = {}
    for recogniser in _RECOGNISERS:
        for kind, found in recogniser(sentence):
            kinds.append(kind)
            slots |= found
    return tuple(kinds), slots


def _failures(sentence: Sentence) -> Iterator[tuple[Kind, Slots]]:
    cue = sentence.cue("failure")
    if sentence.is_under("action_heading"):
        return
    if (cue and not sentence.is_hypothetical(cue)) or sentence.is_under("failure_heading"):
        yield Kind.FAILURE, {}
        if sentence.amounts:
            yield Kind.PRICED_PRECEDENT, {}
        if (again := sentence.cue("repeat")) and not sentence.is_hypothetical(again):
            yield Kind.RECURRING_FAILURE, {}


def _exclusions(sentence: Sentence) -> Iterator[tuple[Kind, Slots]]:
    if (cue := sentence.cue("exclusion")) and not sentence.is_hypothetical(cue):
        excluded = None if cue[0].endswith("ed") else _OBJECT.match(sentence.text, cue.end())
        yield Kind.ADMITTED_EXCLUSION, {"excluded": excluded[1].strip()} if excluded else {}


def _ceilings(sentence: Sentence) -> Iterator[tuple[Kind, Slots]]:
    for cue in reversed(list(CUES["ceiling"].finditer(sentence.text))):
        near = [each.text for each in sentence.amounts if 0 < each.start - cue.end() <= 16]
        bare = _BARE_NUMBER.match(sentence.text, cue.end())
        if bare and not re.fullmatch(r"(19|20)\d\d|[01]", bare[1]):
            near.append(bare[1].rstrip(","))
        if near:
            yield Kind.MEASURED_CEILING, {"limit": near[0]}
            return


def _rules(sentence: Sentence) -> Iterator[tuple[Kind, Slots]]:
    # What one person says should be done is not a rule.
    cue = sentence.cue("rule")
    if cue and not sentence.is_opinion and not _is_aside(sentence.text, cue.start()):
        yield Kind.STANDING_RULE, {}


def _is_aside(text: str, position: int) -> bool:
    before = text[:position]
    return before.count("(") > before.count(")") or _PROPOSED.search(before) is not None


def _cliffs(sentence: Sentence) -> Iterator[tuple[Kind, Slots]]:
    for cue in CUES["cliff"].finditer(sentence.text):
        for period in periods(sentence.text):
            if 0 < period.start - cue.end() <= 14:
                yield Kind.DATED_CLIFF, {"date": period.text, "last_day": str(period.last_day)}
                return


def _actions(sentence: Sentence) -> Iterator[tuple[Kind, Slots]]:
    # Unticked boxes elsewhere are mostly a form's boilerplate.
    if sentence.is_under("action_heading") and not sentence.cue("closed"):
        yield Kind.OPEN_ACTION, {}


def _doubts(sentence: Sentence) -> Iterator[tuple[Kind, Slots]]:
    cue = sentence.cue("doubt")
    if cue and not sentence.is_hypothetical(cue):
        whether = _WHETHER.match(sentence.text, cue.end() + 1)
        yield Kind.RECORDED_DOUBT, {"whether": whether[1]} if whether else {}
    if sentence.cue("risk") or sentence.is_under("risk_heading"):
        yield Kind.RISK, {}


def _priorities(sentence: Sentence) -> Iterator[tuple[Kind, Slots]]:
    if sentence.is_under("priority_heading"):
        goal = sentence.text.rstrip(".")
        is_usable = len(goal) <= _MAX_GOAL_CHARS and re.fullmatch(r"[A-Z][^:“”\"(]+", goal)
        yield Kind.PRIORITY, {"goal": goal} if is_usable else {}
    elif (cue := sentence.cue("priority")) and not sentence.is_opinion:
        stated = _GOAL.search(sentence.text, cue.start())
        leans = stated and re.search(r"\b(?:this|that|these|it|them)\b", stated[1])
        yield Kind.PRIORITY, {"goal": stated[1]} if stated and not leans else {}


def _voices(sentence: Sentence) -> Iterator[tuple[Kind, Slots]]:
    """A group that is merely named has no voice to miss: it must have a stake."""
    text = sentence.text
    for group in CUES["group"].finditer(text):
        after = CUES["stake"].search(text, group.end())
        is_acting = after and after.start() - group.end() <= _STAKE_REACH
        if is_acting or CUES["harm"].search(text, max(0, group.start() - 30), group.start()):
            before = text[: group.start()].split()[-1:]
            kind = before if before and CUES["group_kind"].fullmatch(before[0]) else []
            name = " ".join([*kind, group[0]]).lower()
            yield Kind.VOICE, {"group": name if name.endswith("s") else f"the {name}"}
            return


def _figures(sentence: Sentence) -> Iterator[tuple[Kind, Slots]]:
    if any(each.measure is not Measure.DURATION or each.value > 1 for each in sentence.amounts):
        yield Kind.FIGURE, {}


def amount_slots(quote: str) -> Slots:
    """An ask may say "that 20%" only where the quotation leaves no doubt which is meant."""
    found = quantities(quote)
    counts = Counter(amount.measure for amount in found)
    slots = {str(each.measure): each.text for each in found if counts[each.measure] == 1}
    slots |= {"amount": found[0].text} if len(found) == 1 else {}
    return {name: amount[0].lower() + amount[1:] for name, amount in slots.items()}


def _plain_cues(sentence: Sentence) -> Iterator[tuple[Kind, Slots]]:
    for name, kind in _PLAIN_CUES.items():
        if (cue := sentence.cue(name)) and not sentence.is_hypothetical(cue):
            yield kind, {}


_RECOGNISERS: tuple[Callable[[Sentence], Iterator[tuple[Kind, Slots]]], ...] = (
    _failures,
    _exclusions,
    _ceilings,
    _rules,
    _cliffs,
    _actions,
    _doubts,
    _priorities,
    _voices,
    _plain_cues,
    _figures,
)
