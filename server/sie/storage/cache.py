"""Redis as a cache and never the only copy: without it the server is slower and still right."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from typing import Any, Self, TypeVar

import structlog
from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from sie.errors import UnavailableError
from sie.storage.codec import dump, parse

T = TypeVar("T")

_TIMEOUT_SECONDS = 0.5
_PAUSE_AFTER_FAULT_SECONDS = 5.0

log = structlog.get_logger()


class Cache:
    def __init__(self, redis: Redis | None) -> None:
        self._redis = redis
        self._under_way: dict[str, asyncio.Task[Any]] = {}
        self._paused_until = 0.0

    @classmethod
    @asynccontextmanager
    async def connect(cls, url: str) -> AsyncIterator[Self]:
        try:
            redis = Redis.from_url(
                url,
                socket_timeout=_TIMEOUT_SECONDS,
                socket_connect_timeout=_TIMEOUT_SECONDS,
                retry=Retry(NoBackoff(), 1),
            )
        except ValueError as fault:
            raise UnavailableError(f"SIE_REDIS_URL cannot be used: {fault}") from None
        async with redis:
            yield cls(redis)

    async def is_reachable(self) -> bool:
        return bool(await self._command("PING"))

    async def get(self, key: str, model: type[T]) -> T | None:
        if isinstance(value := await self._command("GET", key), bytes):
            with suppress(ValueError):  # Another release may have stored another shape.
                return parse(model, value)
        return None

    async def put(self, key: str, value: object, lifetime: timedelta) -> None:
        milliseconds = math.ceil(lifetime / timedelta(milliseconds=1))
        await self._command("SET", key, dump(value), "PX", milliseconds)

    async def remember(
        self,
        key: str,
        lifetime: timedelta,
        model: type[T],
        compute: Callable[[], Awaitable[T]],
        is_lasting: Callable[[T], bool] = bool,
    ) -> T:
        """Equal requests that arrive together share one computation."""

        async def fetch() -> T:
            if (known := await self.get(key, model)) is not None:
                return known
            if is_lasting(computed := await compute()):
                await self.put(key, computed, lifetime)
            return computed

        task = self._under_way.get(key)
        if task is None:
            task = self._under_way[key] = asyncio.create_task(fetch())
            task.add_done_callback(lambda _: self._under_way.pop(key))
        result: T = await asyncio.shield(task)
        return result

    async def _command(self, *command: str | bytes | int) -> object:
        if self._redis is None or time.monotonic() < self._paused_until:
            return None
        try:
            return await self._redis.execute_command(*command)  # type: ignore[no-untyped-call]
        except RedisError as fault:
            self._paused_until = time.monotonic() + _PAUSE_AFTER_FAULT_SECONDS
            log.warning("redis_unavailable", fault=type(fault).__name__)
            return None
