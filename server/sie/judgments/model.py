from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from sie.identity.model import User


@dataclass(frozen=True, slots=True)
class Answer:
    """What a person says, before it is on the record."""

    text: str
    needs_more_data: bool = False


@dataclass(frozen=True, slots=True)
class Judgment:
    id: UUID
    decision_id: UUID
    question_id: UUID
    user: User
    response_text: str
    needs_more_data: bool
    answered_at: datetime


@dataclass(frozen=True, slots=True)
class Rating:
    decision_id: UUID
    question_id: UUID
    impact_rating: int
