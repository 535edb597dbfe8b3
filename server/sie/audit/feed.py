"""The log as a change feed: what happened to which decision, with none of the content."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from sie.access import sql
from sie.access.model import DecisionScope
from sie.identity.model import User
from sie.storage.database import Transaction

_CHANGES = f"""
SELECT p.position, e.id, e.action, e.occurred_at, d.id AS decision_id, d.external_ref,
    (SELECT to_jsonb(u) FROM users u WHERE u.id = e.actor_id) AS actor
FROM audit_positions p
JOIN audit_trail e ON e.id = p.entry_id
JOIN decisions d ON d.id = e.stream_id
WHERE {sql.DECISION_IN_SCOPE} AND p.position > $3 AND ($5::text[] IS NULL OR e.action = ANY($5))
"""
_IN_ORDER = "ORDER BY p.position LIMIT $4"


@dataclass(frozen=True, slots=True)
class Change:
    position: int
    id: UUID
    action: str
    occurred_at: datetime
    decision_id: UUID
    external_ref: str | None
    actor: User | None


async def changes(
    tx: Transaction,
    scope: DecisionScope,
    after: int,
    limit: int,
    actions: Sequence[str] | None = None,
    decision_id: UUID | None = None,
) -> list[Change]:
    arguments = (*sql.arguments(scope), after, limit, actions)
    if decision_id is None:
        return await tx.all(Change, _CHANGES + _IN_ORDER, *arguments)
    return await tx.all(
        Change, f"{_CHANGES} AND e.stream_id = $6 {_IN_ORDER}", *arguments, decision_id
    )
