"""What a gap analysis takes and gives."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from sie.errors import BadInputError

MAX_QUESTIONS = 200


class GapType(StrEnum):
    STRUCTURAL = "structural"
    TOPICAL = "topical"
    SEMANTIC = "semantic"
    LOGICAL = "logical"


class GapSeverity(StrEnum):
    CRITICAL = "critical"
    MAJOR = "major"
    MINOR = "minor"
    BRIDGED = "bridged"

    @property
    def rank(self) -> int:
        """0 is the most severe."""
        return list(GapSeverity).index(self)


@dataclass(frozen=True, slots=True)
class GapOptions:
    max_questions_per_gap: int = 3
    max_total_questions: int = 15
    min_gap_severity: GapSeverity = GapSeverity.MINOR

    def __post_init__(self) -> None:
        for name, value in (
            ("maxQuestionsPerGap", self.max_questions_per_gap),
            ("maxTotalQuestions", self.max_total_questions),
        ):
            if not 1 <= value <= MAX_QUESTIONS:
                raise BadInputError(f"{name} must be from 1 to {MAX_QUESTIONS}, not {value}.")


@dataclass(frozen=True, slots=True)
class Node:
    id: int
    concept: str
    cluster: int
    mentions: int
    centrality: float


@dataclass(frozen=True, slots=True)
class Edge:
    source: int
    target: int
    weight: int


@dataclass(frozen=True, slots=True)
class Cluster:
    id: int
    concepts: tuple[str, ...]
    """The most central first."""

    @property
    def top_concepts(self) -> tuple[str, ...]:
        return self.concepts[:3]

    @property
    def name(self) -> str:
        return " / ".join(self.top_concepts)


@dataclass(frozen=True, slots=True)
class Gap:
    from_cluster: int
    to_cluster: int
    type: GapType
    severity: GapSeverity
    score: float
    bridge_concepts: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ResearchQuestion:
    question: str
    gap: Gap

    @property
    def type(self) -> GapType:
        return self.gap.type

    @property
    def bridge_concepts(self) -> tuple[str, ...]:
        return self.gap.bridge_concepts


@dataclass(frozen=True, slots=True)
class Summary:
    total: int
    by_type: Mapping[str, int]
    by_severity: Mapping[str, int]
    top_questions: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class GapAnalysis:
    research_questions: tuple[ResearchQuestion, ...]
    gaps: tuple[Gap, ...]
    """Widest first, bridged ones included."""
    clusters: tuple[Cluster, ...]
    """A cluster's ID is its position here, and likewise a node's."""
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    summary: Summary
    reason: str | None
    """Why there are no questions, if there are none."""
