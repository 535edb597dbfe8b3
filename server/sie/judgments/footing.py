"""The few facts that taking an answer depends on, and those that follow from it.

A decision's writers queue for its lock, so an answer must not cost a read of the whole inquiry.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from uuid import UUID

from sie.access import policy, sql
from sie.access.model import CollaboratorRole
from sie.decisions.model import DecisionStatus
from sie.identity.model import User
from sie.judgments import disagreement
from sie.questions.model import Question
from sie.storage.database import Transaction

_FOOTING = f"""
SELECT $3::uuid AS user_id, q.id AS question_id, d.status, c.role AS seat,
    coalesce(c.joined_unsealed, false) AS joined_unsealed
FROM socratic_questions q JOIN decisions d ON d.id = q.decision_id
LEFT JOIN decision_collaborators c ON c.decision_id = d.id AND c.user_id = $3
WHERE {sql.DECISION_IN_SCOPE} AND q.id = $4 AND q.retired_at IS NULL
"""

_AFTERMATH = """
SELECT d.options,
    d.status = 'inquiry' AND NOT EXISTS (
        SELECT FROM socratic_questions
        WHERE decision_id = $1 AND retired_at IS NULL AND required AND id NOT IN (
            SELECT question_id FROM current_judgments WHERE decision_id = $1 AND deleted_at IS NULL)
    ) AS completes_inquiry,
    CASE WHEN EXISTS (
        SELECT FROM socratic_questions
        WHERE decision_id = $1 AND retired_at IS NULL AND unknown = $3
    ) THEN '{}' ELSE ARRAY(
        SELECT DISTINCT response_text FROM current_judgments
        WHERE decision_id = $1 AND question_id = $2 AND deleted_at IS NULL AND NOT needs_more_data
    ) END AS to_compare
FROM decisions d WHERE d.id = $1
"""


@dataclass(frozen=True, slots=True)
class Footing:
    user_id: UUID
    question_id: UUID
    status: DecisionStatus
    seat: CollaboratorRole | None
    joined_unsealed: bool


@dataclass(frozen=True, slots=True)
class Aftermath:
    options: tuple[str, ...]
    completes_inquiry: bool
    """Whether every required question has an answer, and the status does not yet say so."""
    to_compare: tuple[str, ...]
    """The question's answers, until a disagreement among them has its follow-up."""


async def read(
    tx: Transaction, wanted: Iterable[tuple[User, UUID]]
) -> dict[tuple[UUID, UUID], Footing]:
    """By user and question. There is none if its decision is out of scope, or it is retired."""
    arguments = {
        (*sql.arguments(policy.decision_scope(user)), user.id, id_) for user, id_ in wanted
    }
    found = await tx.for_each(Footing, _FOOTING, arguments)
    return {(it.user_id, it.question_id): it for it in found}


async def aftermath(tx: Transaction, answered: Sequence[Question]) -> list[Aftermath]:
    arguments = ((it.decision_id, it.id, disagreement.unknown_of(it)) for it in answered)
    return await tx.for_each(Aftermath, _AFTERMATH, arguments)
