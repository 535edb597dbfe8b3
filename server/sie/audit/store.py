import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from sie.audit.content import FORMAT_VERSION, as_json
from sie.proof.entries import content_hash
from sie.storage.database import Transaction

_APPEND = """
INSERT INTO audit_trail (
    id, socratic_session_id, action, actor_id, occurred_at,
    human_judgment_id, problem_state_vector_id, content, salt, content_hash
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
"""


class Entry(NamedTuple):
    id: UUID
    decision_id: UUID | None
    action: str
    actor_id: UUID | None
    occurred_at: datetime
    judgment_id: UUID | None
    vector_id: UUID | None
    content: dict[str, Any]
    salt: bytes
    content_hash: bytes


async def record(
    tx: Transaction, action: str, actor_id: UUID | None, decision_id: UUID | None = None
) -> UUID:
    it = entry(tx, action, actor_id, decision_id)
    await append(tx, [it])
    return it.id


async def append(tx: Transaction, entries: Sequence[Entry]) -> None:
    await tx.connection.executemany(_APPEND, entries)


def entry(tx: Transaction, action: str, actor_id: UUID | None, decision_id: UUID | None) -> Entry:
    """For all that the transaction has written since its last one. The caller appends it."""
    entry_id, now, salt = uuid4(), datetime.now(UTC), secrets.token_bytes(16)
    content = as_json(
        {
            "version": FORMAT_VERSION,
            "id": entry_id,
            "tenant_id": tx.tenant_id,
            "decision_id": decision_id,
            "action": action,
            "actor_id": actor_id,
            "occurred_at": now,
            "written": tx.written,
            "removed": tx.removed,
        }
    )
    judgment_id, vector_id = (
        tx.written[table][0]["id"] if table in tx.written else None
        for table in ("human_judgments", "problem_state_vectors")
    )
    tx.written, tx.removed = {}, {}
    return Entry(
        *(entry_id, decision_id, action, actor_id, now, judgment_id, vector_id),
        *(content, salt, content_hash(salt, content)),
    )


async def open_epoch(tx: Transaction, epoch: int, last_known: str | None, kept: int) -> None:
    sql = """INSERT INTO audit_epochs (epoch, last_known_checkpoint, entries_kept)
             VALUES ($1, $2, $3) RETURNING *"""
    await tx.write("audit_epochs", sql, epoch, last_known, kept)
    await record(tx, "audit.epoch_opened", None)


async def has_happened(tx: Transaction, stream_id: UUID, action: str) -> bool:
    sql = "SELECT EXISTS (SELECT FROM audit_trail WHERE stream_id = $1 AND action = $2)"
    return bool(await tx.connection.fetchval(sql, stream_id, action))


async def ever_wrote(tx: Transaction, stream_id: UUID, table: str, **columns: object) -> bool:
    """Whether a decision's or tenant's log holds a row with these values."""
    sql = """SELECT EXISTS (
                 SELECT FROM audit_trail WHERE stream_id = $1 AND content -> 'written' @> $2)"""
    return bool(await tx.connection.fetchval(sql, stream_id, {table: [columns]}))


async def entry_for_judgment(tx: Transaction, judgment_id: UUID) -> UUID:
    sql = "SELECT id FROM audit_trail WHERE human_judgment_id = $1"
    entry_id: UUID = await tx.connection.fetchval(sql, judgment_id)
    return entry_id
