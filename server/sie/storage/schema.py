"""The work that needs the database's owner: migrations, and the server's own login."""

import hashlib
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import asyncpg
from pgqueuer import Queries

from sie.errors import UnavailableError
from sie.storage.database import close

MIGRATIONS = Path(__file__).parent / "migrations"

_MIGRATION_LOCK = 0x51E
_JOB_TABLES = "pgqueuer, pgqueuer_log, pgqueuer_schedules, pgqueuer_statistics"


@asynccontextmanager
async def _connection(url: str, setting: str) -> AsyncIterator[asyncpg.Connection]:
    try:
        connection = await asyncpg.connect(url, timeout=10)
    except (OSError, ValueError, asyncpg.PostgresError) as fault:
        raise UnavailableError(
            f"Cannot connect to PostgreSQL: {fault}. Check {setting}."
        ) from fault
    try:
        yield connection
    finally:
        await close(connection)


def as_owner(url: str) -> AbstractAsyncContextManager[asyncpg.Connection]:
    return _connection(url, "SIE_DATABASE_URL")


async def check_confined(app_url: str) -> None:
    """Tenants are kept apart by row-level security, so a role that passes it must not serve."""
    async with _connection(app_url, "pg_hba.conf, or set SIE_APP_DATABASE_URL") as server:
        is_confined = await server.fetchval(
            """SELECT pg_has_role('sie_app', 'USAGE') AND row_security_active('decisions')
                   AND NOT pg_has_role(relowner, 'MEMBER')
               FROM pg_class WHERE oid = 'decisions'::regclass"""
        )
    if not is_confined:
        raise UnavailableError(
            "SIE_APP_DATABASE_URL must name a member of sie_app that is not the database's owner "
            "and cannot bypass row-level security. Leave it unset to have one made."
        )


async def migrate(owner: asyncpg.Connection) -> None:
    """Apply what is missing, all or nothing."""
    if not await owner.fetchval("SELECT has_schema_privilege('public', 'CREATE')"):
        raise UnavailableError("The user in SIE_DATABASE_URL must own the database.")
    async with owner.transaction():
        await owner.execute("SELECT pg_advisory_xact_lock($1)", _MIGRATION_LOCK)
        await owner.execute(
            """CREATE TABLE IF NOT EXISTS schema_migrations (
                   name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())"""
        )
        applied = {row["name"] for row in await owner.fetch("SELECT name FROM schema_migrations")}
        known = {file.stem: file for file in MIGRATIONS.glob("*.sql")}
        if newer := applied - known.keys():
            raise UnavailableError(
                f"A newer release has migrated this database (to {max(newer)}). Upgrade this one."
            )
        for name in sorted(known.keys() - applied):
            await _apply(owner, known[name])
        if not applied:
            await _install_job_queue(owner)


async def server_url(owner: asyncpg.Connection, owner_url: str) -> str:
    """The same database, as a role that owns nothing and so cannot pass row-level security."""
    database = await owner.fetchval("SELECT current_database()")
    password = await owner.fetchval("SELECT password FROM server_login")
    # Named after its password, so that databases which share a cluster do not share a login.
    role = "sie_server_" + hashlib.sha256(password.encode()).hexdigest()[:12]
    async with owner.transaction():
        await owner.execute("SELECT pg_advisory_xact_lock($1)", _MIGRATION_LOCK)
        if await owner.fetchval("SELECT to_regrole($1) IS NULL", role):
            await _create_login(owner, role, password)
    parts = urlsplit(owner_url)
    query = dict(parse_qsl(parts.query)) | {"user": role, "password": password, "dbname": database}
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}?{urlencode(query)}"


async def _create_login(owner: asyncpg.Connection, role: str, password: str) -> None:
    try:
        await owner.execute(f"CREATE ROLE {role} LOGIN PASSWORD '{password}' IN ROLE sie_app")
    except asyncpg.InsufficientPrivilegeError as fault:
        raise UnavailableError(
            f"Cannot create the server's login: {fault}\nThe user in SIE_DATABASE_URL needs "
            "CREATEROLE and the ADMIN option on sie_app. Or set SIE_APP_DATABASE_URL."
        ) from fault


async def _apply(owner: asyncpg.Connection, migration: Path) -> None:
    try:
        await owner.execute(migration.read_text("utf-8"))  # noqa: ASYNC240
    except (asyncpg.InsufficientPrivilegeError, asyncpg.FeatureNotSupportedError) as fault:
        raise UnavailableError(
            f"Cannot apply {migration.name}: {fault}\nThe user in SIE_DATABASE_URL must own the "
            "database and have CREATEROLE, and the vector extension must be installed in it."
        ) from fault
    await owner.execute("INSERT INTO schema_migrations (name) VALUES ($1)", migration.stem)


async def _install_job_queue(owner: asyncpg.Connection) -> None:
    await Queries.from_asyncpg_connection(owner).install()
    await owner.execute(
        f"""GRANT SELECT, INSERT, UPDATE, DELETE ON {_JOB_TABLES} TO sie_app;
            GRANT USAGE ON ALL SEQUENCES IN SCHEMA public TO sie_app"""
    )
