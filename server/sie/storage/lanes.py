"""Sharing a worker among tenants, so that one whose jobs hang holds up no other."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from uuid import UUID
from weakref import WeakValueDictionary

WIDTH = 4
_PATIENCE_SECONDS = 2


class StalledError(Exception):
    """The tenant's share is taken by jobs that are not finishing."""


@dataclass
class _Lane:
    places: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(WIDTH))
    last_start: float = 0


class Lanes:
    def __init__(self) -> None:
        self._lanes: WeakValueDictionary[UUID, _Lane] = WeakValueDictionary()

    @asynccontextmanager
    async def turn(self, tenant_id: UUID) -> AsyncIterator[None]:
        """A waiting job takes up the worker too, so it waits only in a lane that is moving."""
        lane = self._lanes.setdefault(tenant_id, _Lane())
        patience = lane.last_start + _PATIENCE_SECONDS - time.monotonic()
        try:
            async with asyncio.timeout(patience if lane.places.locked() else None):
                await lane.places.acquire()
        except TimeoutError:
            raise StalledError from None
        lane.last_start = time.monotonic()
        try:
            yield
        finally:
            lane.places.release()
