from collections.abc import Collection, Sequence
from uuid import UUID

import asyncpg

from sie.judgments.model import Judgment, Rating, Revision, Submission
from sie.questions.model import Question
from sie.storage.database import Transaction

_CURRENT = """
SELECT j.id, j.decision_id, j.question_id, j.response_text, j.needs_more_data, j.answered_at,
    j.data_due, j.after_seeing_others, j.after_reveal, to_jsonb(u) AS user,
    (SELECT to_jsonb(o) FROM users o WHERE o.id = j.data_owner_id) AS data_owner
FROM current_judgments j JOIN users u ON u.id = j.user_id
WHERE j.decision_id = ANY($1) AND j.deleted_at IS NULL
ORDER BY j.arrival
"""

_RATINGS = """
SELECT user_id, decision_id, question_id,
    (array_agg(impact_rating ORDER BY arrival DESC)
        FILTER (WHERE impact_rating IS NOT NULL))[1] AS impact_rating,
    (array_agg(led_to_decision_change ORDER BY arrival DESC)
        FILTER (WHERE led_to_decision_change IS NOT NULL))[1] AS led_to_decision_change
FROM judgment_events WHERE decision_id = ANY($1) AND user_id = ANY($2)
GROUP BY user_id, decision_id, question_id
"""


# Colleagues' answers were open to someone who joined late, or while an earlier answer stood.
_ADD = """
INSERT INTO human_judgments (
    decision_id, question_id, user_id, response_text, needs_more_data, data_owner_id, data_due,
    idempotency_key, after_reveal, after_seeing_others
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8,
    EXISTS (SELECT FROM scenario_reveals WHERE decision_id = $1 AND user_id = $3),
    EXISTS (
        SELECT FROM human_judgments theirs
        WHERE theirs.decision_id = $1 AND theirs.question_id = $2 AND theirs.user_id <> $3
          AND ($9 OR EXISTS (
              SELECT FROM current_judgments own
              WHERE own.decision_id = $1 AND own.question_id = $2 AND own.user_id = $3
                AND (own.deleted_at IS NULL OR own.deleted_at > theirs.answered_at))))
) RETURNING *
"""

# Back to the last deletion, which hides all that came before it.
_HISTORIES = """
SELECT j.id, latest.id AS latest_id, j.response_text, j.needs_more_data, j.answered_at
FROM human_judgments latest JOIN human_judgments j USING (decision_id, question_id, user_id)
WHERE latest.id = ANY($1) AND j.arrival <= latest.arrival AND NOT EXISTS (
    SELECT FROM judgment_events e JOIN human_judgments gone ON gone.id = e.deleted_judgment_id
    WHERE (e.decision_id, e.question_id, e.user_id) = (j.decision_id, j.question_id, j.user_id)
      AND gone.arrival >= j.arrival)
ORDER BY j.arrival
"""


async def add(tx: Transaction, accepted: Sequence[Submission]) -> list[asyncpg.Record]:
    """In order, each seeing those before it. The caller puts each row in an audit entry."""
    arguments = (
        (
            *(it.question.decision_id, it.question.id, it.user.id),
            *(it.answer.text, it.answer.needs_more_data),
            *(it.answer.data_owner_id, it.answer.data_due, it.idempotency_key, it.joined_unsealed),
        )
        for it in accepted
    )
    return await tx.connection.fetchmany(_ADD, arguments)


async def delete(tx: Transaction, it: Judgment) -> None:
    """Hides it, with the revisions before it. The rows stay."""
    await tx.write(
        "judgment_events",
        """INSERT INTO judgment_events (decision_id, question_id, user_id, deleted_judgment_id)
           VALUES ($1, $2, $3, $4) RETURNING *""",
        *(it.decision_id, it.question_id, it.user.id, it.id),
    )


async def histories(tx: Transaction, latest: Sequence[Judgment]) -> list[Revision]:
    return await tx.all(Revision, _HISTORIES, [it.id for it in latest])


async def ever_answered(tx: Transaction, decision_id: UUID) -> set[UUID]:
    """The questions that have had an answer, even one since deleted."""
    sql = "SELECT DISTINCT question_id FROM human_judgments WHERE decision_id = $1"
    return {row["question_id"] for row in await tx.connection.fetch(sql, decision_id)}


async def has_ever_answered(tx: Transaction, decision_id: UUID, user_id: UUID) -> bool:
    sql = "SELECT EXISTS (SELECT FROM human_judgments WHERE decision_id = $1 AND user_id = $2)"
    return bool(await tx.connection.fetchval(sql, decision_id, user_id))


async def find_retried(
    tx: Transaction, question_id: UUID, user_id: UUID, idempotency_key: str
) -> asyncpg.Record | None:
    return await tx.connection.fetchrow(
        """SELECT id, response_text, needs_more_data, data_owner_id, data_due FROM human_judgments
           WHERE question_id = $1 AND user_id = $2 AND idempotency_key = $3""",
        *(question_id, user_id, idempotency_key),
    )


async def of_decisions(tx: Transaction, decision_ids: Sequence[UUID]) -> list[Judgment]:
    return await tx.all(Judgment, _CURRENT, decision_ids)


async def rate(tx: Transaction, question: Question, user_id: UUID, impact_rating: int) -> None:
    await tx.write(
        "judgment_events",
        """INSERT INTO judgment_events (decision_id, question_id, user_id, impact_rating)
           VALUES ($1, $2, $3, $4) RETURNING *""",
        *(question.decision_id, question.id, user_id, impact_rating),
    )


async def note_change(tx: Transaction, question: Question, user_id: UUID, led_to: bool) -> None:
    await tx.write(
        "judgment_events",
        """INSERT INTO judgment_events (decision_id, question_id, user_id, led_to_decision_change)
           VALUES ($1, $2, $3, $4) RETURNING *""",
        *(question.decision_id, question.id, user_id, led_to),
    )


async def ratings_by(
    tx: Transaction, user_ids: Collection[UUID], decision_ids: Sequence[UUID]
) -> list[Rating]:
    return await tx.all(Rating, _RATINGS, decision_ids, user_ids)
