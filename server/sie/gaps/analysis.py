"""From texts to research questions."""

from collections.abc import Sequence
from itertools import combinations

from sie.gaps import bridges, scoring
from sie.gaps.concepts import Reading, read
from sie.gaps.graph import ConceptGraph, build
from sie.gaps.meaning import Embed, Meanings
from sie.gaps.model import Gap, GapAnalysis, GapOptions, GapSeverity
from sie.gaps.questions import fill_templates, ranked, summarize

_MIN_CONCEPTS = 6
_MAX_COMPARED_CLUSTERS = 6


def analyze(texts: Sequence[str], options: GapOptions, embed: Embed) -> GapAnalysis:
    """`embed` must give unit vectors. It is called at most once."""
    reading = read(texts)
    graph = build(reading)
    gaps = _gaps(reading, graph, embed)
    questions = fill_templates(gaps, graph.clusters, options)
    return GapAnalysis(
        research_questions=questions,
        gaps=gaps,
        clusters=graph.clusters,
        nodes=graph.nodes,
        edges=graph.edges,
        summary=summarize(questions),
        reason=None if questions else _reason(graph, gaps, options),
    )


def _gaps(reading: Reading, graph: ConceptGraph, embed: Embed) -> tuple[Gap, ...]:
    # A concept that stands alone is not a topic.
    topics = [c for c in graph.clusters if len(c.concepts) > 1][:_MAX_COMPARED_CLUSTERS]
    if len(graph.nodes) < _MIN_CONCEPTS or len(topics) < 2:
        return ()
    meanings = Meanings(graph, topics, embed)
    causes = [{reading.labels[key] for key in keys} for keys in reading.causal_sentences]
    gaps = []
    for a, b in combinations(topics, 2):
        similarity = meanings.similarity(a, b)
        score = scoring.score(graph, a, b, similarity)
        kind = scoring.gap_type(
            linked=graph.links[a.id, b.id] > 0,
            similarity=similarity,
            explained=any(a.concepts[0] in cause and b.concepts[0] in cause for cause in causes),
        )
        suggested = bridges.suggest(a, b, meanings.between(a, b))
        gaps.append(Gap(a.id, b.id, kind, scoring.severity(score), score, suggested))
    return ranked(gaps)


def _reason(graph: ConceptGraph, gaps: Sequence[Gap], options: GapOptions) -> str:
    if len(graph.nodes) < _MIN_CONCEPTS:
        return (
            f"The text has too few concepts to show a gap: it has {len(graph.nodes)}, "
            f"and at least {_MIN_CONCEPTS} are needed."
        )
    if not graph.edges:
        return "No two concepts share a paragraph, so the text has no topics to compare."
    if not gaps:
        return "The text keeps to one topic, so it has no gap."
    if gaps[0].severity is GapSeverity.BRIDGED:
        return "The text already connects its topics: every gap is bridged."
    return (
        f"No gap is {options.min_gap_severity}; the widest is {gaps[0].severity}. "
        "Lower minGapSeverity to see its questions."
    )
