"""Transactions that are confined to one tenant and cannot commit an unaudited write."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import (
    AbstractAsyncContextManager,
    AsyncExitStack,
    asynccontextmanager,
    contextmanager,
    suppress,
)
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar
from uuid import UUID

import asyncpg
import orjson
from pgvector.asyncpg import register_vector

from sie.errors import UnavailableError
from sie.storage.codec import dump, load
from sie.storage.convoys import Convoys

T = TypeVar("T")
RowsByTable = dict[str, list[asyncpg.Record]]

POOL_SIZE = 10
_PREPARED_STATEMENTS = 100
# Compiling a plan would take longer than most of our statements do.
_NO_JIT = "SET LOCAL jit = off"
CONNECTION_FAULTS = (
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.TooManyConnectionsError,
)


@dataclass
class Transaction:
    connection: asyncpg.Connection
    tenant_id: UUID
    written: RowsByTable = field(default_factory=dict)
    removed: RowsByTable = field(default_factory=dict)

    async def all(self, model: type[T], sql: str, *arguments: object) -> list[T]:
        return _load_rows(model, await self.connection.fetch(sql, *arguments))

    async def for_each(
        self, model: type[T], sql: str, arguments: Iterable[Sequence[object]]
    ) -> list[T]:
        """Run it with each list of arguments, in one round trip."""
        return _load_rows(model, await self.connection.fetchmany(sql, arguments))

    async def first(self, model: type[T], sql: str, *arguments: object) -> T | None:
        row = await self.connection.fetchrow(sql, *arguments)
        return None if row is None else load(model, dict(row))

    async def write(self, table: str, sql: str, *arguments: object) -> list[asyncpg.Record]:
        """Run an INSERT or UPDATE, and hold the rows that it returns for the next audit entry."""
        return await self._hold(self.written, table, sql, arguments)

    async def write_one(self, model: type[T], table: str, sql: str, *arguments: object) -> T:
        (row,) = await self.write(table, sql, *arguments)
        return load(model, dict(row))

    async def remove(self, table: str, sql: str, *arguments: object) -> list[asyncpg.Record]:
        return await self._hold(self.removed, table, sql, arguments)

    async def lock(self, stream_id: UUID) -> None:
        """Wait for other writers of this decision or tenant; later statements see their work."""
        await self.connection.execute("SELECT lock_stream($1)", stream_id)

    async def _hold(
        self, held: RowsByTable, table: str, sql: str, arguments: Iterable[object]
    ) -> list[asyncpg.Record]:
        if rows := await self.connection.fetch(sql, *arguments):
            held.setdefault(table, []).extend(rows)
        return rows


class Database:
    def __init__(self, pool: asyncpg.Pool) -> None:
        self._pool = pool
        self.convoys = Convoys()
        self._endings: set[asyncio.Task[None]] = set()
        # The pool lets newcomers overtake waiters, which doubles tail latency. This is fair.
        self._turns = asyncio.Semaphore(POOL_SIZE)

    @classmethod
    @asynccontextmanager
    async def connect(cls, url: str, *, is_pooled: bool = False) -> AsyncIterator[Self]:
        """Connects on first use, so that a worker can start while the database is restarting."""
        async with asyncpg.create_pool(
            url,
            min_size=0,
            max_size=POOL_SIZE,
            timeout=10,
            init=_add_codecs,
            reset=_keep_session,
            # Behind a pooler, the next transaction may get a session that never prepared them.
            statement_cache_size=0 if is_pooled else _PREPARED_STATEMENTS,
        ) as pool:
            database = cls(pool)
            try:
                yield database
            finally:
                database.convoys.cancel()

    @asynccontextmanager
    async def reading(self, tenant_id: UUID) -> AsyncIterator[Transaction]:
        """Its commit changes nothing, so the caller goes on without waiting for it."""
        async with AsyncExitStack() as held:
            mode = "ISOLATION LEVEL REPEATABLE READ READ ONLY"
            yield await held.enter_async_context(self._transaction(tenant_id, mode))
            self._endings.add(ending := asyncio.create_task(_end(held.pop_all())))
            ending.add_done_callback(self._endings.discard)

    def writing(self, tenant_id: UUID) -> AbstractAsyncContextManager[Transaction]:
        return self._transaction(tenant_id, "ISOLATION LEVEL READ COMMITTED")

    def examining(self, tenant_id: UUID) -> AbstractAsyncContextManager[Transaction]:
        """One snapshot, like `reading`, but it may make temporary tables."""
        return self._transaction(tenant_id, "ISOLATION LEVEL REPEATABLE READ")

    @asynccontextmanager
    async def alongside(self, other: Transaction) -> AsyncIterator[Transaction]:
        """A second connection that sees exactly what an `examining` transaction does."""
        snapshot = await other.connection.fetchval("SELECT pg_export_snapshot()")
        async with self.examining(other.tenant_id) as tx:
            await tx.connection.execute(f"SET TRANSACTION SNAPSHOT '{snapshot}'")
            yield tx

    async def check(self) -> None:
        async with self.without_tenant() as connection:
            await connection.execute("SELECT")

    @asynccontextmanager
    async def without_tenant(self) -> AsyncIterator[asyncpg.Connection]:
        """A connection that sees no tenant's rows."""
        with _faults_as_unavailable():
            async with self._turns, self._pool.acquire() as connection:
                try:
                    yield connection  # type: ignore[misc]
                except (asyncpg.InterfaceError, asyncpg.InternalClientError) as fault:
                    if _is_lost(connection):
                        raise ConnectionResetError from fault
                    raise

    @asynccontextmanager
    async def _transaction(self, tenant_id: UUID, mode: str) -> AsyncIterator[Transaction]:
        async with self.without_tenant() as connection:
            transaction = Transaction(connection, tenant_id)
            try:
                # One round trip for all. A UUID's hex digits need no escaping.
                await connection.execute(
                    f"BEGIN {mode}; {_NO_JIT}; SET LOCAL sie.tenant_id = '{tenant_id.hex}'"
                )
                yield transaction
                if unaudited := [*transaction.written, *transaction.removed]:
                    raise RuntimeError(f"No audit entry covers the write to {unaudited}")
            except BaseException:
                # A lost connection has rolled back already, and must not hide the first fault.
                with suppress(asyncpg.InterfaceError, *CONNECTION_FAULTS):
                    await connection.execute("ROLLBACK")
                raise
            await connection.execute("COMMIT")


