"""How sure each person was, and which way they leaned, before and after the inquiry."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from uuid import UUID

from sie.identity.model import User
from sie.storage.database import Transaction

_LATEST = """
SELECT DISTINCT ON (s.decision_id, s.user_id, s.moment)
    s.decision_id, s.moment, s.confidence, s.leaning, s.created_at, to_jsonb(u) AS user
FROM stances s JOIN users u ON u.id = s.user_id
WHERE s.decision_id = ANY($1)
ORDER BY s.decision_id, s.user_id, s.moment DESC, s.arrival DESC
"""


class Moment(StrEnum):
    BEFORE = "before"
    AFTER = "after"


@dataclass(frozen=True, slots=True)
class Stance:
    decision_id: UUID
    user: User
    moment: Moment
    confidence: int
    leaning: str | None
    created_at: datetime


async def add(
    tx: Transaction,
    decision_id: UUID,
    user_id: UUID,
    moment: Moment,
    confidence: int,
    leaning: str | None,
) -> None:
    await tx.write(
        "stances",
        """INSERT INTO stances (decision_id, user_id, moment, confidence, leaning)
           VALUES ($1, $2, $3, $4, $5) RETURNING *""",
        *(decision_id, user_id, moment, confidence, leaning),
    )


async def of_decisions(tx: Transaction, decision_ids: Sequence[UUID]) -> list[Stance]:
    return await tx.all(Stance, _LATEST, decision_ids)
