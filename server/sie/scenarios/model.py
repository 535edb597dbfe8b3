from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Self
from uuid import UUID

from sie.evidence.model import Snippet
from sie.identity.model import User
from sie.text import wording

WORDING = wording.read("sie.scenarios", "wording.toml")
PERSPECTIVES = ("finance", "operations", "compliance", "history")


@dataclass(frozen=True, slots=True)
class Statement:
    """One thing that a scenario says, with the sources that decide who may read it."""

    text: str
    attribution: str = ""
    snippets: tuple[Snippet, ...] = ()
    judgment_ids: tuple[UUID, ...] = ()
    by_model: bool = False
    drew_on: tuple[UUID, ...] = ()
    """The documents in a model's prompt."""

    @property
    def shown(self) -> str:
        if self.by_model:
            return f"{self.text} (Written by a model, from {self.attribution}.)"
        return f"{self.attribution}: “{self.text}”" if self.attribution else self.text

    @property
    def document_ids(self) -> tuple[UUID, ...]:
        return (*(snippet.source.id for snippet in self.snippets), *self.drew_on)


Statements = tuple[Statement, ...]


@dataclass(frozen=True, slots=True)
class Content:
    title: str
    description: str = ""
    optimizes_for: Statements = ()
    sacrifices: Statements = ()
    perspectives: Mapping[str, Statements] = field(default_factory=dict)
    unresolved: Statements = ()

    def statements(self) -> Iterator[Statement]:
        for part in (
            self.optimizes_for,
            self.sacrifices,
            *self.perspectives.values(),
            self.unresolved,
        ):
            yield from part

    def keeping(self, is_kept: Callable[[Statement], bool]) -> Self:
        def kept(statements: Statements) -> Statements:
            return tuple(filter(is_kept, statements))

        return replace(
            self,
            optimizes_for=kept(self.optimizes_for),
            sacrifices=kept(self.sacrifices),
            perspectives={domain: kept(said) for domain, said in self.perspectives.items()},
            unresolved=kept(self.unresolved),
        )


@dataclass(frozen=True, slots=True)
class FinancialImpact:
    npv: float | None = None
    roi_percent: float | None = None
    margin_impact_percent: float | None = None
    currency: str | None = None
    note: str | None = None

    @property
    def summary(self) -> str:
        parts = (
            self.npv is not None and f"NPV {self.npv:,.0f} {self.currency or ''}".strip(),
            self.roi_percent is not None and f"ROI {self.roi_percent:g}%",
            self.margin_impact_percent is not None and f"margin {self.margin_impact_percent:+g}%",
            self.note,
        )
        return "; ".join(part for part in parts if part)


@dataclass(frozen=True, slots=True)
class Scenario:
    id: UUID
    decision_id: UUID
    content: Content
    course: str | None = None
    is_summary: bool = False
    """Whether it is only what approval published."""
    is_selected: bool = False
    written_by: User | None = None
    risk_score: float | None = None
    risk_score_by: User | None = None
    financial_impact: FinancialImpact | None = None
    financial_impact_by: User | None = None


@dataclass(frozen=True, slots=True)
class Template:
    id: UUID
    content: Content


@dataclass(frozen=True, slots=True)
class Neutrality:
    """The result of the check on generated text. It quotes no statement, so anyone may read it."""

    passed: bool
    steering_statements_removed: int
    statements_trimmed_for_balance: int
    detail_ratio: float


@dataclass(frozen=True, slots=True)
class Run:
    decision_id: UUID
    judgment_ids: tuple[UUID, ...]
    neutrality: Neutrality
    created_at: datetime
