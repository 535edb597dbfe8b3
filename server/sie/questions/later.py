"""Questions that a backfill wrote after the fact. They are no part of a decision's record."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from sie.questions.model import Draft
from sie.storage.database import Transaction

# Open decisions with no answer can be regenerated instead, but gain from these too.
_LACKING = """
SELECT id FROM decisions d
WHERE status <> 'withdrawn'
  AND NOT EXISTS (SELECT FROM later_questions WHERE decision_id = d.id)
  AND NOT EXISTS (SELECT FROM socratic_questions
                  WHERE decision_id = d.id AND retired_at IS NULL AND generated_by = 'dynamic-llm')
  AND ($2::uuid IS NULL OR id = $2)
ORDER BY created_at DESC
LIMIT $1
"""


@dataclass(frozen=True, slots=True)
class LaterSet:
    decision_id: UUID
    drafts: tuple[Draft, ...]
    created_at: datetime


async def lacking(tx: Transaction, limit: int, only: UUID | None = None) -> list[UUID]:
    """The newest decisions for which no model has written a question."""
    return [row["id"] for row in await tx.connection.fetch(_LACKING, limit, only)]


async def add(tx: Transaction, decision_id: UUID, drafts: Sequence[Draft]) -> None:
    sql = """INSERT INTO later_questions (decision_id, drafts) VALUES ($1, $2)
             ON CONFLICT DO NOTHING RETURNING *"""
    await tx.write("later_questions", sql, decision_id, drafts)


async def of_decisions(tx: Transaction, decision_ids: Sequence[UUID]) -> list[LaterSet]:
    sql = "SELECT * FROM later_questions WHERE decision_id = ANY($1)"
    return await tx.all(LaterSet, sql, decision_ids)
