from collections.abc import Sequence
from uuid import UUID

from sie.access import sql
from sie.access.model import DecisionScope
from sie.notifications.model import Kind, Notification
from sie.storage.database import Transaction
from sie.storage.pages import Page, PageRequest

# Someone who can no longer see a decision no longer sees its notifications.
_OF_USER = f"""
FROM notifications n JOIN decisions d ON d.id = n.decision_id
WHERE {sql.DECISION_IN_SCOPE} AND n.user_id = $3
"""
_SELECT = f"SELECT n.*, d.title AS decision_title {_OF_USER}"

_PAGE = """
AND (n.created_at, n.id) < ($4, $5) AND (NOT $7 OR n.read_at IS NULL)
ORDER BY n.created_at DESC, n.id DESC LIMIT $6
"""

_SEALED_BETWEEN = """
AND n.entry_id IN (SELECT entry_id FROM audit_positions WHERE position > $4 AND position <= $5)
ORDER BY n.created_at
"""


async def add(
    tx: Transaction, entry_id: UUID, decision_id: UUID, kind: Kind, message: str, to: Sequence[UUID]
) -> dict[UUID, UUID]:
    """Each recipient's notification."""
    rows = await tx.connection.fetch(
        """INSERT INTO notifications (entry_id, decision_id, kind, message, user_id)
           SELECT $1, $2, $3, $4, unnest($5::uuid[]) RETURNING user_id, id""",
        *(entry_id, decision_id, kind, message, to),
    )
    return {row["user_id"]: row["id"] for row in rows}


async def page(
    tx: Transaction, scope: DecisionScope, user_id: UUID, unread: bool, request: PageRequest
) -> Page[Notification]:
    arguments = (*sql.arguments(scope), user_id, *request.arguments, unread)
    return request.of(await tx.all(Notification, _SELECT + _PAGE, *arguments))


async def unread_count(tx: Transaction, scope: DecisionScope, user_id: UUID) -> int:
    query = f"SELECT count(*) {_OF_USER} AND n.read_at IS NULL"
    return int(await tx.connection.fetchval(query, *sql.arguments(scope), user_id))


async def sealed_between(
    tx: Transaction, scope: DecisionScope, user_id: UUID, after: int, until: int
) -> list[Notification]:
    arguments = (*sql.arguments(scope), user_id, after, until)
    return await tx.all(Notification, _SELECT + _SEALED_BETWEEN, *arguments)


async def recipient_of(tx: Transaction, notification_id: UUID) -> UUID:
    query = "SELECT user_id FROM notifications WHERE id = $1"
    user_id: UUID = await tx.connection.fetchval(query, notification_id)
    return user_id


async def get(
    tx: Transaction, scope: DecisionScope, user_id: UUID, notification_id: UUID
) -> Notification | None:
    arguments = (*sql.arguments(scope), user_id, notification_id)
    return await tx.first(Notification, f"{_SELECT} AND n.id = $4", *arguments)


async def mark_read(tx: Transaction, user_id: UUID, ids: Sequence[UUID] | None) -> None:
    await tx.connection.execute(
        """UPDATE notifications SET read_at = now()
           WHERE user_id = $1 AND read_at IS NULL AND ($2::uuid[] IS NULL OR id = ANY($2))""",
        *(user_id, ids),
    )


async def mark_mailed(tx: Transaction, notification_id: UUID) -> None:
    query = "UPDATE notifications SET mailed_at = now() WHERE id = $1"
    await tx.connection.execute(query, notification_id)
