from collections.abc import Sequence
from uuid import UUID

import asyncpg

from sie.judgments.model import Answer, Judgment, Rating
from sie.questions.model import Question
from sie.storage.database import Transaction

_CURRENT = """
SELECT j.id, j.decision_id, j.question_id, j.response_text, j.needs_more_data, j.answered_at,
    to_jsonb(u) AS user
FROM current_judgments j JOIN users u ON u.id = j.user_id
WHERE j.decision_id = ANY($1) AND j.deleted_at IS NULL
ORDER BY j.arrival
"""

_RATINGS = """
SELECT DISTINCT ON (question_id) decision_id, question_id, impact_rating
FROM judgment_events
WHERE decision_id = ANY($1) AND user_id = $2 AND impact_rating IS NOT NULL
ORDER BY question_id, arrival DESC
"""


async def add(
    tx: Transaction, question: Question, user_id: UUID, answer: Answer, idempotency_key: str | None
) -> None:
    await tx.write(
        "human_judgments",
        """INSERT INTO human_judgments (
               decision_id, question_id, user_id, response_text, needs_more_data, idempotency_key
           ) VALUES ($1, $2, $3, $4, $5, $6) RETURNING *""",
        *(question.decision_id, question.id, user_id, answer.text, answer.needs_more_data),
        idempotency_key,
    )


async def find_retried(
    tx: Transaction, question_id: UUID, user_id: UUID, idempotency_key: str
) -> asyncpg.Record | None:
    return await tx.connection.fetchrow(
        """SELECT id, response_text, needs_more_data FROM human_judgments
           WHERE question_id = $1 AND user_id = $2 AND idempotency_key = $3""",
        *(question_id, user_id, idempotency_key),
    )


async def any_given(tx: Transaction, decision_id: UUID) -> bool:
    sql = "SELECT EXISTS (SELECT FROM human_judgments WHERE decision_id = $1)"
    return bool(await tx.connection.fetchval(sql, decision_id))


async def of_decisions(tx: Transaction, decision_ids: Sequence[UUID]) -> list[Judgment]:
    return await tx.all(Judgment, _CURRENT, decision_ids)


async def rate(tx: Transaction, question: Question, user_id: UUID, impact_rating: int) -> None:
    await tx.write(
        "judgment_events",
        """INSERT INTO judgment_events (decision_id, question_id, user_id, impact_rating)
           VALUES ($1, $2, $3, $4) RETURNING *""",
        *(question.decision_id, question.id, user_id, impact_rating),
    )


async def ratings_by(tx: Transaction, user_id: UUID, decision_ids: Sequence[UUID]) -> list[Rating]:
    return await tx.all(Rating, _RATINGS, decision_ids, user_id)
