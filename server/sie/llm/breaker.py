"""Leaving a failing service alone for a while, in every worker that shares our Redis."""

import hashlib
import time
from dataclasses import dataclass
from datetime import timedelta

from sie.storage.cache import Cache

FAULTS_IN_A_ROW = 2
FIRST_PAUSE_SECONDS = 15.0
_LONGEST_PAUSE_SECONDS = 300.0
_LONGEST_HONOURED_SECONDS = 24 * 3600.0


@dataclass(frozen=True, slots=True)
class Pause:
    until: float = 0
    reason: str = ""

    @property
    def seconds_left(self) -> float:
        return max(0, self.until - time.time())


class Breaker:
    def __init__(self, cache: Cache, *identity: object) -> None:
        """A change of address or key is a new identity, and so ends any pause."""
        self._cache = cache
        self._key = f"sie:pause:{hashlib.sha256(repr(identity).encode()).hexdigest()}"
        self._pause = self._trial = Pause()
        self._faults = 0

    async def pause(self) -> Pause:
        shared = await self._cache.get(self._key, Pause) or self._pause
        return max(shared, self._pause, key=lambda it: it.until)

    def admit(self, seconds: float) -> Pause | None:
        """After a pause, one request finds out whether the service is back. The rest go without."""
        if self._faults < FAULTS_IN_A_ROW:
            return None
        if self._trial.seconds_left:
            return self._trial
        self._trial = Pause(time.time() + seconds, self._pause.reason)
        return None

    def succeeded(self) -> None:
        self._faults = 0

    async def failed(self, reason: str) -> None:
        # Requests that were under way together are one fault, or a burst would earn the longest.
        if self._pause.seconds_left:
            return
        self._faults += 1
        if (beyond := self._faults - FAULTS_IN_A_ROW) >= 0:
            seconds = FIRST_PAUSE_SECONDS * 2 ** min(beyond, 10)
            await self.hold(min(seconds, _LONGEST_PAUSE_SECONDS), reason)

    async def hold(self, seconds: float, reason: str) -> None:
        seconds = min(seconds, _LONGEST_HONOURED_SECONDS)
        self._pause = Pause(time.time() + seconds, reason)
        await self._cache.put(self._key, self._pause, timedelta(seconds=seconds))
