"""Giving committed entries their positions.

Entries commit in another order than they were written, so no number drawn at writing can serve as
a cursor. A position is given only after commit, by one sealer at a time, and has no gaps.
"""

from collections.abc import Sequence
from uuid import UUID

import asyncpg

from sie.storage.database import Transaction

BATCH = 2_000

_SEAL = """
WITH taken AS (
    DELETE FROM sealer_queue WHERE tenant = $1 AND arrival = ANY(ARRAY(
        SELECT arrival FROM sealer_queue WHERE tenant = $1 ORDER BY arrival LIMIT $3))
    RETURNING arrival, entry_id
), unsigned AS (
    INSERT INTO signer_queue VALUES ($1) ON CONFLICT DO NOTHING
)
INSERT INTO audit_positions (position, entry_id)
SELECT $2 + row_number() OVER (ORDER BY arrival), entry_id FROM taken
RETURNING position
"""


async def tenants_waiting(connection: asyncpg.Connection) -> list[UUID]:
    rows = await connection.fetch("SELECT DISTINCT tenant FROM sealer_queue")
    return [row["tenant"] for row in rows]


async def head(tx: Transaction) -> int:
    sql = "SELECT position FROM audit_positions ORDER BY position DESC LIMIT 1"
    return await tx.connection.fetchval(sql) or 0


async def decisions_in(tx: Transaction, positions: range, actions: Sequence[str]) -> list[UUID]:
    sql = """SELECT DISTINCT e.stream_id
             FROM audit_positions p JOIN audit_trail e ON e.id = p.entry_id
             WHERE p.position >= $1 AND p.position < $2 AND e.action = ANY($3)"""
    rows = await tx.connection.fetch(sql, positions.start, positions.stop, actions)
    return [row["stream_id"] for row in rows]


async def take_turn(tx: Transaction) -> bool:
    """False while another process is sealing or signing for this tenant."""
    sql = "SELECT pg_try_advisory_xact_lock(uuid_hash_extended($1, 1))"
    return bool(await tx.connection.fetchval(sql, tx.tenant_id))


async def wait_for_turn(tx: Transaction) -> None:
    sql = "SELECT pg_advisory_xact_lock(uuid_hash_extended($1, 1))"
    await tx.connection.execute(sql, tx.tenant_id)


async def seal(tx: Transaction) -> range:
    """The positions given."""
    if not await take_turn(tx):
        return range(0)
    last = await head(tx)
    sealed = await tx.connection.fetch(_SEAL, tx.tenant_id, last, BATCH)
    return range(last + 1, last + 1 + len(sealed))
