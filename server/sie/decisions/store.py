from collections.abc import Sequence
from dataclasses import astuple
from uuid import UUID

import asyncpg

from sie.access import sql
from sie.access.model import RESPONDERS, CollaboratorRole, DecisionScope
from sie.decisions.model import Brief, Decision, DecisionFilter, DecisionStatus, Preferences
from sie.errors import ConflictError
from sie.storage.database import Transaction
from sie.storage.pages import Page, PageRequest

_TEAM = """(
    SELECT jsonb_agg(jsonb_build_object(
        'user', u, 'role', c.role, 'joined_unsealed', c.joined_unsealed,
        'preferences', coalesce(to_jsonb(p), '{}')) ORDER BY c.added_at)
    FROM decision_collaborators c JOIN users u ON u.id = c.user_id
    LEFT JOIN decision_collaborator_preferences p USING (decision_id, user_id)
    WHERE c.decision_id = d.id)"""
_NO_TEAM = "'[]'::jsonb"

# Every read of a decision goes through this, with the reader's scope as $1 and $2.
_IN_SCOPE = f"""
SELECT d.id, d.external_ref, d.status, d.created_by, d.created_at,
    d.approved_at, d.superseded_by, d.closing_reason,
    (SELECT routine_may_skip_gate FROM tenants),
    jsonb_build_object(
        'title', title, 'description', description, 'decision_type', decision_type,
        'scope', scope, 'options', options, 'as_of', as_of) AS brief,
    {{team}} AS collaborators,
    (SELECT coalesce(jsonb_agg(t ORDER BY lower(t.name)), '[]')
     FROM decision_tags JOIN tags t ON t.id = tag_id WHERE decision_id = d.id) AS tags
FROM decisions d
WHERE {sql.DECISION_IN_SCOPE}
"""

_OPEN_WITH_RESPONDER = """
d.status IN ('inquiry', 'evaluation') AND d.id IN (
    SELECT decision_id FROM decision_collaborators WHERE user_id = {user} AND role = ANY({roles}))
"""

_PAGE = f"""
  AND (d.created_at, d.id) < ($3, $4)
  AND ($6::text IS NULL OR d.status = $6)
  AND NOT EXISTS (
      SELECT FROM unnest($7::text[]) word
      WHERE strpos(lower(concat_ws(' ', title, description, scope, decision_type, external_ref,
                                   array_to_string(options, ' '))), lower(word)) = 0)
  AND ($8::text IS NULL OR EXISTS (
      SELECT FROM decision_tags JOIN tags t ON t.id = tag_id
      WHERE decision_id = d.id AND lower(t.name) = lower($8)))
  AND ($9::text IS NULL
       OR translate(lower(d.decision_type), '_-', '  ') = translate(lower($9), '_-', '  '))
  AND ($10::uuid IS NULL OR EXISTS (
      SELECT FROM decision_collaborators WHERE decision_id = d.id AND user_id = $10))
  AND ($11::date IS NULL OR (d.created_at AT TIME ZONE 'UTC')::date >= $11)
  AND ($12::date IS NULL OR (d.created_at AT TIME ZONE 'UTC')::date <= $12)
  AND ($13::text IS NULL OR d.external_ref = $13)
  AND ($14::uuid IS NULL OR {_OPEN_WITH_RESPONDER.format(user="$14", roles="$15")})
ORDER BY d.created_at DESC, d.id DESC
LIMIT $5
"""

_RESPONDED_TO_BY = f"AND {_OPEN_WITH_RESPONDER.format(user='$3', roles='$4')} ORDER BY d.id"


async def _select(
    tx: Transaction, scope: DecisionScope, rest: str, *arguments: object, with_team: bool = True
) -> list[Decision]:
    query = _IN_SCOPE.format(team=_TEAM if with_team else _NO_TEAM) + rest
    return await tx.all(Decision, query, *sql.arguments(scope), *arguments)


async def get_many(tx: Transaction, scope: DecisionScope, ids: Sequence[UUID]) -> list[Decision]:
    return await _select(tx, scope, "AND d.id = ANY($3) ORDER BY d.id", ids)


