"""What every service stands on."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Self, TypeVar, TypeVarTuple

from anyio import CapacityLimiter, to_thread

from sie.audit.heads import Heads
from sie.identity.model import User
from sie.llm.chat import Chat
from sie.llm.cognee import Cognee
from sie.llm.embeddings import Embedder
from sie.settings import Settings
from sie.storage.cache import Cache
from sie.storage.database import Database, Transaction
from sie.storage.traffic import Traffic

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


@dataclass(frozen=True)
class Engine:
    settings: Settings
    database: Database
    cache: Cache
    embedder: Embedder
    chat: Chat | None
    cognee: Cognee | None
    heads: Heads = field(default_factory=Heads)
    traffic: Traffic = field(default_factory=Traffic)
    weighing: asyncio.Lock = field(default_factory=asyncio.Lock)
    """The contradiction model takes one worker process at a time, and leaves the rest to files."""
    _cores: CapacityLimiter = field(default_factory=lambda: CapacityLimiter(os.cpu_count() or 1))

    @classmethod
    @asynccontextmanager
    async def start(cls, settings: Settings) -> AsyncIterator[Self]:
        """`settings` must name running servers, as `sie serve` arranges."""
        assert settings.app_database_url
        assert settings.redis_url
        pooled = settings.pooled_database_url
        async with (
            Database.connect(
                pooled or settings.app_database_url, is_pooled=bool(pooled)
            ) as database,
            Cache.connect(settings.redis_url) as cache,
            Chat.connect(settings, cache) as chat,
            Cognee.connect(settings, cache) as cognee,
        ):
            yield cls(settings, database, cache, Embedder.of(settings), chat, cognee)

    @property
    def uses_model(self) -> bool:
        return self.chat is not None and self.settings.enable_dynamic_questions

    async def compute(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Run CPU-heavy work off the event loop."""
        return await to_thread.run_sync(work, *arguments, limiter=self._cores)


@dataclass(frozen=True)
class Service:
    """Acts for one signed-in user, and only within their tenant."""

    engine: Engine
    user: User
    _held: Transaction | None = None

    def reading(self) -> AbstractAsyncContextManager[Transaction]:
        if self._held:
            return nullcontext(self._held)
        return self.engine.database.reading(self.user.tenant_id)

    @asynccontextmanager
    async def at_one_moment(self) -> AsyncIterator[Self]:
        """This service, with its reads in one transaction. They must be made one at a time."""
        async with self.reading() as tx:
            yield type(self)(self.engine, self.user, tx)

    def writing(self) -> AbstractAsyncContextManager[Transaction]:
        return self.engine.database.writing(self.user.tenant_id)
