"""A model's questions as candidates, and what they must pass besides the usual checks."""

import re
from collections.abc import Iterator, Sequence

from sentencex import segment

from sie.decisions.model import Brief
from sie.evidence.cues import compile_cue
from sie.llm.model import Item
from sie.questions import premises
from sie.questions.model import Candidate, Category, Fact, Origin
from sie.questions.prompting import DECISION, WORDING, Briefing
from sie.simplicity.grounding import holds, invention, is_quotation
from sie.text.markup import plain
from sie.text.terms import term_set, words

# One that passes is preferred to any of ours. One that cites only the decision, to a default.
_CITING_SCORE, _UNCITED_SCORE = 5.0, 0.3
_OPEN_ENDED = compile_cue(WORDING["open_ended"])
_POINTS_BACK = re.compile(r"\b(?:this|that|these|those|again|repeat|it)\b")
_CATEGORIES = {words(category)[0]: category for category in Category}


def candidates(briefing: Briefing, items: Sequence[Item], brief: Brief) -> Iterator[Candidate]:
    for position, item in enumerate(items):
        reference = item["contextReference"].upper()
        fact = briefing.cited.get(reference)
        category = _CATEGORIES.get("".join(words(item["category"])[:1]))
        flaw = _miscitation(item["quote"], fact, brief, is_decision=reference == DECISION)
        yield Candidate(
            unknown=f"model:{position}",
            category=category or Category.ASSUMPTIONS,
            ask=item["text"],
            origin=Origin.MODEL,
            kind=fact.main_kind if fact else "decision",
            pattern=item["text"],
            score=round((_CITING_SCORE if fact else _UNCITED_SCORE) - position / 100, 2),
            fact=None if flaw else fact,
            flaw=flaw if category else "It names none of the five categories.",
            drew_on=briefing.document_ids,
        )


def objection(candidate: Candidate, brief: Brief) -> str | None:
    if candidate.flaw:
        return candidate.flaw
    ask, fact = candidate.ask, candidate.fact
    passage = source_text(fact) if fact else ""
    if not ask.endswith("?") or len([it for it in segment("en", ask) if it.strip()]) > 1:
        return "It is not one question and nothing else."
    if invented := invention(ask, f"{passage} {brief.text} {brief.day.year}"):
        return f"It has {invented} that is in neither its passage nor the decision."
    if holds(passage, ask) or holds(brief.text, ask):
        return "It is copied from its source, which may not say what is to be asked."
    if _OPEN_ENDED.search(ask):
        return "It is open-ended: no name, number, date or choice would answer it."
    if not _is_tied(ask, fact, brief):
        return "It does not follow from what it cites."
    return None


def source_text(fact: Fact) -> str:
    """All that a reader would count as the passage: its words, heading, title and date."""
    snippet = fact.hit.snippet
    day = f"{snippet.source.date:%B}" if snippet.source.date else ""
    named = f"{premises.citation(snippet.source)} {day} {snippet.section}"
    return f"{plain(snippet.text)} ; {fact.finding.table_header} ; {named}"


def _miscitation(quote: str, fact: Fact | None, brief: Brief, is_decision: bool) -> str | None:
    if not (fact or is_decision):
        return "It cites a source that it was not given."
    if not is_quotation(quote, fact.finding.quote if fact else brief.text):
        return "Its quotation is not in the finding that it cites."
    return None


def _is_tied(ask: str, fact: Fact | None, brief: Brief) -> bool:
    said, decided = term_set(ask), term_set(brief.text)
    if fact is None:
        return len(said & decided) > 1
    is_pointing = _POINTS_BACK.search(ask) is not None
    return bool(said & term_set(fact.finding.quote) or (is_pointing and said & decided))
