from datetime import datetime
from typing import Self

import strawberry
from strawberry import ID, field

from sie.api.evidence import ContextSnippet
from sie.api.people import User
from sie.api.question_types import Judgment
from sie.api.shared import public_id, publish_enum
from sie.learning import tripwires
from sie.services import assumptions, bank

publish_enum(
    bank.Stage,
    "ReasoningStage",
    "A link in a decision's chain.",
    EVIDENCE="What a document said.",
    QUESTION="What was asked.",
    ANSWER="What someone answered.",
    CHOICE="What was approved, and why.",
    OUTCOME="How it turned out.",
)
publish_enum(
    tripwires.Cause,
    "TripwireCause",
    "What raised an alert.",
    DOCUMENT="A new document cuts against the answer.",
    DATUM_DUE="The data that the answer waited for is due.",
)


@strawberry.type(description="How a decision turned out.")
class Outcome:
    summary: str | None = field(description="What happened. Viewers do not see it.")
    succeeded: bool = field(description="Whether it did what it was meant to.")
    recorded_by: User = field(description="Who said so.")
    recorded_at: datetime = field(description="When.")


@strawberry.type(description="One step from a decision's evidence to its outcome.")
class ReasoningStep:
    stage: bank.Stage = field(description="What kind of step.")
    text: str = field(description="What was said.")
    at: datetime = field(description="When.")
    by: User | None = field(description="Null for the engine.")
    question_id: ID | None = field(description="The question that it belongs to.")


@strawberry.type(description="The word that a decision stands, in spite of an alert.")
class Reaffirmation:
    user: User = field(description="Who.")
    note: str = field(description="Why.")
    created_at: datetime = field(description="When.")


@strawberry.type(description="One cited question, put to an assumption's owner after approval.")
class Tripwire:
    id: ID = field(description="Pass it to reaffirmDecision.")
    cause: tripwires.Cause = field(description="What raised it.")
    premise: str = field(description="The new fact.")
    ask: str = field(description="The question.")
    context_snippets: list[ContextSnippet] = field(description="The passage that it cites.")
    owner: User = field(description="Who was asked.")
    raised_at: datetime = field(description="When.")
    is_open: bool = field(description="Until the decision is reaffirmed or superseded.")
    reaffirmation: tripwires.Reaffirmation | None = field(
        graphql_type=Reaffirmation | None, description="If someone has said that it stands."
    )

    @classmethod
    def of(cls, it: tripwires.Tripwire, is_open: bool) -> Self:
        return cls(
            id=public_id(it.id),
            cause=it.cause,
            premise=it.premise,
            ask=it.ask,
            context_snippets=[ContextSnippet.of(snippet) for snippet in it.context_snippets],
            owner=User.of(it.owner),
            raised_at=it.raised_at,
            is_open=is_open,
            reaffirmation=it.reaffirmation,
        )


@strawberry.type(description="An answer to an assumptions question, or one that awaits data.")
class Assumption:
    decision_id: ID = field(description="Its decision.")
    decision_title: str = field(description="That decision's title.")
    ask: str = field(description="The question.")
    judgment: Judgment = field(description="The answer.")
    tripwires: list[Tripwire] = field(description="Oldest first.")

    @classmethod
    def of(cls, it: assumptions.Assumption) -> Self:
        return cls(
            decision_id=public_id(it.decision.id),
            decision_title=it.decision.brief.title,
            ask=it.question.ask,
            judgment=Judgment.of(it.judgment),
            tripwires=[Tripwire.of(alert, it.is_open(alert)) for alert in it.alerts],
        )
