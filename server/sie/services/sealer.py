"""The loop that orders the audit log, and queues the jobs that follow from its entries."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

import structlog

from sie.audit import sealing
from sie.notifications import webhook_store
from sie.services import state_vectors, webhooks
from sie.services.engine import Engine
from sie.storage import jobs

_PAUSE_SECONDS = 0.2

log = structlog.get_logger()


async def run(engine: Engine) -> None:
    while True:
        waiting, pause = [], _PAUSE_SECONDS
        with _survived():
            async with engine.database.without_tenant() as connection:
                waiting = await sealing.tenants_waiting(connection)
        for tenant_id in waiting:
            with _survived():
                if await seal(engine, tenant_id) == sealing.BATCH:
                    pause = 0
        await asyncio.sleep(pause)


async def seal(engine: Engine, tenant_id: UUID) -> int:
    async with engine.database.writing(tenant_id) as tx:
        if positions := await sealing.seal(tx):
            await jobs.enqueue(tx, webhooks.JOB, *await webhook_store.owe(tx, positions))
            await state_vectors.refresh_later(tx, positions)
    return len(positions)


@contextmanager
def _survived() -> Iterator[None]:
    """The next round tries again, and meanwhile other tenants go on."""
    try:
        yield
    except Exception as fault:
        log.warning("sealing_failed", fault=type(fault).__name__)
