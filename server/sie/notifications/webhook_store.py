from collections.abc import Sequence
from uuid import UUID

from sie.notifications.model import Delivery, Dispatch, Webhook
from sie.storage.database import Transaction

# The secret stays out of the audit entry.
_AUDITED = "id, tenant_id, url, actions, created_at, removed_at"

_OWE = """
INSERT INTO webhook_deliveries (webhook_id, position)
SELECT w.id, p.position
FROM webhooks w, audit_positions p JOIN audit_trail e ON e.id = p.entry_id
WHERE w.removed_at IS NULL AND p.position >= $1 AND p.position < $2
  AND e.socratic_session_id IS NOT NULL AND (w.actions = '{}' OR e.action = ANY(w.actions))
ORDER BY p.position
RETURNING id
"""


async def add(tx: Transaction, url: str, actions: Sequence[str], secret: str) -> Webhook:
    sql = f"INSERT INTO webhooks (url, actions, secret) VALUES ($1, $2, $3) RETURNING {_AUDITED}"
    return await tx.write_one(Webhook, "webhooks", sql, url, actions, secret)


async def remove(tx: Transaction, webhook_id: UUID) -> bool:
    sql = f"""UPDATE webhooks SET removed_at = now() WHERE id = $1 AND removed_at IS NULL
              RETURNING {_AUDITED}"""
    return bool(await tx.write("webhooks", sql, webhook_id))


async def active(tx: Transaction) -> list[Webhook]:
    return await tx.all(
        Webhook, "SELECT * FROM webhooks WHERE removed_at IS NULL ORDER BY created_at"
    )


async def owe(tx: Transaction, positions: range) -> list[UUID]:
    return [row["id"] for row in await tx.connection.fetch(_OWE, positions.start, positions.stop)]


async def deliveries(tx: Transaction, webhook_id: UUID, limit: int) -> list[Delivery]:
    sql = "SELECT * FROM webhook_deliveries WHERE webhook_id = $1 ORDER BY position DESC LIMIT $2"
    return await tx.all(Delivery, sql, webhook_id, limit)


async def owed(tx: Transaction, delivery_id: UUID) -> Dispatch | None:
    sql = """SELECT position, url, secret
             FROM webhook_deliveries d JOIN webhooks w ON w.id = webhook_id
             WHERE d.id = $1 AND delivered_at IS NULL AND removed_at IS NULL"""
    return await tx.first(Dispatch, sql, delivery_id)


async def note_attempt(tx: Transaction, delivery_id: UUID, result: str, delivered: bool) -> None:
    await tx.connection.execute(
        """UPDATE webhook_deliveries
           SET attempts = attempts + 1, last_result = $2, delivered_at = CASE WHEN $3 THEN now() END
           WHERE id = $1""",
        *(delivery_id, result, delivered),
    )
