from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Self
from uuid import UUID

from msgspec import Struct

from sie.evidence.model import Finding, Hit, Kind, Snippet
from sie.llm.embeddings import Vectors
from sie.llm.model import Rejection


class Category(StrEnum):
    ASSUMPTIONS = "assumptions"
    PERSPECTIVES = "perspectives"
    TRADE_OFFS = "trade-offs"
    FAILURE_MODES = "failure-modes"
    SECOND_ORDER_EFFECTS = "second-order-effects"


class Origin(StrEnum):
    MODEL = "dynamic-llm"
    EVIDENCE = "evidence"
    DEFAULT = "hardcoded"


@dataclass(frozen=True, slots=True, eq=False)
class Fact:
    """A finding, seen from one decision."""

    hit: Hit
    finding: Finding
    embedding: Vectors
    kinds: frozenset[Kind]
    slots: Mapping[str, str]
    relevance: float
    directness: float
    """From 0 to 1: how far the sentence itself, and not just its passage, is on the subject."""
    partner: "Fact | None" = None
    """The other half of a conflict, a recurrence or a pair of competing priorities."""

    @property
    def main_kind(self) -> Kind:
        return next((kind for kind in Kind if kind in self.kinds), Kind.REMARK)


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    unknown: str
    """The node of the decision's graph of unknowns that an answer would resolve."""
    category: Category
    ask: str
    origin: Origin
    kind: str
    pattern: str
    score: float
    fact: Fact | None = None
    prerequisites: tuple[str, ...] = ()
    learned: float = 0
    """The part of its score that comes from the tenant's ratings of its kind."""
    flaw: str | None = None
    """What is wrong with a model's citation. Any part split from it shares the flaw."""
    drew_on: tuple[UUID, ...] = ()
    """The documents in a model's prompt."""

    @property
    def document_ids(self) -> tuple[UUID, ...]:
        facts = (self.fact, self.fact and self.fact.partner)
        cited = (fact.hit.snippet.source.id for fact in facts if fact)
        return tuple(dict.fromkeys((*cited, *self.drew_on)))


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    unknown: str
    prerequisites: tuple[str, ...]
    category: Category
    premise: str | None
    ask: str
    context_snippets: tuple[Snippet, ...] = ()
    document_ids: tuple[UUID, ...]
    """All that it derives from, which decides who may see it."""
    generated_by: Origin
    kind: str
    pattern: str
    required: bool
    addressed_to: UUID | None = None
    """The one person whose answer it follows up."""

    @property
    def text(self) -> str:
        return f"{self.premise} {self.ask}" if self.premise else self.ask


@dataclass(frozen=True, slots=True, kw_only=True)
class Question(Draft):
    id: UUID
    decision_id: UUID
    created_at: datetime
    domains: tuple[str, ...] = ()
    """Those that its documents have now."""


class Listed(Struct, frozen=True, gc=False):
    """As much of a question as a list shows, ready to be shown. A page has hundreds."""

    id: str
    decision_id: str
    category: Category
    question_text: str
    required_response: bool
    domains: tuple[str, ...] = ()

    @property
    def question_id(self) -> str:
        return self.id

    @classmethod
    def of(cls, it: Question) -> Self:
        return cls(str(it.id), str(it.decision_id), it.category, it.text, it.required, it.domains)


@dataclass(frozen=True, slots=True)
class Diagnostic:
    unknown: str
    category: Category
    premise: str | None
    ask: str
    generated_by: Origin
    kind: str
    score: float
    selected: bool
    reason: str
    document_ids: tuple[UUID, ...]
    learned: float = 0


@dataclass(frozen=True, slots=True)
class QuestionSet:
    drafts: tuple[Draft, ...]
    """The five required questions in prerequisite order, then optional follow-ups."""
    diagnostics: tuple[Diagnostic, ...] = field(default=())
    rejections: tuple[Rejection, ...] = ()
    """A model's candidates that failed a check."""
