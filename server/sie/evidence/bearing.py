"""How far each finding of a passage bears on a decision, and is worth bringing up."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from sie.evidence.model import Bearing, Evidence, Finding, Hit, Kind
from sie.text.quantities import periods
from sie.text.terms import term_set

_ON_SUBJECT = 0.25
"""Below this cosine with the decision, a text is more and more likely to be beside the point."""
_UNRELATED = 0.2
"""Below this, not even likeness to the decision's theme makes up for it."""
_COVERED = 0.35
"""If no passage reaches this, the documents probably do not cover the subject at all."""
_TELLING = {
    **dict.fromkeys([Kind.MEASURED_CEILING, Kind.DATED_CLIFF, Kind.PRICED_PRECEDENT], 0.5),
    **dict.fromkeys([Kind.STANDING_RULE, Kind.ADMITTED_EXCLUSION, Kind.RECURRING_FAILURE], 0.4),
    **dict.fromkeys([Kind.FAILURE, Kind.RECORDED_DOUBT, Kind.STRETCHED_TEAM, Kind.TENSION], 0.3),
    **dict.fromkeys([Kind.DISCLAIMER, Kind.UNMEASURED, Kind.PRIORITY, Kind.RISK], 0.3),
    **dict.fromkeys([Kind.DEPENDENCY, Kind.OBSTACLE, Kind.BURDEN, Kind.ASSUMPTION], 0.3),
    **dict.fromkeys([Kind.OPEN_ACTION, Kind.LESSON, Kind.FIGURE, Kind.VOICE], 0.2),
    Kind.REMARK: -0.1,
}
_PARTICULAR = frozenset([Kind.FIGURE, Kind.REMARK])
"""A rule or a lesson may hold for everything. These are about one subject only."""
_UNNAMED, _WELL_KNOWN = 0.8, 10
_CITATION_THRESHOLD = 1.75
_FAINT_THRESHOLD = 1.0
"""A faint remark must be plainly on the subject, and sound like something worth bringing up."""


def bearings(evidence: Evidence) -> Iterator[tuple[Bearing, ...]]:
    """For each hit. At 0, the score of a default question, a finding is just worth citing."""
    query = evidence.query
    decision = (query.whole + query.headline) / 2
    weights = np.array(list(query.themes.values()))
    probes = query.probes[weights > 0.3 * weights.max()].reshape(-1, len(decision))
    # Where no theme is evident, likeness to a theme's probes says little.
    doubt = 0.2 * (1 - float(weights.max()))
    remoteness = max(0, _COVERED - max((hit.similarity for hit in evidence.hits), default=0))
    # Where the documents know the decision's subject by name, the rest are about something else.
    unnamed = _UNNAMED * min(1, sum(hit.is_naming for hit in evidence.hits) / _WELL_KNOWN)
    vectors = np.vstack([hit.finding_embeddings for hit in evidence.hits])
    meanings, likenesses = vectors @ decision, (vectors @ probes.T).max(1) - doubt
    measured = zip(vectors, meanings.tolist(), likenesses.tolist(), strict=True)
    term_weights = evidence.term_weights
    for hit in evidence.hits:
        found = []
        of_hit = islice(measured, len(hit.finding_embeddings))
        for finding, (embedding, meaning, probe) in zip(hit.findings, of_hit, strict=True):
            if _is_past_row(hit, finding):
                continue
            said = term_set(finding.quote)
            shared = math.fsum(term_weights[term] for term in said if term in term_weights)
            on_subject = 1.5 * meaning + probe + 0.6 * min(shared, 1.5) + 0.25 * hit.topicality
            on_subject -= 8 * max(0, _ON_SUBJECT - max(meaning, hit.similarity, probe - 0.2))
            on_subject -= 8 * (remoteness + max(0, _UNRELATED - max(meaning, hit.similarity)))
            on_subject -= unnamed * (not (hit.is_naming or _PARTICULAR.isdisjoint(finding.kinds)))
            relevance = on_subject + _worth_quoting(hit, finding) - _CITATION_THRESHOLD
            if finding.is_faint and relevance + min(finding.weight, 1) < _FAINT_THRESHOLD:
                continue
            # No one sign is enough: any sum of money is near the probes of most themes.
            signs = 1.5 * (meaning + hit.similarity) + probe + 0.5 * min(shared, 1)
            signs += 0.2 * (not query.names.isdisjoint(said))
            directness = min(1, max(0, 1.5 * (signs - 1.05)))
            found.append(Bearing(finding, embedding, relevance, directness))
        yield tuple(found)


def _worth_quoting(hit: Hit, finding: Finding) -> float:
    return (
        0.25 * min(finding.weight, 1)
        + 0.9 * finding.clarity
        + max(_TELLING.get(kind, 0) for kind in finding.kinds)
        - 0.3 * finding.is_opinion
        - 0.35 * hit.staleness
    )


def _is_past_row(hit: Hit, finding: Finding) -> bool:
    """A row for a period that had ended when the table was written gives no current figure."""
    written = hit.snippet.source.date
    ends = [period.last_day for period in periods(finding.quote)] if finding.table_header else []
    return bool(written and ends and max(ends) < written)
