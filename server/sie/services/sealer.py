"""The loop that orders the audit log, and owes each new entry to the webhooks."""

import asyncio
from uuid import UUID

import structlog

from sie.audit import sealing
from sie.notifications import webhook_store
from sie.services import webhooks
from sie.services.engine import Engine
from sie.storage import jobs

_PAUSE_SECONDS = 0.2

log = structlog.get_logger()


async def run(engine: Engine) -> None:
    while True:
        try:
            async with engine.database.without_tenant() as connection:
                waiting = await sealing.tenants_waiting(connection)
            counts = [await seal(engine, tenant_id) for tenant_id in waiting]
            pause = 0 if sealing.BATCH in counts else _PAUSE_SECONDS
        except Exception as fault:
            log.warning("sealing_failed", fault=type(fault).__name__)
            pause = 5 * _PAUSE_SECONDS
        await asyncio.sleep(pause)


async def seal(engine: Engine, tenant_id: UUID) -> int:
    async with engine.database.writing(tenant_id) as tx:
        if positions := await sealing.seal(tx):
            await jobs.enqueue(tx, webhooks.JOB, *await webhook_store.owe(tx, positions))
    return len(positions)
