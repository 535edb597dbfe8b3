from collections.abc import Sequence
from dataclasses import astuple
from uuid import UUID

import asyncpg

from sie.access import sql
from sie.access.model import RESPONDERS, CollaboratorRole, DecisionScope
from sie.decisions.model import (
    WHOLE,
    Brief,
    Decision,
    DecisionFilter,
    DecisionStatus,
    Parts,
    Preferences,
)
from sie.errors import ConflictError
from sie.storage.codec import load
from sie.storage.database import Transaction, as_dicts
from sie.storage.pages import Page, PageRequest

_TEAM = """, (
    SELECT jsonb_agg(jsonb_build_object(
        'user', u, 'role', c.role, 'joined_unsealed', c.joined_unsealed,
        'preferences', coalesce(to_jsonb(p), '{}')) ORDER BY c.added_at)
    FROM decision_collaborators c JOIN users u ON u.id = c.user_id
    LEFT JOIN decision_collaborator_preferences p USING (decision_id, user_id)
    WHERE c.decision_id = d.id) AS collaborators"""
_TAGS = """, (
    SELECT coalesce(jsonb_agg(t ORDER BY lower(t.name)), '[]')
    FROM decision_tags JOIN tags t ON t.id = tag_id WHERE decision_id = d.id) AS tags"""

# Every read of a decision goes through this, with the reader's scope as $1 and $2.
_IN_SCOPE = f"""
SELECT d.id, external_ref, status, created_by, created_at, approved_at, superseded_by,
    closing_reason, title, description, decision_type, scope, options, as_of,
    (SELECT routine_may_skip_gate FROM tenants) {{team}} {{tags}}
FROM decisions d
WHERE {sql.DECISION_IN_SCOPE}
"""

_OPEN_WITH_RESPONDER = f"""
d.status IN ('inquiry', 'evaluation') AND d.id IN (
    SELECT decision_id FROM decision_collaborators
    WHERE user_id = {{}} AND role IN ({", ".join(f"'{it}'" for it in RESPONDERS)}))
"""

_HAS_WORDS = """NOT EXISTS (
    SELECT FROM unnest({}::text[]) word
    WHERE strpos(lower(concat_ws(' ', title, description, scope, decision_type, external_ref,
                                 array_to_string(options, ' '))), lower(word)) = 0)"""

_BY_FILTER = {
    "status": "d.status = {}",
    "tag": """EXISTS (
        SELECT FROM decision_tags JOIN tags t ON t.id = tag_id
        WHERE decision_id = d.id AND lower(t.name) = lower({}))""",
    "decision_type": """
        translate(lower(d.decision_type), '_-', '  ') = translate(lower({}), '_-', '  ')""",
    "collaborator_id": """EXISTS (
        SELECT FROM decision_collaborators WHERE decision_id = d.id AND user_id = {})""",
    "created_from": "(d.created_at AT TIME ZONE 'UTC')::date >= {}",
    "created_to": "(d.created_at AT TIME ZONE 'UTC')::date <= {}",
    "external_ref": "d.external_ref = {}",
}

_PAGE = """
AND (d.created_at, d.id) < ($3, $4) {conditions} ORDER BY d.created_at DESC, d.id DESC LIMIT $5
"""
_FIRST_FILTER_ARGUMENT = 6

_RESPONDED_TO_BY = f"AND {_OPEN_WITH_RESPONDER.format('$3')} ORDER BY d.id"


async def _select(
    tx: Transaction, scope: DecisionScope, rest: str, *arguments: object, parts: Parts = WHOLE
) -> list[Decision]:
    query = _IN_SCOPE.format(team=_TEAM * parts.team, tags=_TAGS * parts.tags) + rest
    rows = as_dicts(await tx.connection.fetch(query, *sql.arguments(scope), *arguments))
    return load(list[Decision], [row | {"brief": row} for row in rows])


async def get_many(tx: Transaction, scope: DecisionScope, ids: Sequence[UUID]) -> list[Decision]:
    return await _select(tx, scope, "AND d.id = ANY($3) ORDER BY d.id", ids)


async def open_with_responder(tx: Transaction, user_id: UUID) -> list[Decision]:
    return await _select(tx, DecisionScope(), _RESPONDED_TO_BY, user_id)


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
    parts: Parts = WHOLE,
) -> Page[Decision]:
    """`responder_id` keeps only the open decisions whose questions that person answers."""
    values = {condition: getattr(wanted, name) for name, condition in _BY_FILTER.items()}
    values[_HAS_WORDS] = wanted.search.split() if wanted.search else None
    values[_OPEN_WITH_RESPONDER] = responder_id
    # Conditions that are switched off would still have to be planned, at every call.
    given = {condition: value for condition, value in values.items() if value is not None}
    conditions = " ".join(
        "AND " + condition.format(f"${number}")
        for number, condition in enumerate(given, _FIRST_FILTER_ARGUMENT)
    )
    rest = _PAGE.format(conditions=conditions)
    return request.of(
        await _select(tx, scope, rest, *request.arguments, *given.values(), parts=parts)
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
