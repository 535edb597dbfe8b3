"""How wide a gap is, and of which type. docs/gap-analysis.md gives the reasoning."""

from math import sqrt

from sie.gaps.graph import ConceptGraph
from sie.gaps.model import Cluster, GapSeverity, GapType

_SEVERITY_FLOORS = ((0.8, GapSeverity.CRITICAL), (0.6, GapSeverity.MAJOR), (0.4, GapSeverity.MINOR))

# Cosines between lists of words, which run lower than those between sentences.
_FAR_IN_MEANING = 0.15
_NEAR_IN_MEANING = 0.3
_SAME_IN_MEANING = 0.6


def score(graph: ConceptGraph, a: Cluster, b: Cluster, similarity: float) -> float:
    volumes = graph.volumes[a.id] * graph.volumes[b.id]
    expected_by_chance = volumes / sum(graph.volumes)
    separation = max(0.0, 1 - graph.links[a.id, b.id] / expected_by_chance)
    prominence = sqrt(volumes) / graph.volumes[0]
    distinctness = (_SAME_IN_MEANING - similarity) / (_SAME_IN_MEANING - _NEAR_IN_MEANING)
    return round(separation * sqrt(prominence) * min(1.0, max(0.0, distinctness)), 3)


def severity(gap_score: float) -> GapSeverity:
    levels = (level for floor, level in _SEVERITY_FLOORS if gap_score >= floor)
    return next(levels, GapSeverity.BRIDGED)


def gap_type(*, linked: bool, similarity: float, explained: bool) -> GapType:
    if not linked:
        return GapType.STRUCTURAL
    if similarity >= _NEAR_IN_MEANING:
        return GapType.SEMANTIC
    if similarity < _FAR_IN_MEANING or explained:
        return GapType.TOPICAL
    return GapType.LOGICAL
