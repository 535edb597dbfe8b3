"""Sorting answers into the state vector. Nothing is inferred, merged or averaged."""

import re
from collections.abc import Iterator, Sequence
from uuid import UUID, uuid5

from sentencex import segment

from sie.judgments.model import Judgment
from sie.questions.model import Category, Question
from sie.state.model import Item, StateVector
from sie.text.quantities import spoken_date

_PRIORITY = re.compile(
    r"\b(?:priorit\w+|matters? m(?:ore|ost)|comes? first|most important|non-negotiable|above all"
    r"|protect\w*|we (?:must|will not|won['’]t))\b",
    re.IGNORECASE,
)
_TRADE_OFF = re.compile(
    r"\b(?:accept\w*|sacrific\w+|g[ia]ves? (?:up|way)|at the (?:cost|expense) of|rather than"
    r"|live with|willing to|even if|trade-?offs?)\b",
    re.IGNORECASE,
)
_UNCERTAIN = re.compile(
    r"\b(?:(?:do not|don['’]t) (?:yet )?know|not (?:yet )?(?:sure|known|confirmed)|no idea|unsure"
    r"|unclear|unknown|unconfirmed|uncertain|nobody knows|need to (?:check|find out|confirm))\b",
    re.IGNORECASE,
)

Exchange = tuple[Question, Judgment]


def paired(questions: Sequence[Question], judgments: Sequence[Judgment]) -> list[Exchange]:
    return [
        (q, judgment) for q in questions for judgment in judgments if judgment.question_id == q.id
    ]


def derive(decision_id: UUID, exchanges: Sequence[Exchange]) -> StateVector | None:
    if not exchanges:
        return None
    answered = [exchange for exchange in exchanges if not exchange[1].needs_more_data]
    deferred = [_item(q, j, said(j)) for q, j in exchanges if j.needs_more_data]
    return StateVector(
        id=uuid5(decision_id, "state vector"),
        strategic_priorities=tuple(_choices_and(_PRIORITY, answered)),
        acknowledged_tradeoffs=tuple(_choices_and(_TRADE_OFF, answered)),
        unresolved_uncertainties=(*deferred, *_sentences(_UNCERTAIN, answered)),
        human_justification="\n\n".join(f"{q.ask}\n{j.user.name}: {said(j)}" for q, j in exchanges),
    )


def said(judgment: Judgment) -> str:
    if judgment.needs_more_data:
        return f"I need more data{awaited(judgment)}. {judgment.response_text}".strip()
    return judgment.response_text


def awaited(judgment: Judgment) -> str:
    owner = f" from {judgment.data_owner.name}" if judgment.data_owner else ""
    return owner + (f" by {spoken_date(judgment.data_due)}" if judgment.data_due else "")


def _choices_and(cue: re.Pattern[str], answered: Sequence[Exchange]) -> Iterator[Item]:
    """A choice between two goals states both a priority and what is given up for it.

    "I don't know" is no choice.
    """
    for question, judgment in answered:
        if question.category is Category.TRADE_OFFS and not _only_doubts(judgment):
            yield _item(question, judgment, judgment.response_text)
        else:
            yield from _sentences(cue, [(question, judgment)])


def _only_doubts(judgment: Judgment) -> bool:
    return all(map(_UNCERTAIN.search, filter(str.strip, segment("en", judgment.response_text))))


def _sentences(cue: re.Pattern[str], answered: Sequence[Exchange]) -> Iterator[Item]:
    for question, judgment in answered:
        if cue.search(judgment.response_text):
            matching = [s.strip() for s in segment("en", judgment.response_text) if cue.search(s)]
            yield _item(question, judgment, " ".join(matching))


def _item(question: Question, judgment: Judgment, words: str) -> Item:
    # "Margin" means nothing without its question.
    return Item(f"{question.ask} {judgment.user.name}: {words}", judgment.id)
