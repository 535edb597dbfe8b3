"""Jobs give way to a rush of requests, since both run on one event loop."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

RUSH = 8
"""This many requests at once."""
LONGEST_WAIT_SECONDS = 5.0
_LULL_SECONDS = 0.25


class Traffic:
    def __init__(self) -> None:
        self._under_way = 0
        self._rushed_until = 0.0

    @contextmanager
    def request(self) -> Iterator[None]:
        self._under_way += 1
        try:
            self._note()
            yield
        finally:
            self._note()
            self._under_way -= 1

    async def lull(self, seconds_overdue: float) -> None:
        """Not for ever, so that jobs keep up with a load that never lets up."""
        at_latest = time.monotonic() + LONGEST_WAIT_SECONDS - seconds_overdue
        while (wait := min(self._rushed_until, at_latest) - time.monotonic()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(wait)

    def _note(self) -> None:
        if self._under_way >= RUSH:
            self._rushed_until = time.monotonic() + _LULL_SECONDS
