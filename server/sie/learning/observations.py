"""What people have said of questions and of their own confidence, as rows to draw figures from."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from sie.access import sql
from sie.access.model import RESPONDERS, DecisionScope
from sie.questions.model import Category, Origin
from sie.storage.database import Transaction

# An average over a few people would give away what is sealed to a responder who owes an answer.
_UNSEALED = f"""
SELECT d.* FROM decisions d
WHERE {sql.DECISION_IN_SCOPE} AND d.status <> 'inquiry' AND NOT EXISTS (
    SELECT FROM decision_collaborators c JOIN socratic_questions q USING (decision_id)
    WHERE decision_id = d.id AND c.user_id = $3 AND c.role = ANY($4)
      AND q.required AND q.retired_at IS NULL AND NOT EXISTS (
          SELECT FROM human_judgments
          WHERE decision_id = d.id AND question_id = q.id AND user_id = $3))
"""

_STANCES = f"""
WITH said AS (
    SELECT decision_id, user_id,
        (array_agg(confidence ORDER BY arrival DESC) FILTER (WHERE moment = 'before'))[1] AS before,
        (array_agg(confidence ORDER BY arrival DESC) FILTER (WHERE moment = 'after'))[1] AS after,
        (array_agg(leaning ORDER BY arrival DESC) FILTER (WHERE moment = 'before'))[1] AS leaned,
        (array_agg(leaning ORDER BY arrival DESC) FILTER (WHERE moment = 'after'))[1] AS leans
    FROM stances WHERE $5::uuid IS NULL OR user_id = $5 GROUP BY decision_id, user_id
)
SELECT said.*, d.decision_type,
    (SELECT title FROM decision_scenarios WHERE decision_id = d.id AND is_selected) AS chosen,
    (SELECT succeeded FROM outcomes WHERE decision_id = d.id ORDER BY arrival DESC LIMIT 1),
    (SELECT mode() WITHIN GROUP (ORDER BY generated_by) FROM socratic_questions
     WHERE decision_id = d.id AND required AND retired_at IS NULL) AS origin
FROM said JOIN ({_UNSEALED}) d ON d.id = said.decision_id
"""

# Each person's latest word on each question, and then one row for the question.
_WORTH = """
WITH each AS (
    SELECT question_id,
        (array_agg(impact_rating ORDER BY arrival DESC)
            FILTER (WHERE impact_rating IS NOT NULL))[1] AS rating,
        (array_agg(led_to_decision_change ORDER BY arrival DESC)
            FILTER (WHERE led_to_decision_change IS NOT NULL))[1] AS changed
    FROM ({events}) events WHERE deleted_judgment_id IS NULL GROUP BY question_id, user_id
)
SELECT question_id, q.decision_id, q.kind, q.generated_by AS origin, d.decision_type,
    rating, changed
FROM (SELECT question_id, avg(rating)::float8 AS rating, bool_or(changed) AS changed
      FROM each GROUP BY question_id) worth,
LATERAL (SELECT * FROM socratic_questions WHERE id = question_id OFFSET 0) q,
LATERAL (SELECT decision_type FROM decisions WHERE id = q.decision_id OFFSET 0) d
"""

_DEFERRALS = """
SELECT q.category, array_agg(j.needs_more_data)
FROM (SELECT DISTINCT ON (question_id) question_id, needs_more_data FROM human_judgments
      WHERE user_id = $1 ORDER BY question_id, arrival) j
JOIN socratic_questions q ON q.id = j.question_id
GROUP BY q.category
"""


@dataclass(frozen=True, slots=True)
class Belief:
    """One person's stances on one decision."""

    decision_id: UUID
    decision_type: str
    origin: Origin
    """Where most of the decision's questions came from."""
    before: int | None
    after: int | None
    leaned: str | None
    leans: str | None
    chosen: str | None
    succeeded: bool | None


@dataclass(frozen=True, slots=True)
class Worth:
    question_id: UUID
    decision_id: UUID
    decision_type: str
    kind: str
    origin: Origin
    rating: float | None
    changed: bool | None

    @property
    def mattered(self) -> bool:
        return bool(self.changed) or (self.rating or 0) >= 4


async def beliefs(
    tx: Transaction, scope: DecisionScope, reader_id: UUID, only: UUID | None
) -> list[Belief]:
    return await tx.all(Belief, _STANCES, *sql.arguments(scope), reader_id, RESPONDERS, only)


async def recent_worth(tx: Transaction, events: int | None) -> list[Worth]:
    newest = "SELECT * FROM judgment_events ORDER BY arrival DESC LIMIT $1"
    return await tx.all(Worth, _WORTH.format(events=newest), events)


async def worth_in(tx: Transaction, decision_ids: Sequence[UUID]) -> list[Worth]:
    theirs = "SELECT * FROM judgment_events WHERE decision_id = ANY($1)"
    return await tx.all(Worth, _WORTH.format(events=theirs), decision_ids)


async def deferrals(tx: Transaction, user_id: UUID) -> dict[Category, list[bool]]:
    """Whether their first answer to each question was "I need more data"."""
    rows = await tx.connection.fetch(_DEFERRALS, user_id)
    return {Category(category): were_deferred for category, were_deferred in rows}


async def question_tokens(tx: Transaction) -> int:
    query = """SELECT coalesce(sum(input_tokens + output_tokens), 0) FROM model_runs
               WHERE purpose = 'questions'"""
    return int(await tx.connection.fetchval(query))
