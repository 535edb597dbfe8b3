"""A decision's whole record as one file, with the proofs that `sie verify` checks."""

from uuid import UUID

import orjson
from tenacity import retry, retry_if_result, stop_after_delay, wait_fixed

from sie.audit import log
from sie.errors import UnavailableError
from sie.proof import receipts
from sie.proof.notes import Checkpoint
from sie.storage.database import Database

PATIENCE_SECONDS = 15


async def once_signed(database: Database, tenant_id: UUID, issued_id: UUID) -> str:
    """The receipt that ends with this entry."""
    patiently = retry(
        retry=retry_if_result(lambda receipt: receipt is None),
        wait=wait_fixed(0.05),
        stop=stop_after_delay(PATIENCE_SECONDS),
        retry_error_callback=lambda _: None,
    )
    if receipt := await patiently(_assemble)(database, tenant_id, issued_id):
        return receipt
    raise UnavailableError(
        "The log is not being signed, so no receipt can be given. "
        "The operator can see why with `sie audit verify`."
    )


async def _assemble(database: Database, tenant_id: UUID, issued_id: UUID) -> str | None:
    async with database.reading(tenant_id) as tx:
        note, issued = await log.checkpoint(tx), await log.get(tx, issued_id)
        size = Checkpoint.unverified(note).size if note else 0
        if not (issued and issued["position"] and issued["position"] <= size):
            return None
        listed = await log.of_stream(tx, UUID(issued["stream_id"]), limit=issued["sequence"])
        people = await log.naming(tx, receipts.actors(listed), size)
        receipt = {
            "format": receipts.FORMAT,
            "decision_id": issued["stream_id"],
            "checkpoint": note,
            "entries": await log.with_proofs(tx, listed, size),
            "people": await log.with_proofs(tx, people, size),
        }
    return orjson.dumps(receipt, option=orjson.OPT_INDENT_2).decode()
