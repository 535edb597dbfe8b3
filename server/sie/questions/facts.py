"""Which findings bear on this decision, and what they mean beside it."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from sie.decisions.model import Brief
from sie.evidence.model import Evidence, Finding, Hit, Kind
from sie.gaps.omissions import omitted_subjects
from sie.llm.embeddings import Vectors
from sie.questions.model import Fact
from sie.text.quantities import Measure, Quantity, quantities
from sie.text.terms import terms

MAX_FACTS = 40
_MIN_SIMILARITY = 0.16
"""Below this cosine with the decision, a sentence is beside the point whatever surrounds it."""
_STALE_AFTER_DAYS = 540
_PASSAGES_FOR_SUBJECTS = 10

F = dict(
    meaning=2.0, probe=1.0, words=0.5, passage=0.2, weight=0.3, clarity=0.8, opinion=0.15, base=-2.0
)


def gather(brief: Brief, evidence: Evidence) -> list[Fact]:
    """The most relevant first."""
    scored = sorted(_scored(evidence), key=lambda each: -each[0])[:MAX_FACTS]
    passages = [hit.snippet.text for hit in evidence.hits[:_PASSAGES_FOR_SUBJECTS]]
    subjects = [name for name, _ in omitted_subjects(brief.text, passages) if " " in name]
    said, needs = set(terms(brief.text)), quantities(brief.text)
    facts = []
    for relevance, hit, finding, embedding in scored:
        fact = Fact(hit, finding, embedding, frozenset(finding.kinds), finding.slots, relevance)
        slots = {
            **finding.slots,
            **_amounts(finding),
            **_shortfall(finding, needs),
            **_age(hit, brief.day),
            **_subject(finding, subjects),
        }
        facts.append(replace(fact, kinds=_kinds(fact, brief.day, said), slots=slots))
    return facts


def _scored(evidence: Evidence) -> Iterator[tuple[float, Hit, Finding, Vectors]]:
    query = evidence.query
    decision = (query.whole + query.headline) / 2
    probes = query.probes[[weight > 0.3 for weight in query.themes.values()]]
    for hit in evidence.hits:
        for finding, embedding in zip(hit.findings, hit.finding_embeddings, strict=True):
            meaning, probe = float(embedding @ decision), float((probes @ embedding).max())
            if max(meaning, probe / 2) < _MIN_SIMILARITY:
                continue
            shared = math.fsum(evidence.term_weights.get(t, 0) for t in set(terms(finding.quote)))
            relevance = (
                F["base"]
                + F["meaning"] * meaning
                + F["probe"] * probe
                + F["words"] * min(shared, 1.5)
                + F["passage"] * hit.score
                + F["weight"] * finding.weight
                + F["clarity"] * finding.clarity
                - F["opinion"] * finding.is_opinion
            )
            yield relevance, hit, finding, embedding


def _kinds(fact: Fact, day: date, said: set[str]) -> frozenset[Kind]:
    kinds, slots = set(fact.kinds), fact.slots
    if Kind.DATED_CLIFF in kinds and date.fromisoformat(slots["last_day"]) < day:
        kinds.remove(Kind.DATED_CLIFF)
    if Kind.VOICE in kinds and terms(slots["group"])[-1] not in said:
        kinds.add(Kind.ABSENT_VOICE)
    written = fact.hit.snippet.source.date
    if Kind.FIGURE in kinds and written and (day - written).days > _STALE_AFTER_DAYS:
        kinds.add(Kind.STALE_FIGURE)
    return frozenset(kinds)


def _amounts(finding: Finding) -> dict[str, str]:
    """An ask may say "that 20%" only where the quotation leaves no doubt which is meant."""
    found = quantities(finding.quote)
    counts = Counter(amount.measure for amount in found)
    slots = {str(each.measure): each.text for each in found if counts[each.measure] == 1}
    return slots | ({"amount": found[0].text} if len(found) == 1 else {})


def _shortfall(finding: Finding, needs: Sequence[Quantity]) -> dict[str, str]:
    limit = finding.slots.get("limit", "")
    named = next(iter(quantities(limit)), None)
    if named and named.measure is Measure.COUNT:
        ceiling, unit = named.value, named.unit
    elif limit.replace(",", "").isdigit():
        ceiling, unit = float(limit.replace(",", "")), None
    else:
        return {}
    counts = [need for need in needs if need.measure is Measure.COUNT]
    # A bare number has no unit to compare, so it is set only against a decision's single count.
    for need in counts if unit or len({need.value for need in counts}) == 1 else ():
        if unit in (None, need.unit) and need.value / 20 < ceiling < need.value:
            gap = {"shortfall": f"{need.value - ceiling:,.0f}"} if unit else {}
            return {"need": need.text, **gap}
    return {}


def _age(hit: Hit, day: date) -> dict[str, str]:
    written = hit.snippet.source.date
    if written is None or (months := round((day - written).days / 30.4)) < 2:
        return {}
    age = f"{months} months" if months < 24 else f"{months // 12} years"
    return {"since": f"{written:%B %Y}", "age": age}


def _subject(finding: Finding, subjects: Sequence[str]) -> dict[str, str]:
    """A gap: what the documents tie to this decision, and its description leaves out."""
    for subject in subjects:
        if re.search(rf"\b(?:the|our) {re.escape(subject)}\b", finding.quote, re.IGNORECASE):
            return {"subject": subject}
    return {}
