"""How decisions turned out."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from sie.identity.model import User
from sie.storage.database import Transaction

_LATEST = """
SELECT DISTINCT ON (decision_id) decision_id, summary, succeeded, recorded_at,
    (SELECT to_jsonb(u) FROM users u WHERE u.id = recorded_by) AS recorded_by
FROM outcomes WHERE decision_id = ANY($1)
ORDER BY decision_id, arrival DESC
"""


@dataclass(frozen=True, slots=True)
class Outcome:
    decision_id: UUID
    summary: str | None
    succeeded: bool
    recorded_by: User
    recorded_at: datetime


async def add(tx: Transaction, decision_id: UUID, summary: str, succeeded: bool, by: UUID) -> None:
    sql = """INSERT INTO outcomes (decision_id, summary, succeeded, recorded_by)
             VALUES ($1, $2, $3, $4) RETURNING *"""
    await tx.write("outcomes", sql, decision_id, summary, succeeded, by)


async def of_decisions(tx: Transaction, decision_ids: Sequence[UUID]) -> dict[UUID, Outcome]:
    return {it.decision_id: it for it in await tx.all(Outcome, _LATEST, decision_ids)}
