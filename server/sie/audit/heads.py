"""Waiting for a tenant's log to grow, at one small query for all who wait on it."""

import asyncio
from uuid import UUID

from sie.audit import sealing
from sie.storage.database import Database

_POLL_SECONDS = 0.2


class Heads:
    def __init__(self) -> None:
        self._polls: dict[UUID, asyncio.Task[int]] = {}

    async def beyond(self, database: Database, tenant_id: UUID, position: int) -> None:
        while await asyncio.shield(self._next_poll(database, tenant_id)) <= position:
            pass

    def _next_poll(self, database: Database, tenant_id: UUID) -> asyncio.Task[int]:
        if tenant_id not in self._polls:
            self._polls[tenant_id] = asyncio.create_task(self._poll(database, tenant_id))
        return self._polls[tenant_id]

    async def _poll(self, database: Database, tenant_id: UUID) -> int:
        try:
            await asyncio.sleep(_POLL_SECONDS)
            async with database.reading(tenant_id) as tx:
                return await sealing.head(tx)
        finally:
            del self._polls[tenant_id]
