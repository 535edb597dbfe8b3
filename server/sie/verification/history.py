"""A tenant's whole log against its checkpoints, a batch at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import BinaryIO

from sie.audit import log, sealing, signing
from sie.audit.vault import HINT_BYTES
from sie.proof import entries
from sie.proof.entries import Entry
from sie.proof.merkle import Frontier
from sie.proof.notes import ProofError, PublicKey
from sie.storage.database import Transaction

_BATCH = 2_000


@dataclass(frozen=True, slots=True)
class Extent:
    signed: int
    waiting: int


async def check(
    tx: Transaction, keys: Sequence[PublicKey], kept: str | None, hints: BinaryIO
) -> Extent:
    """`kept` must have been read before the transaction began, or it could be the newer."""
    head, tree, root = await sealing.head(tx), Frontier(), Frontier().root
    try:
        checkpoint, fault = await signing.latest(tx, keys, kept), None
    except ProofError as error:
        # The entries are read even so, since they may show where the damage begins.
        checkpoint, fault = None, error
    size = checkpoint.size if checkpoint else 0
    for start in range(0, head, _BATCH):
        for entry in await log.between(tx, start, start + _BATCH):
            # Hints past the checkpoint may be of entries that were signed since we began.
            hint = hints.read(HINT_BYTES)
            _place(entry, tree, hint, is_signed=tree.size < size)
            if entry["content"] is None:
                entries.check_purged(entry, await log.purges_of(tx, entry), datetime.now(UTC))
            else:
                entries.check_content(entry)
            if tree.size == size:
                root = tree.root
    if fault or checkpoint is None:
        raise ProofError(f"{fault} The log holds {head} entries.")
    if head < size:
        raise ProofError(f"The log ends at position {head}, and {size} entries were signed.")
    if root != checkpoint.root:
        raise ProofError("The log's entries are not the ones that were signed.")
    return Extent(size, head - size + await _check_unsealed(tx))


def _place(entry: Entry, tree: Frontier, hint: bytes, *, is_signed: bool) -> None:
    position = tree.size + 1
    if entry["position"] != position or entry["id"] is None:
        raise ProofError(f"The entry at position {position} has been deleted.")
    leaf = entries.leaf_hash_of(entry)
    hashes = tree.append(leaf)
    if (any(hint) and not leaf.startswith(hint)) or (is_signed and hashes != entry["hashes"]):
        raise ProofError(f"{entries.named(entry)} is not what was signed at position {position}.")


async def _check_unsealed(tx: Transaction) -> int:
    waiting = await log.unsealed(tx)
    for entry in waiting:
        if not entry["is_queued"]:
            raise ProofError(f"{entries.named(entry)} was slipped in, or out of the log's order.")
        entries.check_content(entry)
    return len(waiting)
