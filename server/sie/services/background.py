"""What runs beside the requests, in every worker."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sie.decisions.model import Brief
from sie.evidence import query
from sie.questions import formulation
from sie.services import duties, sealer
from sie.services.engine import Engine
from sie.storage import jobs

_ALLOCATIONS_PER_COLLECTION = 20_000


@asynccontextmanager
async def running(engine: Engine) -> AsyncIterator[None]:
    # Loads the model now, so that no request waits for it and a bad one stops the start.
    await engine.compute(query.build, Brief("Warm up"), engine.embedder)
    url = engine.settings.app_database_url
    assert url
    tasks = [
        asyncio.create_task(jobs.work(url, duties.handlers(engine), engine.traffic)),
        asyncio.create_task(sealer.run(engine)),
        asyncio.create_task(_warm_up(engine)),
    ]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=jobs.GRACE_SECONDS + 5)


async def _warm_up(engine: Engine) -> None:
    """Loads our examples' vectors while already serving. The very first start computes them."""
    for step in (*query.warm_up(engine.embedder), *formulation.warm_up(engine.embedder)):
        await engine.compute(step)
    # What is loaded by now lives for good, and a full collection over it would stall requests.
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
