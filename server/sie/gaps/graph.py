"""The co-occurrence graph of a reading, and its communities."""

from collections import Counter
from dataclasses import dataclass

import networkx as nx

from sie.gaps.concepts import Reading
from sie.gaps.model import Cluster, Edge, Node

MAX_CONCEPTS = 150
_WEIGHT_BY_DISTANCE = {1: 3, 2: 2, 3: 1}
_SEED = 0


@dataclass(frozen=True, slots=True)
class ConceptGraph:
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    clusters: tuple[Cluster, ...]
    """The heaviest first."""
    volumes: tuple[int, ...]
    """For each cluster, the sum of its concepts' weighted degrees."""
    links: Counter[tuple[int, int]]
    """The weight between two clusters, the lower ID first."""


def build(reading: Reading) -> ConceptGraph:
    mentions = Counter(key for keys in reading.paragraphs for key in keys).most_common(MAX_CONCEPTS)
    # Nodes are integers because a set of strings has a different order in every process.
    edges = _edges(reading, {key: node for node, (key, _) in enumerate(mentions)})
    degrees = [0] * len(mentions)
    for edge in edges:
        degrees[edge.source] += edge.weight
        degrees[edge.target] += edge.weight
    groups = _communities(edges, degrees)
    cluster_of = {node: cluster for cluster, group in enumerate(groups) for node in group}
    highest = max([1, *degrees])
    nodes = tuple(
        Node(node, reading.labels[key], cluster_of[node], count, round(degrees[node] / highest, 3))
        for node, (key, count) in enumerate(mentions)
    )
    links: Counter[tuple[int, int]] = Counter()
    for edge in edges:
        a, b = sorted((cluster_of[edge.source], cluster_of[edge.target]))
        links[a, b] += edge.weight
    clusters = tuple(
        Cluster(cluster, tuple(nodes[node].concept for node in group))
        for cluster, group in enumerate(groups)
    )
    volumes = tuple(sum(degrees[node] for node in group) for group in groups)
    return ConceptGraph(nodes, edges, clusters, volumes, links)


def _edges(reading: Reading, ids: dict[str, int]) -> tuple[Edge, ...]:
    weights: Counter[tuple[int, int]] = Counter()
    for paragraph in reading.paragraphs:
        # A rare concept keeps its place, so that its neighbours are not drawn closer than written.
        nodes = [ids.get(key) for key in paragraph]
        for distance, weight in _WEIGHT_BY_DISTANCE.items():
            for a, b in zip(nodes, nodes[distance:], strict=False):
                if a is not None and b is not None and a != b:
                    weights[(a, b) if a < b else (b, a)] += weight
    return tuple(Edge(a, b, weight) for (a, b), weight in sorted(weights.items()))


def _communities(edges: tuple[Edge, ...], degrees: list[int]) -> list[list[int]]:
    graph: nx.Graph[int] = nx.empty_graph(len(degrees))
    graph.add_weighted_edges_from((edge.source, edge.target, edge.weight) for edge in edges)
    groups = [
        sorted(community, key=lambda node: (-degrees[node], node))
        for community in nx.community.louvain_communities(graph, seed=_SEED)
    ]
    return sorted(groups, key=lambda group: (-sum(degrees[node] for node in group), group[0]))
