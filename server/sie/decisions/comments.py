from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from sie.identity.model import User
from sie.storage.database import Transaction


@dataclass(frozen=True, slots=True)
class Comment:
    id: UUID
    decision_id: UUID
    user: User
    text: str
    created_at: datetime


async def add(tx: Transaction, decision_id: UUID, user: User, text: str) -> Comment:
    sql = "INSERT INTO comments (decision_id, user_id, text) VALUES ($1, $2, $3) RETURNING *"
    (row,) = await tx.write("comments", sql, decision_id, user.id, text)
    return Comment(row["id"], decision_id, user, text, row["created_at"])


async def of_decisions(tx: Transaction, decision_ids: Sequence[UUID]) -> list[Comment]:
    sql = """SELECT c.id, c.decision_id, c.text, c.created_at, to_jsonb(u) AS user
             FROM comments c JOIN users u ON u.id = c.user_id
             WHERE c.decision_id = ANY($1) ORDER BY c.created_at"""
    return await tx.all(Comment, sql, decision_ids)
