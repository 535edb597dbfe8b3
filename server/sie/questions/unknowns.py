"""A decision's graph of unknowns: what has to be found out, and what must be known first."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from graphlib import TopologicalSorter

from sie.decisions.model import Brief
from sie.questions.model import Candidate, Category, Origin, Question
from sie.simplicity.answerability import is_answerable
from sie.simplicity.atomicity import is_atomic
from sie.simplicity.decomposition import decompose

# A risk is judged against the facts, and a choice between goals comes once both are known.
_RESTS_ON = {
    Category.FAILURE_MODES: (Category.ASSUMPTIONS,),
    Category.SECOND_ORDER_EFFECTS: (Category.ASSUMPTIONS,),
    Category.TRADE_OFFS: (Category.FAILURE_MODES, Category.SECOND_ORDER_EFFECTS),
}
_FOUNDATION_SCORE = 0.4
PART = "decomposition"


def foundations(brief: Brief) -> Iterator[Candidate]:
    """The smaller unknowns under a decision put as a conclusion, such as a business case."""
    broad = next((it for it in (brief.title, brief.description) if not is_answerable(it)), None)
    ancestors: dict[str, tuple[str, ...]] = {}
    for position, part in enumerate(decompose(broad) if broad else ()):
        # All of them, so that the order holds when a part in between is not among the five.
        earlier = (key for parent in part.prerequisites for key in (*ancestors[parent], parent))
        ancestors[part.key] = tuple(dict.fromkeys(earlier))
        if part.category:
            score = _FOUNDATION_SCORE - position / 100
            yield Candidate(
                *(part.key, Category(part.category), part.ask, Origin.DEFAULT, PART, part.ask),
                score=score,
                prerequisites=ancestors[part.key],
            )


def questionable(candidate: Candidate) -> Iterator[Candidate]:
    """The candidate, followed by its parts where it is too large: shortening would not fix that."""
    yield candidate
    if _is_too_large(candidate.ask):
        # A container's parts are our own wording, which must not pass for a model's.
        categories = (None,) if candidate.origin is Origin.MODEL else (None, candidate.category)
        for part in decompose(candidate.ask):
            if not part.prerequisites and part.category in categories:
                yield replace(candidate, ask=part.ask, score=candidate.score - 0.2)


@lru_cache(maxsize=4096)
def _is_too_large(ask: str) -> bool:
    return not (is_atomic(ask) and is_answerable(ask))


def in_prerequisite_order(chosen: Sequence[Candidate]) -> list[Candidate]:
    by_category = {candidate.category: candidate for candidate in chosen}
    roots = tuple(it.unknown for it in chosen if it.kind == PART and not it.prerequisites)
    linked = {}
    for category in Category:
        candidate = by_category[category]
        if candidate.kind != PART:
            earlier = (by_category[other].unknown for other in _RESTS_ON.get(category, ()))
            candidate = replace(candidate, prerequisites=(*roots, *earlier))
        linked[candidate.unknown] = candidate
    graph = {key: [p for p in it.prerequisites if p in linked] for key, it in linked.items()}
    return [linked[key] for key in TopologicalSorter(graph).static_order()]


def next_to_ask(questions: Sequence[Question], resolved: Mapping[str, bool]) -> Question | None:
    """`resolved` has each unknown that the person answered: False if they need more data.

    A required question is asked even so. A follow-up waits until what it rests on is known.
    """
    asked = {question.unknown for question in questions}
    for question in questions:
        is_ready = all(resolved.get(key) for key in question.prerequisites if key in asked)
        if question.unknown not in resolved and (question.required or is_ready):
            return question
    return None
