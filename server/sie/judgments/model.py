from dataclasses import dataclass
from datetime import date, datetime
from uuid import UUID

from sie.identity.model import User
from sie.questions.model import Question


@dataclass(frozen=True, slots=True)
class Answer:
    """What a person says, before it is on the record."""

    text: str
    needs_more_data: bool = False
    data_owner_id: UUID | None = None
    data_due: date | None = None


@dataclass(frozen=True, slots=True)
class Submission:
    """An answer that has passed every check."""

    user: User
    question: Question
    answer: Answer
    idempotency_key: str | None
    joined_unsealed: bool


@dataclass(frozen=True, slots=True)
class Judgment:
    id: UUID
    decision_id: UUID
    question_id: UUID
    user: User
    response_text: str
    needs_more_data: bool
    answered_at: datetime
    data_owner: User | None = None
    data_due: date | None = None
    after_seeing_others: bool = False
    after_reveal: bool = False


@dataclass(frozen=True, slots=True)
class Rating:
    user_id: UUID
    decision_id: UUID
    question_id: UUID
    impact_rating: int | None
    led_to_decision_change: bool | None


@dataclass(frozen=True, slots=True)
class Revision:
    """An answer in a person's own history of one question."""

    id: UUID
    latest_id: UUID
    response_text: str
    needs_more_data: bool
    answered_at: datetime
