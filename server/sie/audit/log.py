"""Reading the sealed log: its entries in the form that is hashed, its tree, and proofs from it."""

from collections.abc import Iterable, Sequence
from typing import cast
from uuid import UUID

from sie.proof import merkle
from sie.proof.entries import PURGE, Entry
from sie.proof.merkle import HASH_BYTES, Frontier, Span
from sie.proof.notes import ProofError
from sie.storage.database import Transaction

_COLUMNS = """
    e.id::text, e.stream_id::text, e.sequence, e.action, e.actor_id::text,
    to_char(e.occurred_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"+00:00"') AS occurred_at,
    encode(e.content_hash, 'hex') AS content_hash, encode(e.salt, 'hex') AS salt, e.content,
    p.position"""

_ENTRIES = f"""
SELECT {_COLUMNS} FROM audit_trail e LEFT JOIN audit_positions p ON p.entry_id = e.id
"""

# OFFSET 0 holds the plan to index lookups, whatever the statistics say of this tenant.
_IN_ORDER = f"""
SELECT {_COLUMNS}, t.hashes
FROM audit_positions p
LEFT JOIN LATERAL (SELECT * FROM audit_trail WHERE id = p.entry_id OFFSET 0) e ON true
LEFT JOIN (SELECT * FROM audit_tree WHERE position > $1 AND position <= $2) t USING (position)
WHERE p.position > $1 AND p.position <= $2
ORDER BY p.position
"""

_NAMING = f"""
SELECT DISTINCT ON (e.sequence) {_COLUMNS}
FROM unnest($2::text[]) AS person (id), LATERAL (
    SELECT * FROM audit_trail
    WHERE stream_id = $1 AND action = ANY($4)
      AND content -> 'written' -> 'users' @> jsonb_build_array(jsonb_build_object('id', person.id))
      AND (SELECT position FROM audit_positions WHERE entry_id = audit_trail.id) <= $3
    ORDER BY sequence DESC LIMIT 1
) e JOIN audit_positions p ON p.entry_id = e.id
ORDER BY e.sequence
"""


async def _entries(tx: Transaction, sql: str, *arguments: object) -> list[Entry]:
    return cast(list[Entry], await tx.connection.fetch(sql, *arguments))


async def between(tx: Transaction, after: int, last: int) -> list[Entry]:
    """Each with its stored `hashes`. One whose row is gone has no ID."""
    return await _entries(tx, _IN_ORDER, after, last)


async def of_stream(
    tx: Transaction, stream_id: UUID, after: int = 0, limit: int | None = None
) -> list[Entry]:
    sql = f"{_ENTRIES} WHERE e.stream_id = $1 AND e.sequence > $2 ORDER BY e.sequence LIMIT $3"
    return await _entries(tx, sql, stream_id, after, limit)


async def get(tx: Transaction, entry_id: UUID) -> Entry | None:
    return next(iter(await _entries(tx, f"{_ENTRIES} WHERE e.id = $1", entry_id)), None)


async def naming(tx: Transaction, user_ids: Iterable[str], size: int) -> list[Entry]:
    """The latest entry within the first `size` that holds each user's row."""
    actions = ("tenant.created", "user.created", "user.updated")
    return await _entries(tx, _NAMING, tx.tenant_id, list(user_ids), size, actions)


async def purges_of(tx: Transaction, entry: Entry) -> list[Entry]:
    """A purge covers its decision's entries, and those of a backfill in the tenant's own stream."""
    sql = f"""{_ENTRIES} WHERE e.action = '{PURGE}' AND e.content IS NOT NULL AND e.stream_id IN (
                  SELECT decision_id FROM purges WHERE decision_id = $1
                  UNION ALL SELECT decision_id FROM purges WHERE $1 = $3 AND $2 = ANY(entry_ids))"""
    return await _entries(tx, sql, UUID(entry["stream_id"]), UUID(entry["id"]), tx.tenant_id)


async def unsealed(tx: Transaction) -> list[Entry]:
    """Those with no position, each with whether it `is_queued` for one."""
    sql = f"""SELECT {_COLUMNS},
                  e.id IN (SELECT entry_id FROM sealer_queue WHERE tenant = $1) AS is_queued
              FROM audit_trail e LEFT JOIN audit_positions p ON p.entry_id = e.id
              WHERE p.entry_id IS NULL ORDER BY e.occurred_at"""
    return await _entries(tx, sql, tx.tenant_id)


async def checkpoint(tx: Transaction) -> str | None:
    note: str | None = await tx.connection.fetchval("SELECT note FROM audit_checkpoints")
    return note


async def frontier(tx: Transaction, size: int) -> Frontier:
    (hashes,) = await proofs(tx, [list(merkle.complete_subtrees((0, size)))])
    return Frontier(size, hashes)


async def proofs(tx: Transaction, paths: Sequence[Sequence[Span]]) -> list[list[bytes]]:
    """The hash of each span of each path, in one statement."""
    parts = {span: list(merkle.complete_subtrees(span)) for path in paths for span in path}
    ends = list({end for subtrees in parts.values() for _, end in subtrees})
    sql = "SELECT position, hashes FROM audit_tree WHERE position = ANY($1)"
    stored = {row[0]: row[1] for row in await tx.connection.fetch(sql, ends)}
    if missing := set(ends) - stored.keys():
        raise ProofError(f"The log's tree has lost position {min(missing)}.")

    def subtree(start: int, end: int) -> bytes:
        offset = HASH_BYTES * ((end - start).bit_length() - 1)
        return bytes(stored[end][offset : offset + HASH_BYTES])

    hashes = {span: merkle.joined([subtree(*it) for it in made]) for span, made in parts.items()}
    return [[hashes[span] for span in path] for path in paths]


async def with_proofs(tx: Transaction, listed: Sequence[Entry], size: int) -> list[Entry]:
    """Those within the first `size` gain their `proof` of inclusion."""
    signed = [it for it in listed if it["position"] and it["position"] <= size]
    found = await proofs(tx, [merkle.inclusion_path(it["position"] - 1, size) for it in signed])
    proven = {
        entry["id"]: {"proof": [it.hex() for it in proof]}
        for entry, proof in zip(signed, found, strict=True)
    }
    return [dict(entry) | proven.get(entry["id"], {}) for entry in listed]
