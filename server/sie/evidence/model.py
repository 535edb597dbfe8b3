import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from uuid import UUID

from sie.llm.embeddings import Vectors


class Lane(StrEnum):
    STRATEGY = "strategy"
    FAILURES = "failures"
    CONSTRAINTS = "constraints"


class Kind(StrEnum):
    """What a finding is. The last four are known only beside a decision or another finding."""

    PRICED_PRECEDENT = "priced_precedent"
    FAILURE = "failure"
    RECURRING_FAILURE = "recurring_failure"
    ADMITTED_EXCLUSION = "admitted_exclusion"
    UNMEASURED = "unmeasured"
    DISCLAIMER = "disclaimer"
    MEASURED_CEILING = "measured_ceiling"
    STRETCHED_TEAM = "stretched_team"
    STANDING_RULE = "standing_rule"
    DATED_CLIFF = "dated_cliff"
    OPEN_ACTION = "open_action"
    RECORDED_DOUBT = "recorded_doubt"
    RISK = "risk"
    PRIORITY = "priority"
    ASSUMPTION = "assumption"
    DEPENDENCY = "dependency"
    OBSTACLE = "obstacle"
    BURDEN = "burden"
    TENSION = "tension"
    LESSON = "lesson"
    VOICE = "voice"
    FIGURE = "figure"
    REMARK = "remark"
    """Of no particular kind, but it shows causes, limits or commitments."""
    STALE_FIGURE = "stale_figure"
    CONFLICTING_FIGURES = "conflicting_figures"
    COMPETING_PRIORITIES = "competing_priorities"
    ABSENT_VOICE = "absent_voice"


@dataclass(frozen=True, slots=True)
class Finding:
    """A sentence or table row of a recognisable kind, found when its document was loaded."""

    start: int
    end: int
    """Offsets within the passage."""
    quote: str
    kinds: tuple[Kind, ...]
    slots: Mapping[str, str]
    clarity: float
    """From 0 to 1: how well it reads when quoted alone."""
    section: str = ""
    table_header: str = ""
    is_opinion: bool = False
    weight: float = 0.0
    """About -1 for routine business, to 1 for what a colleague would bring up."""
    row_name: str = ""
    """For a sentence in a table's cell, the first cell of its row."""
    is_faint: bool = False
    """A remark with few signs of causes, limits or commitments."""


@dataclass(frozen=True, slots=True)
class IndexedPassage:
    start: int
    page: int | None
    section: str
    text: str
    terms: str
    salience: float
    embedding: Vectors
    findings: tuple[Finding, ...]
    finding_embeddings: bytes


@dataclass(frozen=True, slots=True)
class Source:
    """A document as it stood when it was cited."""

    id: UUID
    version: int
    path: str
    title: str
    document_type: str
    date: datetime.date | None
    severity: str | None


@dataclass(frozen=True, slots=True)
class Snippet:
    source: Source
    text: str
    start: int
    page: int | None
    section: str
    lane: Lane
    relevance: float
    retrieved_at: datetime.datetime
    quote_span: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Bearing:
    """How far a finding bears on one decision."""

    finding: Finding
    embedding: Vectors
    relevance: float
    directness: float


@dataclass(frozen=True, slots=True)
class Hit:
    snippet: Snippet
    similarity: float
    """Its cosine with the decision: the one measure that compares across decisions."""
    topicality: float
    staleness: float
    """0 for today's document, about 1 for one of two years ago, and more if it is superseded."""
    is_naming: bool
    """Whether it has one of the names in the decision."""
    findings: tuple[Finding, ...]
    finding_embeddings: Vectors = field(compare=False)
    bearings: tuple[Bearing, ...] = ()


@dataclass(frozen=True, slots=True)
class Query:
    day: datetime.date
    whole: Vectors
    headline: Vectors
    themes: Mapping[str, float]
    """The likeliest first. Weights run up to 1, and stay low if no theme is evident."""
    probes: Vectors
    """By theme, then lane."""
    own_terms: Mapping[str, float]
    theme_terms: Mapping[str, float]
    names: frozenset[str]
    """The terms of the products, places and systems that the decision names."""


@dataclass(frozen=True, slots=True)
class Evidence:
    query: Query
    hits: tuple[Hit, ...]
    term_weights: Mapping[str, float]
    """How strongly each concept signals this decision's subject."""
