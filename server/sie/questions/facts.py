"""Which findings bear on this decision, and what they mean beside it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from sie.decisions.model import Brief
from sie.evidence.model import Bearing, Evidence, Finding, Hit, Kind
from sie.gaps.omissions import omitted_subjects
from sie.questions.model import Fact
from sie.text.quantities import Measure, Quantity, quantities
from sie.text.terms import terms

MAX_FACTS = 100
_STALE_AFTER_DAYS = 540
_PASSAGES_FOR_SUBJECTS = 6
_RESTATED = 0.9


def gather(brief: Brief, evidence: Evidence) -> list[Fact]:
    """The most relevant first."""
    needs = [need for need in quantities(brief.text) if need.measure is Measure.COUNT]
    said = set(terms(brief.text))
    scored = [
        _against(_fact(hit, it, brief.day, said), needs)
        for hit in evidence.hits
        for it in hit.bearings
    ]
    passages = [hit.snippet.text for hit in evidence.hits[:_PASSAGES_FOR_SUBJECTS]]
    subjects = [
        name for name, _ in omitted_subjects(brief.text, passages) if " " in name and name.islower()
    ]
    ranked = sorted(scored, key=lambda each: -each.relevance)
    return [_with_subject(fact, subjects) for fact in _latest_wording(ranked)]


def _fact(hit: Hit, bearing: Bearing, day: date, said: set[str]) -> Fact:
    finding = bearing.finding
    kinds = _kinds(hit, finding, day, said)
    # What a failure cost stays true. An old balance or price does not.
    is_outdated = Kind.STALE_FIGURE in kinds and Kind.FAILURE not in kinds
    relevance = bearing.relevance - 0.4 * is_outdated
    slots = {**finding.slots, **_age(hit, day)}
    return Fact(hit, finding, bearing.embedding, kinds, slots, relevance, bearing.directness)


def _against(fact: Fact, needs: Sequence[Quantity]) -> Fact:
    """A ceiling below the decision's own number bears on it, however the two are worded."""
    slots = _shortfall(fact.finding, needs) if "limit" in fact.slots else {}
    if not slots:
        return fact
    certainty = 1 if "shortfall" in slots else 0.5
    return replace(
        fact,
        slots={**fact.slots, **slots},
        relevance=fact.relevance + certainty,
        directness=min(1, fact.directness + certainty),
    )


def _latest_wording(ranked: Sequence[Fact]) -> list[Fact]:
    """Where editions repeat a sentence, only the newest one's figures may be quoted."""
    if not ranked:
        return []
    vectors = np.array([fact.embedding for fact in ranked])
    days = np.array([(fact.hit.snippet.source.date or date.min).toordinal() for fact in ranked])
    restated_by = (vectors @ vectors.T > _RESTATED) & (days[None, :] > days[:, None])
    is_restated = np.asarray(restated_by.any(1))
    kept = [
        f for f, old in zip(ranked, is_restated, strict=True) if not old or Kind.FAILURE in f.kinds
    ]
    return kept[:MAX_FACTS]


def _kinds(hit: Hit, finding: Finding, day: date, said: set[str]) -> frozenset[Kind]:
    kinds, slots = set(finding.kinds), finding.slots
    if Kind.DATED_CLIFF in kinds and date.fromisoformat(slots["last_day"]) < day:
        kinds.remove(Kind.DATED_CLIFF)
    if Kind.VOICE in kinds and not said.issuperset(terms(slots["group"])):
        kinds.add(Kind.ABSENT_VOICE)
    written = hit.snippet.source.date
    if Kind.FIGURE in kinds and written and (day - written).days > _STALE_AFTER_DAYS:
        kinds.add(Kind.STALE_FIGURE)
    return frozenset(kinds)


def _shortfall(finding: Finding, needs: Sequence[Quantity]) -> dict[str, str]:
    limit = finding.slots["limit"]
    named = next(iter(quantities(limit)), None)
    if named and named.measure is Measure.COUNT:
        ceiling, unit = named.value, named.unit
    elif limit.replace(",", "").isdigit():
        ceiling, unit = float(limit.replace(",", "")), None
    else:
        return {}
    # A bare number has no unit to compare, so it is set only against a decision's single count.
    for need in needs if unit or len({need.value for need in needs}) == 1 else ():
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


def _with_subject(fact: Fact, subjects: Sequence[str]) -> Fact:
    """A gap: what the documents tie to this decision, and its description leaves out."""
    quote = fact.finding.quote
    for subject in subjects:
        if subject in quote and re.search(rf"\b(?:[Tt]he|[Oo]ur) {re.escape(subject)}\b", quote):
            return replace(fact, slots={**fact.slots, "subject": subject})
    return fact
