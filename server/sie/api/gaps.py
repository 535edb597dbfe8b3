"""Gap analysis. Its plain types are served straight from the dataclasses of sie.gaps."""

from dataclasses import asdict
from typing import Annotated

import strawberry
from strawberry import ID, argument, field
from strawberry.scalars import JSON
from strawberry.utils.str_converters import to_camel_case

from sie.api.context import Info
from sie.api.shared import publish_enum, resolver, resolver_as, uuid
from sie.gaps import formats, model
from sie.services.analysis import AnalysisService

publish_enum(
    model.GapType,
    "GapType",
    "How two clusters of concepts are apart.",
    STRUCTURAL="Nothing in the text joins them.",
    TOPICAL="They are different topics.",
    SEMANTIC="They are near in meaning, yet hardly linked.",
    LOGICAL="The causal step between them is missing.",
)
publish_enum(
    model.GapSeverity,
    "GapSeverity",
    "How wide a gap is.",
    CRITICAL="The widest.",
    MAJOR="Wide.",
    MINOR="Narrow.",
    BRIDGED="The text already joins the two.",
)


@strawberry.type(description="Two clusters of concepts that a text leaves apart.")
class Gap:
    from_cluster: int = field(name="from", description="One cluster's ID.")
    to_cluster: int = field(name="to", description="The other's.")
    type: model.GapType = field(description="How they are apart.")
    severity: model.GapSeverity = field(description="The score, in bands.")
    score: float = field(description="From 0 to 1; higher is wider.")


@strawberry.type(description="A question that would bridge a gap.")
class GapQuestion:
    question: str = field(description="Its wording.")
    gap: Gap = field(description="The gap.")
    type: model.GapType = field(description="The gap's type.")
    bridge_concepts: list[str] = field(description="Concepts that might join the two clusters.")


@strawberry.type(description="Concepts that occur together.")
class ConceptCluster:
    id: int = field(name="index", description="What gaps and nodes call it, within this analysis.")
    name: str = field(description="Its three most central concepts.")
    concepts: list[str] = field(description="The most central first.")


@strawberry.type(description="A concept, for drawing.")
class ConceptNode:
    id: int = field(name="index", description="What edges call it, within this analysis.")
    concept: str = field(description="As it is most often written.")
    cluster: int = field(description="Its cluster.")
    mentions: int = field(description="How often it occurs.")
    centrality: float = field(description="How far it joins other concepts.")


@strawberry.type(description="A link between two concepts, for drawing.")
class ConceptEdge:
    source: int = field(description="One node.")
    target: int = field(description="The other.")
    weight: int = field(
        description="3, 2 or 1 for each time they are one, two or three words apart."
    )


@strawberry.type(description="The questions, counted.")
class GapSummary:
    total: int = field(description="How many there are.")
    by_type: JSON = field(description="Counts for structural, topical, semantic and logical.")
    by_severity: JSON = field(description="Counts for each severity.")
    top_questions: list[str] = field(description="The five most important.")


Analysis = strawberry.Parent[model.GapAnalysis]


@strawberry.type(description="The gaps between a text's topics, and questions about them.")
class GapAnalysis:
    research_questions: list[GapQuestion] = field(description="By severity, then by score.")
    reason: str | None = field(description="Why there are no questions, if there are none.")
    gaps: list[Gap] = field(description="Widest first, bridged ones included.")
    clusters: list[ConceptCluster] = field(description="The text's topics.")
    nodes: list[ConceptNode] = field(description="Up to 150 concepts.")
    edges: list[ConceptEdge] = field(description="Their links.")
    summary: GapSummary = field(description="The questions, counted.")

    @resolver
    @staticmethod
    def simple(analysis: Analysis) -> list[str]:
        """The questions alone."""
        return formats.simple(analysis.research_questions)

    @resolver
    @staticmethod
    def detailed(analysis: Analysis) -> JSON:
        """Each question with its gap, severity, score, type and bridges, as text."""
        rows = map(asdict, formats.detailed(analysis.research_questions))
        return JSON([{to_camel_case(key): value for key, value in row.items()} for row in rows])

    @resolver
    @staticmethod
    def markdown(analysis: Analysis) -> str:
        """A numbered list."""
        return formats.markdown(analysis.research_questions)


@strawberry.type
class Query:
    @resolver_as(GapAnalysis)
    async def analyze_gaps(
        self,
        info: Info,
        text: Annotated[str | None, argument(description="Any text.")] = None,
        decision_id: Annotated[ID | None, argument(description="Read with its evidence.")] = None,
        max_questions_per_gap: Annotated[int, argument(description="From 1 to 200.")] = 3,
        max_total_questions: Annotated[int, argument(description="From 1 to 200.")] = 15,
        min_gap_severity: Annotated[
            model.GapSeverity, argument(description="Narrower gaps get no questions.")
        ] = model.GapSeverity.MINOR,
    ) -> model.GapAnalysis:
        """Takes either a text or a decision."""
        analysis = info.context.use(AnalysisService)
        options = model.GapOptions(max_questions_per_gap, max_total_questions, min_gap_severity)
        return await analysis.analyze_gaps(text, uuid(decision_id), options)
