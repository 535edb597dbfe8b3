from uuid import UUID

import asyncpg

from sie.access.model import CollaboratorRole, DecisionScope
from sie.decisions.model import Brief, Decision, DecisionFilter
from sie.errors import ConflictError
from sie.storage.database import Transaction
from sie.storage.pages import Page, PageRequest

# Every read of a decision goes through this, with the reader's scope as $1 and $2.
_IN_SCOPE = """
SELECT d.id, d.external_ref, d.status, d.created_by, d.created_at,
    jsonb_build_object(
        'title', title, 'description', description, 'decision_type', decision_type,
        'scope', scope, 'options', options, 'as_of', as_of) AS brief,
    (SELECT jsonb_agg(jsonb_build_object('user', u, 'role', c.role) ORDER BY c.added_at)
     FROM decision_collaborators c JOIN users u ON u.id = c.user_id
     WHERE c.decision_id = d.id) AS collaborators
FROM decisions d
WHERE (NOT $1 OR d.status = 'approved')
  AND ($2::uuid IS NULL OR EXISTS (
      SELECT FROM decision_collaborators WHERE decision_id = d.id AND user_id = $2))
"""

_PAGE = """
  AND (d.created_at, d.id) < ($3, $4)
  AND ($6::text IS NULL OR d.status = $6)
  AND NOT EXISTS (
      SELECT FROM unnest($7::text[]) word
      WHERE strpos(lower(concat_ws(' ', title, description, scope, decision_type, external_ref,
                                   array_to_string(options, ' '))), lower(word)) = 0)
ORDER BY d.created_at DESC, d.id DESC
LIMIT $5
"""


async def _select(
    tx: Transaction, scope: DecisionScope, rest: str, *arguments: object
) -> list[Decision]:
    return await tx.all(
        Decision, _IN_SCOPE + rest, scope.only_approved, scope.only_with_collaborator, *arguments
    )


async def get(tx: Transaction, scope: DecisionScope, decision_id: UUID) -> Decision | None:
    return next(iter(await _select(tx, scope, "AND d.id = $3", decision_id)), None)


async def find_by_ref(tx: Transaction, scope: DecisionScope, external_ref: str) -> Decision | None:
    return next(iter(await _select(tx, scope, "AND d.external_ref = $3", external_ref)), None)


async def page(
    tx: Transaction, scope: DecisionScope, wanted: DecisionFilter, request: PageRequest
) -> Page[Decision]:
    words = (wanted.search or "").split()
    return request.of(await _select(tx, scope, _PAGE, *request.arguments, wanted.status, words))


async def add(tx: Transaction, brief: Brief, external_ref: str | None, initiator_id: UUID) -> UUID:
    try:
        (row,) = await tx.write(
            "decisions",
            """INSERT INTO decisions (
                   title, description, decision_type, scope, options,
                   as_of, external_ref, created_by
               ) VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING *""",
            *(brief.title, brief.description, brief.decision_type, brief.scope, brief.options),
            *(brief.as_of, external_ref, initiator_id),
        )
    except asyncpg.UniqueViolationError:
        raise ConflictError("Another decision already has this externalRef.") from None
    decision_id: UUID = row["id"]
    await seat(tx, decision_id, initiator_id, CollaboratorRole.INITIATOR, initiator_id)
    return decision_id


async def seat(
    tx: Transaction, decision_id: UUID, user_id: UUID, role: CollaboratorRole, added_by: UUID
) -> None:
    await tx.write(
        "decision_collaborators",
        """INSERT INTO decision_collaborators (decision_id, user_id, role, added_by)
           VALUES ($1, $2, $3, $4)
           ON CONFLICT (decision_id, user_id) DO UPDATE SET role = excluded.role RETURNING *""",
        *(decision_id, user_id, role, added_by),
    )
