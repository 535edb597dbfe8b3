"""Which findings bear on this decision, and what they mean beside it."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from sie.decisions.model import Brief
from sie.evidence.model import Evidence, Finding, Hit, Kind
from sie.gaps.omissions import omitted_subjects
from sie.questions.model import Fact
from sie.text.quantities import Measure, Quantity, periods, quantities
from sie.text.terms import terms

MAX_FACTS = 60
_ON_SUBJECT = 0.25
"""Below this cosine with the decision, a text is more and more likely to be beside the point."""
_STALE_AFTER_DAYS = 540
_PASSAGES_FOR_SUBJECTS = 10

_TELLING = {
    **dict.fromkeys([Kind.MEASURED_CEILING, Kind.DATED_CLIFF, Kind.PRICED_PRECEDENT], 0.5),
    **dict.fromkeys([Kind.STANDING_RULE, Kind.ADMITTED_EXCLUSION, Kind.RECURRING_FAILURE], 0.35),
    **dict.fromkeys(
        [Kind.FAILURE, Kind.RECORDED_DOUBT, Kind.STRETCHED_TEAM, Kind.OPEN_ACTION], 0.25
    ),
    **dict.fromkeys([Kind.DISCLAIMER, Kind.UNMEASURED, Kind.PRIORITY, Kind.RISK], 0.2),
    Kind.FIGURE: 0.2,
}
_CITATION_THRESHOLD = 1.75
_RESTATED = 0.9


def gather(brief: Brief, evidence: Evidence) -> list[Fact]:
    """The most relevant first."""
    scored = _latest_wording(sorted(_scored(evidence), key=lambda each: -each.relevance))
    passages = [hit.snippet.text for hit in evidence.hits[:_PASSAGES_FOR_SUBJECTS]]
    subjects = [
        name for name, _ in omitted_subjects(brief.text, passages) if " " in name and name.islower()
    ]
    said, needs = set(terms(brief.text)), quantities(brief.text)
    facts = []
    for fact in scored:
        hit, finding = fact.hit, fact.finding
        slots = {
            **finding.slots,
            **_amounts(finding),
            **_shortfall(finding, needs),
            **_age(hit, brief.day),
            **_subject(finding, subjects),
        }
        facts.append(replace(fact, kinds=_kinds(fact, brief.day, said), slots=slots))
    return facts


def _scored(evidence: Evidence) -> Iterator[Fact]:
    """On a scale where 0, the score of a default question, is the least that is worth citing."""
    query = evidence.query
    decision = (query.whole + query.headline) / 2
    weights = np.array(list(query.themes.values()))
    probes = query.probes[weights > 0.3 * weights.max()]
    for hit in evidence.hits:
        for finding, embedding in zip(hit.findings, hit.finding_embeddings, strict=True):
            if _is_past_row(hit, finding):
                continue
            meaning, probe = float(embedding @ decision), float((probes @ embedding).max())
            said = set(terms(finding.quote))
            shared = math.fsum(evidence.term_weights.get(term, 0) for term in said)
            on_subject = (
                1.2 * meaning + 1.5 * probe + 0.6 * min(shared, 1.5) + 0.22 * hit.topicality
            )
            on_subject -= 8 * max(0, _ON_SUBJECT - max(meaning, hit.similarity, probe - 0.2))
            worth_quoting = (
                0.25 * finding.weight
                + 0.9 * finding.clarity
                + max(_TELLING.get(kind, 0) for kind in finding.kinds)
                - 0.35 * finding.is_opinion
                - 0.35 * hit.staleness
            )
            relevance = on_subject + worth_quoting - _CITATION_THRESHOLD
            named = max(0, 3 * meaning - 0.6) + 0.25 * len(said & query.own_terms.keys())
            # Any sum of money is near a theme's probes, so that alone does not make it direct.
            themed = 4 * probe - 1.2 if {*finding.kinds} - {Kind.FIGURE, Kind.VOICE} else 0
            directness = min(1, max(named, themed))
            kinds = frozenset(finding.kinds)
            yield Fact(hit, finding, embedding, kinds, finding.slots, relevance, directness)


def _is_past_row(hit: Hit, finding: Finding) -> bool:
    """A row for a period that had ended when the table was written gives no current figure."""
    written = hit.snippet.source.date
    ends = [period.last_day for period in periods(finding.quote)] if finding.table_header else []
    return bool(written and ends and max(ends) < written)


def _latest_wording(ranked: Sequence[Fact]) -> list[Fact]:
    """Where editions repeat a sentence, only the newest one's figures may be quoted."""
    if not ranked:
        return []
    vectors = np.array([fact.embedding for fact in ranked])
    days = np.array([(fact.hit.snippet.source.date or date.min).toordinal() for fact in ranked])
    is_restated = ((vectors @ vectors.T > _RESTATED) & (days[None, :] > days[:, None])).any(1)
    kept = [
        f for f, old in zip(ranked, is_restated, strict=True) if not old or Kind.FAILURE in f.kinds
    ]
    return kept[:MAX_FACTS]


def _kinds(fact: Fact, day: date, said: set[str]) -> frozenset[Kind]:
    kinds, slots = set(fact.kinds), fact.slots
    if Kind.DATED_CLIFF in kinds and date.fromisoformat(slots["last_day"]) < day:
        kinds.remove(Kind.DATED_CLIFF)
    if Kind.VOICE in kinds and not said.issuperset(terms(slots["group"])):
        kinds.add(Kind.ABSENT_VOICE)
    written = fact.hit.snippet.source.date
    if Kind.FIGURE in kinds and written and (day - written).days > _STALE_AFTER_DAYS:
        kinds.add(Kind.STALE_FIGURE)
    return frozenset(kinds)


def _amounts(finding: Finding) -> dict[str, str]:
    """An ask may say "that 20%" only where the quotation leaves no doubt which is meant."""
    found = quantities(finding.quote)
    counts = Counter(amount.measure for amount in found)
    slots = {
        str(each.measure): _in_sentence(each.text) for each in found if counts[each.measure] == 1
    }
    return slots | ({"amount": _in_sentence(found[0].text)} if len(found) == 1 else {})


def _in_sentence(amount: str) -> str:
    return amount[0].lower() + amount[1:]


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
