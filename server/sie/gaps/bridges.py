"""Concepts that might join two clusters."""

from collections.abc import Iterator, Mapping
from itertools import product

from sie.gaps.model import Cluster
from sie.gaps.wording import GENERIC_BRIDGES

_MAX_BRIDGES = 3
_GENERIC_COUNT = 2
_CONCEPTS_COMPARED = 8
_MIN_OVERLAP_CHARS = 4
_MIN_SIMILARITY = 0.2


def suggest(a: Cluster, b: Cluster, similarities: Mapping[str, float]) -> tuple[str, ...]:
    named = {*a.top_concepts, *b.top_concepts}
    near_both = [
        concept
        for concept in sorted(similarities, key=lambda concept: -similarities[concept])
        if similarities[concept] >= _MIN_SIMILARITY and concept not in named
    ]
    generic = [bridge for bridge in GENERIC_BRIDGES if bridge not in named]
    return tuple([*_overlaps(a, b), *near_both][:_MAX_BRIDGES] or generic[:_GENERIC_COUNT])


def _overlaps(a: Cluster, b: Cluster) -> Iterator[str]:
    for one, other in product(a.concepts[:_CONCEPTS_COMPARED], b.concepts[:_CONCEPTS_COMPARED]):
        if _begins_or_ends(one, other) or _begins_or_ends(other, one):
            yield f"{one}-{other}"


def _begins_or_ends(part: str, whole: str) -> bool:
    """Only the ends count: "work" overlaps "workforce", but "rate" is in "strategy" by accident."""
    part, whole = part.lower(), whole.lower()
    return len(part) >= _MIN_OVERLAP_CHARS and (whole.startswith(part) or whole.endswith(part))
