"""The courses of action that a decision offers, and how to tell which one a sentence means."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sie.decisions.model import Brief
from sie.evidence.cues import compile_cue
from sie.scenarios.model import WORDING, Content, Statement
from sie.text.terms import terms

_ENDORSEMENT = re.compile(
    r"\s*[(\[](?:recommended|preferred|best|optimal)[^)\]]*[)\]]", re.IGNORECASE
)
_NAME = re.compile(r"(?<=\w )[A-Z]\w+")
_LONG_WORD = re.compile(r"\w{8,}")
_SHAPES = [(compile_cue(shape["signs"]), shape["ask"]) for shape in WORDING["shapes"]]
_MAX_TITLE_CHARS = 255


@dataclass(frozen=True, slots=True, eq=False)
class Course:
    key: str
    outline: Content
    marks: frozenset[str] = frozenset()
    """The words that this option has and no other does."""
    sure_marks: frozenset[str] = frozenset()
    """Those that are enough alone: names, and rare words that the decision uses nowhere else."""

    def brief_within(self, decision: Brief) -> Brief:
        """What to search for: the decision, as if this were its only option."""
        if not self.marks:
            return decision
        return replace(decision, title=f"{decision.title} {self.outline.title}", options=())


def of(brief: Brief) -> list[Course]:
    options = [_option(brief, number) for number in range(len(brief.options))]
    generic = [_generic(key) for key in WORDING["courses"]]
    return options if len(options) > 1 else [*options, *generic[len(options) :]]


def meant(sentence: str, courses: Sequence[Course]) -> Course | None:
    """The one option that a sentence plainly names. A single common word is not enough."""
    said = set(terms(sentence))
    named = [it for it in courses if it.sure_marks & said or len(it.marks & said) > 1]
    return named[0] if len(named) == 1 else None


def _option(brief: Brief, number: int) -> Course:
    title = _ENDORSEMENT.sub("", brief.options[number]) or brief.options[number]
    uses = Counter(term for option in brief.options for term in set(terms(option)))
    marks = frozenset(term for term in terms(title) if uses[term] == 1)
    names = set(terms(" ".join(_NAME.findall(title))))
    rare = marks if len(marks) == 1 else set(terms(" ".join(_LONG_WORD.findall(title))))
    setting = set(terms(f"{brief.title} {brief.description}"))
    sure_marks = marks & (names | (rare - setting))
    return Course(f"option:{number + 1}", _outline(title[:_MAX_TITLE_CHARS]), marks, sure_marks)


def _generic(key: str) -> Course:
    it = WORDING["courses"][key]
    gain, loss = Statement(it["optimizes_for"]), Statement(it["sacrifices"])
    stated = {"description": it["description"], "optimizes_for": (gain,), "sacrifices": (loss,)}
    return Course(key, replace(_outline(it["title"]), **stated))


def _outline(title: str) -> Content:
    asks = [ask.format(title=title) for signs, ask in _SHAPES if signs.search(title)]
    return Content(title, unresolved=tuple(map(Statement, asks[:1])))