async def open_with_responder(tx: Transaction, user_id: UUID) -> list[Decision]:
    return await _select(tx, DecisionScope(), _RESPONDED_TO_BY, user_id, RESPONDERS)


async def get(tx: Transaction, scope: DecisionScope, decision_id: UUID) -> Decision | None:
    return next(iter(await _select(tx, scope, "AND d.id = $3", decision_id)), None)


async def find_by_ref(tx: Transaction, scope: DecisionScope, external_ref: str) -> Decision | None:
    return next(iter(await _select(tx, scope, "AND d.external_ref = $3", external_ref)), None)


async def page(
    tx: Transaction,
    scope: DecisionScope,
    wanted: DecisionFilter,
    request: PageRequest,
    responder_id: UUID | None = None,
    with_team: bool = True,
) -> Page[Decision]:
    """`responder_id` keeps only the open decisions whose questions that person answers.

    The team is most of the work. Left out, it reads as nobody.
    """
    filters = (
        *(wanted.status, (wanted.search or "").split(), wanted.tag, wanted.decision_type),
        *(wanted.collaborator_id, wanted.created_from, wanted.created_to, wanted.external_ref),
        *(responder_id, RESPONDERS),
    )
    return request.of(
        await _select(tx, scope, _PAGE, *request.arguments, *filters, with_team=with_team)
    )


async def add(
    tx: Transaction, decision_id: UUID, brief: Brief, external_ref: str | None, initiator_id: UUID
) -> None:
    try:
        await tx.write(
            "decisions",
            """INSERT INTO decisions (
                   title, description, decision_type, scope, options,
                   as_of, external_ref, created_by, id
               ) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING *""",
            *(brief.title, brief.description, brief.decision_type, brief.scope, brief.options),
            *(brief.as_of, external_ref, initiator_id, decision_id),
        )
    except asyncpg.UniqueViolationError:
        raise ConflictError("Another decision already has this externalRef.") from None
    await seat(tx, decision_id, initiator_id, CollaboratorRole.INITIATOR, initiator_id)


async def set_status(
    tx: Transaction,
    decision_id: UUID,
    status: DecisionStatus,
    reason: str | None = None,
    superseded_by: UUID | None = None,
) -> None:
    await tx.write(
        "decisions",
        """UPDATE decisions SET status = $2, closing_reason = $3, superseded_by = $4,
               approved_at = CASE WHEN $2 = 'approved' THEN now() ELSE approved_at END
           WHERE id = $1 RETURNING *""",
        *(decision_id, status, reason, superseded_by),
    )


async def seat(
    tx: Transaction,
    decision_id: UUID,
    user_id: UUID,
    role: CollaboratorRole,
    added_by: UUID,
    joined_unsealed: bool = False,
) -> None:
    await tx.write(
        "decision_collaborators",
        """INSERT INTO decision_collaborators AS c (
               decision_id, user_id, role, added_by, joined_unsealed
           ) VALUES ($1, $2, $3, $4, $5)
           ON CONFLICT (decision_id, user_id)
           DO UPDATE SET role = $3, joined_unsealed = c.joined_unsealed OR $5 RETURNING *""",
        *(decision_id, user_id, role, added_by, joined_unsealed),
    )


async def unseat(tx: Transaction, decision_id: UUID, user_id: UUID) -> None:
    for table in ("decision_collaborator_preferences", "decision_collaborators"):
        query = f"DELETE FROM {table} WHERE decision_id = $1 AND user_id = $2 RETURNING *"
        await tx.remove(table, query, decision_id, user_id)


async def set_preferences(
    tx: Transaction, decision_id: UUID, user_id: UUID, it: Preferences
) -> None:
    await tx.write(
        "decision_collaborator_preferences",
        """INSERT INTO decision_collaborator_preferences (
               decision_id, user_id,
               notify_on_status_change, notify_on_new_comment, notify_on_scenario_added
           ) VALUES ($1, $2, $3, $4, $5)
           ON CONFLICT (decision_id, user_id) DO UPDATE SET (
               notify_on_status_change, notify_on_new_comment, notify_on_scenario_added
           ) = ($3, $4, $5) RETURNING *""",
        *(decision_id, user_id, *astuple(it)),
    )