async def _end(read: AsyncExitStack) -> None:
    with suppress(UnavailableError):  # What was read before the connection was lost stands.
        await read.aclose()


async def close(connection: asyncpg.Connection) -> None:
    """A server that has just died cannot be told goodbye, which is no fault of the work done."""
    with suppress(*CONNECTION_FAULTS):
        await connection.close()


def _is_lost(connection: asyncpg.pool.PoolConnectionProxy) -> bool:
    """asyncpg reports a connection that died between two statements as a misuse of it."""
    try:
        return connection.is_closed()
    except asyncpg.InterfaceError:  # The pool has taken it back already.
        return True


def as_dicts(rows: list[asyncpg.Record]) -> list[dict[str, Any]]:
    names = list(rows[0].keys()) if rows else []
    return [dict(zip(names, row, strict=False)) for row in rows]


def _load_rows(model: type[T], rows: list[asyncpg.Record]) -> list[T]:
    return load(list[model], as_dicts(rows))  # type: ignore[valid-type]


@contextmanager
def _faults_as_unavailable() -> Iterator[None]:
    try:
        yield
    except CONNECTION_FAULTS as fault:
        raise UnavailableError("The database cannot be reached. Try again shortly.") from fault


async def _add_codecs(connection: asyncpg.Connection) -> None:
    await register_vector(connection)
    await connection.set_type_codec(
        "jsonb", schema="pg_catalog", format="binary", encoder=_to_jsonb, decoder=_from_jsonb
    )


def _to_jsonb(value: object) -> bytes:
    """A string is JSON already, as it is for asyncpg's own codec. The job queue relies on that."""
    text = value.encode() if isinstance(value, str) else dump(value)
    return b"\x01" + text  # The binary form is a version byte, then the text.


def _from_jsonb(data: bytes) -> Any:
    return orjson.loads(data[1:])


async def _keep_session(connection: asyncpg.Connection) -> None:
    """Requests leave no session state, so the pool's reset query would be a wasted round trip."""
