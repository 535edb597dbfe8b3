"""The few facts that taking one answer depends on.

A decision's writers queue for its lock, so an answer must not cost a read of the whole inquiry.
"""

from dataclasses import dataclass

from sie.access import sql
from sie.access.model import CollaboratorRole, DecisionScope
from sie.decisions.model import DecisionStatus
from sie.identity.model import User
from sie.judgments import disagreement
from sie.questions.model import Question
from sie.storage.database import Transaction

_FOOTING = f"""
SELECT d.status, d.options, c.role AS seat, coalesce(c.joined_unsealed, false) AS joined_unsealed,
    d.status = 'inquiry' AND NOT EXISTS (
        SELECT FROM socratic_questions other
        WHERE other.decision_id = $4 AND other.retired_at IS NULL AND other.required
          AND other.id <> $5 AND other.id NOT IN (
              SELECT question_id FROM current_judgments
              WHERE decision_id = $4 AND deleted_at IS NULL)
    ) AS completes_inquiry,
    CASE WHEN EXISTS (
        SELECT FROM socratic_questions
        WHERE decision_id = $4 AND retired_at IS NULL AND unknown = $6
    ) THEN '{{}}' ELSE ARRAY(
        SELECT DISTINCT response_text FROM current_judgments
        WHERE decision_id = $4 AND question_id = $5 AND user_id <> $3
          AND deleted_at IS NULL AND NOT needs_more_data
    ) END AS to_compare
FROM decisions d
JOIN socratic_questions q ON q.id = $5 AND q.retired_at IS NULL
LEFT JOIN decision_collaborators c ON c.decision_id = d.id AND c.user_id = $3
WHERE {sql.DECISION_IN_SCOPE} AND d.id = $4
"""


@dataclass(frozen=True, slots=True)
class Footing:
    status: DecisionStatus
    options: tuple[str, ...]
    seat: CollaboratorRole | None
    joined_unsealed: bool
    completes_inquiry: bool
    """Whether every other required question has an answer, and the status does not yet say so."""
    to_compare: tuple[str, ...]
    """Colleagues' answers, until a disagreement among them has its follow-up."""


async def read(
    tx: Transaction, scope: DecisionScope, writer: User, question: Question
) -> Footing | None:
    """None if the decision is out of scope, or the question has been retired."""
    arguments = (writer.id, question.decision_id, question.id, disagreement.unknown_of(question))
    return await tx.first(Footing, _FOOTING, *sql.arguments(scope), *arguments)
