"""The few facts that taking an answer depends on, and those that follow from it.

A decision's writers queue for its lock, so an answer must not cost a read of the whole inquiry.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from sie.access import policy, sql
from sie.access.model import CollaboratorRole
from sie.decisions.model import DecisionStatus
from sie.identity.model import User
from sie.judgments import disagreement
from sie.judgments.disagreement import Difference
from sie.judgments.model import Submission
from sie.questions.model import Question
from sie.storage.database import Transaction

_FOOTING = f"""
SELECT $3::uuid AS user_id, q.id AS question_id, d.status, c.role AS seat,
    coalesce(c.joined_unsealed, false) AS joined_unsealed
FROM socratic_questions q JOIN decisions d ON d.id = q.decision_id
LEFT JOIN decision_collaborators c ON c.decision_id = d.id AND c.user_id = $3
WHERE {sql.DECISION_IN_SCOPE} AND q.id = $4 AND q.retired_at IS NULL
"""

_STANDING = """
SELECT $2::uuid AS question_id, d.options,
    CASE WHEN d.status = 'inquiry' THEN ARRAY(
        SELECT id FROM socratic_questions
        WHERE decision_id = $1 AND retired_at IS NULL AND required AND id NOT IN (
            SELECT question_id FROM current_judgments WHERE decision_id = $1 AND deleted_at IS NULL)
    ) END AS unanswered,
    CASE WHEN NOT EXISTS (
        SELECT FROM socratic_questions
        WHERE decision_id = $1 AND retired_at IS NULL AND unknown = $3
    ) THEN (
        SELECT coalesce(jsonb_object_agg(user_id, response_text), '{}') FROM current_judgments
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


@dataclass(slots=True)
class Standing:
    """Where a question stands, kept in step as answers are added."""

    question_id: UUID
    options: tuple[str, ...]
    unanswered: set[UUID] | None
    """Its decision's required questions, for as long as the status is inquiry."""
    to_compare: dict[UUID, str] | None
    """Each person's answer, until a disagreement among them has its follow-up."""

    def new_difference(self, it: Submission) -> Difference | None:
        if self.to_compare is None:
            return None
        self.to_compare.pop(it.user.id, None)
        if not it.answer.needs_more_data:
            self.to_compare[it.user.id] = it.answer.text
        found = disagreement.among(it.question, self.options, list(set(self.to_compare.values())))
        if found:
            self.to_compare = None
        return found[0] if found else None


async def read(
    tx: Transaction, wanted: Iterable[tuple[User, UUID]]
) -> dict[tuple[UUID, UUID], Footing]:
    """By user and question. There is none if its decision is out of scope, or it is retired."""
    arguments = {
        (*sql.arguments(policy.decision_scope(user)), user.id, id_) for user, id_ in wanted
    }
    found = await tx.for_each(Footing, _FOOTING, arguments)
    return {(it.user_id, it.question_id): it for it in found}


async def standings(tx: Transaction, asked: Iterable[Question]) -> dict[UUID, Standing]:
    arguments = {(it.decision_id, it.id, disagreement.unknown_of(it)) for it in asked}
    return {it.question_id: it for it in await tx.for_each(Standing, _STANDING, arguments)}
