from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from uuid import UUID


class Kind(StrEnum):
    QUESTIONS_READY = "questions_ready"
    ANSWER_AWAITED = "answer_awaited"
    SCENARIO_ADDED = "scenario_added"
    COMMENT = "comment"
    STATUS_CHANGE = "status_change"
    REVIEW_DUE = "review_due"
    TRIPWIRE = "tripwire"


@dataclass(frozen=True, slots=True)
class Notification:
    id: UUID
    user_id: UUID
    decision_id: UUID
    decision_title: str
    kind: Kind
    message: str
    created_at: datetime
    read_at: datetime | None
    mailed_at: datetime | None


@dataclass(frozen=True, slots=True)
class Webhook:
    id: UUID
    url: str
    actions: tuple[str, ...]
    created_at: datetime


@dataclass(frozen=True, slots=True)
class Delivery:
    id: UUID
    position: int
    attempts: int
    last_result: str | None
    delivered_at: datetime | None


@dataclass(frozen=True, slots=True)
class Dispatch:
    """A delivery that is still owed."""

    position: int
    url: str
    secret: str
