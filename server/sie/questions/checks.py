"""What every candidate must pass, wherever it came from."""

import re
from functools import lru_cache

from sie.decisions.model import Brief
from sie.questions import proposals
from sie.questions.model import Candidate, Category, Fact, Origin
from sie.simplicity.assessment import assess
from sie.simplicity.neutrality import steering
from sie.text.markup import plain
from sie.text.terms import words


def objection(candidate: Candidate, brief: Brief) -> str | None:
    if candidate.origin is Origin.MODEL and (reason := proposals.objection(candidate, brief)):
        return reason
    if candidate.fact and not _is_grounded(candidate.fact):
        return "Its quotation is not in the passage that it cites."
    return objection_to_ask(candidate.category, candidate.ask)


@lru_cache(maxsize=4096)
def objection_to_ask(category: Category, ask: str) -> str | None:
    if phrases := steering(ask):
        return f"It steers the answer: “{phrases[0]}”."
    if not (assessment := assess(ask)).acceptable:
        return " ".join(assessment.reasons)
    if category is Category.TRADE_OFFS and not re.search(r"\bor\b", ask):
        return "A trade-off question must force a choice between two goals: “A or B?”."
    return None


def _is_grounded(fact: Fact) -> bool:
    source = fact.hit.snippet.text[fact.finding.start : fact.finding.end]
    return words(fact.finding.quote) == words(plain(source))
