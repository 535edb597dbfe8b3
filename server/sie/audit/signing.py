"""Signing checkpoints. Each extends the last that this disk has seen, or none is signed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from uuid import UUID

import asyncpg
from anyio import to_thread

from sie.audit import log, sealing
from sie.audit.vault import Keyring, Vault
from sie.proof import entries, merkle, notes
from sie.proof.merkle import HASH_BYTES, Frontier
from sie.proof.notes import Checkpoint, ProofError, PublicKey
from sie.storage.database import Transaction

_KEYS_LOCK = 0x51E + 1
_PUBLISH = """INSERT INTO audit_checkpoints (note) VALUES ($1)
              ON CONFLICT (tenant_id) DO UPDATE SET note = $1"""


@dataclass(frozen=True, slots=True)
class Signed:
    note: str
    new_leaves: list[bytes]


def origin(tenant_id: UUID, epoch: int) -> str:
    return f"{notes.KEY_NAME}/{tenant_id}/{epoch}"


def epoch_of(note: str | None) -> int:
    return int(Checkpoint.unverified(note).origin.rpartition("/")[2]) if note else 1


def age_of(note: str) -> tuple[int, int]:
    return epoch_of(note), Checkpoint.unverified(note).size


async def published_keys(connection: asyncpg.Connection) -> list[PublicKey]:
    """Newest first."""
    rows = await connection.fetch("SELECT key FROM audit_keys ORDER BY number DESC")
    return [PublicKey.parse(row["key"]) for row in rows]


async def publish_key(connection: asyncpg.Connection, key: PublicKey) -> None:
    sql = "INSERT INTO audit_keys (key) VALUES ($1) ON CONFLICT DO NOTHING"
    await connection.execute(sql, str(key))


async def own_keyring(connection: asyncpg.Connection, vault: Vault) -> Keyring | None:
    """None where another machine holds the key. The first to ask on a new database makes it."""
    async with connection.transaction():
        await connection.execute("SELECT pg_advisory_xact_lock($1)", _KEYS_LOCK)
        published, keyring = await published_keys(connection), vault.keyring()
        if not (published or keyring):
            keyring = await to_thread.run_sync(vault.new_key, ())
        if keyring is None or (published and published[0] not in keyring.known):
            return None
        if keyring.current not in published:
            await publish_key(connection, keyring.current)
    return keyring


async def tenants_waiting(connection: asyncpg.Connection) -> list[UUID]:
    return [row["tenant"] for row in await connection.fetch("SELECT tenant FROM signer_queue")]


async def latest(tx: Transaction, keys: Sequence[PublicKey], kept: str | None) -> Checkpoint:
    """The database's checkpoint, once it is shown to extend the one `kept` outside."""
    note = await log.checkpoint(tx)
    empty = Checkpoint(origin(tx.tenant_id, 1), 0, Frontier().root)
    now = notes.opened(note, keys) if note else empty
    if now.origin != origin(tx.tenant_id, epoch_of(note)):
        raise ProofError("The checkpoint is another tenant's.")
    before = notes.opened(kept, keys) if kept else now
    if before.origin != now.origin or before.size > now.size:
        raise ProofError(
            f"The database has been rolled back: its checkpoint covers {now.size} entries of epoch "
            f"{epoch_of(note)}, and {before.size} of epoch {epoch_of(kept)} were signed."
        )
    if before.size and before != now:
        (proof,) = await log.proofs(tx, [merkle.consistency_path(before.size, now.size)])
        if not merkle.is_consistent(before.size, now.size, proof, before.root, now.root):
            raise ProofError("The database's checkpoint does not extend the last one signed.")
    return now


async def sign(tx: Transaction, keyring: Keyring, vault: Vault) -> Signed | None:
    """The caller commits, and then advances the vault, which so never runs ahead."""
    if reason := vault.halt(tx.tenant_id):
        raise ProofError(reason)
    if not await sealing.take_turn(tx):
        return None
    last = await latest(tx, keyring.known, vault.checkpoint(tx.tenant_id))
    tree = await log.frontier(tx, last.size)
    if tree.root != last.root:
        raise ProofError("The log's tree is not the one that was signed.")
    listed = await log.between(tx, max(0, last.size - 1), last.size + sealing.BATCH)
    if last.size and not (listed and _is_last_leaf(listed.pop(0), last.size)):
        raise ProofError(f"The signed entry at position {last.size} is gone or changed.")
    if len(listed) < sealing.BATCH:
        await tx.connection.execute("DELETE FROM signer_queue WHERE tenant = $1", tx.tenant_id)
    if not listed:
        return None
    added = await to_thread.run_sync(_extend, tree, listed)
    await tx.connection.execute(
        """INSERT INTO audit_tree (position, hashes)
           SELECT $1 + n, hashes FROM unnest($2::bytea[]) WITH ORDINALITY t (hashes, n)""",
        *(last.size, added),
    )
    note = await publish(tx, replace(last, size=tree.size, root=tree.root), keyring)
    return Signed(note, [hashes[:HASH_BYTES] for hashes in added])


async def publish(tx: Transaction, checkpoint: Checkpoint, keyring: Keyring) -> str:
    note = notes.signed(checkpoint, keyring.private)
    await tx.connection.execute(_PUBLISH, note)
    return note


def _is_last_leaf(entry: entries.Entry, size: int) -> bool:
    is_there = entry["position"] == size and entry["id"] is not None
    return is_there and entries.leaf_hash_of(entry) == entry["hashes"][:HASH_BYTES]


def _extend(tree: Frontier, listed: Sequence[entries.Entry]) -> list[bytes]:
    added = []
    for entry in listed:
        if entry["position"] != tree.size + 1 or entry["id"] is None or entry["hashes"]:
            raise ProofError(f"Position {tree.size + 1} of the log is missing or taken.")
        entries.check_content(entry)
        added.append(tree.append(entries.leaf_hash_of(entry)))
    return added
