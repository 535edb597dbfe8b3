from datetime import date, datetime
from typing import Self

import strawberry
from strawberry import ID, field

from sie.api.evidence import ContextSnippet
from sie.api.people import User
from sie.api.shared import public_id, publish_enum, resolver
from sie.approvals import model as approvals
from sie.scenarios import model, presentation
from sie.services.boards import Board

publish_enum(
    approvals.Resolution,
    "Resolution",
    "Where an unresolved question stood at approval.",
    OPEN="It had no answer.",
    RESOLVED="The approver had its answer.",
    ACCEPTED="The approver chose to go ahead without one.",
)


@strawberry.type(description="The gate as it stands for the caller.")
class Gate:
    open: bool = field(description="Whether the caller may see the scenarios.")
    reason: str | None = field(description="Why not, or why it is open without their answers.")
    unanswered_question_ids: list[ID] = field(description="Those in the way that they may see.")


@strawberry.type(description="A scenario seen from one side of the organisation.")
class Perspective:
    domain: str = field(description="finance, operations, compliance, history, or a person's own.")
    text: str = field(
        description="Attributed quotations, a paragraph each, or that there are none."
    )
    context_snippets: list[ContextSnippet] = field(description="The passages that it quotes.")


@strawberry.type(description="Figures that a person entered. The engine computes none.")
class FinancialImpact:
    npv: float | None = field(description="Net present value.")
    roi_percent: float | None = field(description="Return on investment.")
    margin_impact_percent: float | None = field(description="The change in margin.")
    currency: str | None = field(description="Of the net present value.")
    note: str | None = field(description="In their words.")
    summary: str = field(description="All of it in a line.")


@strawberry.type(description="One course of action. No scenario is recommended or ranked.")
class Scenario:
    record: strawberry.Private[model.Scenario]
    id: ID = field(description="Stays the same when it is regenerated or revised.")
    title: str = field(description="The option or course.")
    description: str = field(description="What it involves, where someone has said.")
    optimizes_for: list[str] = field(description="What it gains, or that nobody has said.")
    sacrifices: list[str] = field(description="What it gives up, or that nobody has said.")
    states_trade_off: bool = field(description="If not, the approver must state one.")
    is_selected: bool = field(description="Whether it was approved.")
    written_by: User | None = field(description="Who last added or revised it. Null if generated.")
    risk_score: float | None = field(description="From 0 to 5, as a person entered it.")
    risk_score_by: User | None = field(description="Who entered it.")
    financial_impact: model.FinancialImpact | None = field(
        graphql_type=FinancialImpact | None, description="As a person entered it."
    )
    financial_impact_by: User | None = field(description="Who entered it.")

    @resolver
    def has_model_text(self) -> bool:
        """Whether a model wrote any statement that the caller sees. Each such one says so."""
        return any(statement.by_model for statement in self.record.content.statements())

    @resolver
    def unresolved_questions(self) -> list[str]:
        """Three to five. None for a reader who sees only what approval published."""
        if self.record.is_summary:
            return []
        return [question.shown for question in presentation.unresolved(self.record.content)]

    @resolver
    def perspectives(self) -> list[Perspective]:
        """Four or more. None for a reader who sees only what approval published."""
        if self.record.is_summary:
            return []
        return [
            Perspective(
                domain=it.domain,
                text=it.text,
                context_snippets=[ContextSnippet.of(snippet) for snippet in it.snippets],
            )
            for it in presentation.perspectives(self.record.content)
        ]

    @classmethod
    def of(cls, it: model.Scenario) -> Self:
        return cls(
            record=it,
            id=public_id(it.id),
            title=it.content.title,
            description=it.content.description,
            optimizes_for=presentation.gains(it.content),
            sacrifices=presentation.sacrifices(it.content),
            states_trade_off=bool(it.content.optimizes_for and it.content.sacrifices),
            is_selected=it.is_selected,
            written_by=User.maybe(it.written_by),
            risk_score=it.risk_score,
            risk_score_by=User.maybe(it.risk_score_by),
            financial_impact=it.financial_impact,
            financial_impact_by=User.maybe(it.financial_impact_by),
        )

    @classmethod
    def all_of(cls, board: Board) -> list[Self]:
        return [cls.of(scenario) for scenario in board.scenarios]


@strawberry.type(description="The latest generation of a decision's scenarios.")
class Synthesis:
    is_current: bool = field(description="False once answers have changed. Generate them again.")
    is_neutral: bool = field(description="Whether they passed the neutrality check.")
    steering_statements_removed: int = field(description="Statements that recommended or ranked.")
    statements_trimmed_for_balance: int = field(description="Dropped from the fullest scenarios.")
    detail_ratio: float = field(description="Words in the fullest over the barest. It passes at 2.")

    @classmethod
    def of(cls, board: Board | None) -> Self | None:
        if board is None or (result := board.neutrality) is None:
            return None
        return cls(
            is_current=board.is_current,
            is_neutral=result.passed,
            steering_statements_removed=result.steering_statements_removed,
            statements_trimmed_for_balance=result.statements_trimmed_for_balance,
            detail_ratio=result.detail_ratio,
        )


@strawberry.type(description="One of the selected scenario's unresolved questions, at approval.")
class UnresolvedState:
    question: str = field(description="The question.")
    state: approvals.Resolution = field(description="Where it stood.")
    note: str = field(description="What the approver said of it.")


@strawberry.type(description="The terms on which a decision was approved.")
class Approval:
    approved_by: User = field(description="Who.")
    approved_at: datetime = field(description="When.")
    review_date: date | None = field(description="When its leads are asked how it turned out.")
    justification: str | None = field(description="Why. Viewers do not see it.")
    unresolved: list[UnresolvedState] = field(description="As far as the caller may see them.")

    @classmethod
    def of(cls, it: approvals.Approval) -> Self:
        return cls(
            approved_by=User.of(it.approved_by),
            approved_at=it.approved_at,
            review_date=it.review_date,
            justification=it.justification or None,
            unresolved=[
                UnresolvedState(question=each.question.shown, state=each.state, note=each.note)
                for each in it.unresolved
            ],
        )
