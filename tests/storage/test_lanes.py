import asyncio
from contextlib import AsyncExitStack
from uuid import uuid4

import pytest

from sie.storage import lanes


async def test_a_tenants_hanging_jobs_put_off_its_own_and_no_other_tenants(monkeypatch):
    monkeypatch.setattr(lanes, "_PATIENCE_SECONDS", 0)
    worker, stuck = lanes.Lanes(), uuid4()
    async with AsyncExitStack() as running, asyncio.timeout(60):
        for tenant_id in (*[stuck] * lanes.WIDTH, uuid4()):
            await running.enter_async_context(worker.turn(tenant_id))
        with pytest.raises(lanes.StalledError):
            await running.enter_async_context(worker.turn(stuck))
