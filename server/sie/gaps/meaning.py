"""How close clusters and concepts are in meaning, from one small batch of embeddings."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from sie.gaps.graph import ConceptGraph
from sie.gaps.model import Cluster

Embed = Callable[[Sequence[str]], NDArray[np.float32]]

# Embedding is most of an analysis's time, so it has a budget.
MAX_EMBEDDED = 10
_CONCEPTS_PER_CLUSTER = 5


class Meanings:
    def __init__(self, graph: ConceptGraph, clusters: Sequence[Cluster], embed: Embed) -> None:
        self._row = {cluster.id: row for row, cluster in enumerate(clusters)}
        self._connectors = _connectors(graph, clusters)[: MAX_EMBEDDED - len(clusters)]
        topics = [" ".join(cluster.concepts[:_CONCEPTS_PER_CLUSTER]) for cluster in clusters]
        vectors = embed([*topics, *self._connectors])
        self._cosines: list[list[float]] = (vectors[: len(topics)] @ vectors.T).tolist()

    def similarity(self, a: Cluster, b: Cluster) -> float:
        return self._cosines[self._row[a.id]][self._row[b.id]]

    def between(self, a: Cluster, b: Cluster) -> dict[str, float]:
        """Each connector's similarity to whichever of the two clusters is further from it."""
        to_a, to_b = self._cosines[self._row[a.id]], self._cosines[self._row[b.id]]
        return {
            concept: min(to_a[column], to_b[column])
            for column, concept in enumerate(self._connectors, len(self._row))
        }


def _connectors(graph: ConceptGraph, clusters: Sequence[Cluster]) -> list[str]:
    """The concepts with the most weight leading out of their own cluster: the likeliest bridges."""
    outward: Counter[str] = Counter()
    for edge in graph.edges:
        source, target = graph.nodes[edge.source], graph.nodes[edge.target]
        if source.cluster != target.cluster:
            outward[source.concept] += edge.weight
            outward[target.concept] += edge.weight
    # With two clusters, a concept that names either could bridge nothing.
    named = {c for cluster in clusters for c in cluster.top_concepts} if len(clusters) == 2 else ()
    return [concept for concept, _ in outward.most_common() if concept not in named]
