"""The loop that orders and signs the audit log, and queues the jobs that follow from it."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import UUID

import structlog

from sie.audit import sealing, signing
from sie.audit.vault import Vault
from sie.notifications import webhook_store
from sie.proof.notes import ProofError
from sie.services import bank, duties, state_vectors, webhooks
from sie.services.custody import Custody
from sie.services.engine import Engine
from sie.storage import jobs
from sie.storage.database import Database, Transaction

_PAUSE_SECONDS = 0.2
# A burst of answers is then dealt with at once.
_BURST = timedelta(seconds=0.5)
_PAUSE_AFTER_REFUSAL_SECONDS = 10

log = structlog.get_logger()


async def run(engine: Engine) -> None:
    custody = Custody(engine.database, Vault.of(engine.settings))
    refused_at: dict[UUID, float] = {}
    while True:
        done = [*await _seal_all(engine.database), *await _sign_all(custody, refused_at)]
        await asyncio.sleep(0 if sealing.BATCH in done else _PAUSE_SECONDS)


async def catch_up(custody: Custody, tenant_id: UUID) -> None:
    """For a command, beside which no server may be running."""
    while await seal(custody.database, tenant_id):
        pass
    keyring = await custody.keyring()
    while keyring and await custody.sign(tenant_id, keyring):
        pass


async def seal(database: Database, tenant_id: UUID) -> int:
    async with database.writing(tenant_id) as tx:
        if positions := await sealing.seal(tx):
            await jobs.enqueue(tx, webhooks.JOB, *await webhook_store.owe(tx, positions))
            await _queue_consequences(tx, positions)
    return len(positions)


async def _queue_consequences(tx: Transaction, positions: range) -> None:
    answered = await sealing.decisions_in(tx, positions, ("judgment.captured", "judgment.deleted"))
    for job in (state_vectors.JOB, duties.CRITIC_JOB):
        await jobs.enqueue_once(tx, job, *answered, delay=_BURST)
    await jobs.enqueue(tx, bank.JOB, *await sealing.decisions_in(tx, positions, bank.FILED_AFTER))


async def _seal_all(database: Database) -> list[int]:
    waiting, done = [], []
    with _survived():
        async with database.without_tenant() as connection:
            waiting = await sealing.tenants_waiting(connection)
    for tenant_id in waiting:
        with _survived():
            done.append(await seal(database, tenant_id))
    return done


async def _sign_all(custody: Custody, refused_at: dict[UUID, float]) -> list[int]:
    keyring, waiting, done = None, [], []
    with _survived():
        async with custody.database.without_tenant() as connection:
            waiting = await signing.tenants_waiting(connection)
        since = time.monotonic() - _PAUSE_AFTER_REFUSAL_SECONDS
        waiting = [it for it in waiting if refused_at.get(it, since) <= since]
        keyring = await custody.keyring() if waiting else None
    for tenant_id in waiting:
        with _survived():
            try:
                done.append(await custody.sign(tenant_id, keyring) if keyring else 0)
            except ProofError as fault:
                refused_at[tenant_id] = time.monotonic()
                log.error("signing_refused", tenant=str(tenant_id), reason=str(fault))
    return done


@contextmanager
def _survived() -> Iterator[None]:
    """The next round tries again, and meanwhile other tenants go on."""
    try:
        yield
    except Exception as fault:
        log.warning("sealing_failed", fault=type(fault).__name__)
