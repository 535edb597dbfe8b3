"""Reaching the database through a transaction pooler, such as PgBouncer."""

from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

import asyncpg

from sie.errors import UnavailableError
from sie.storage.database import close

_IDENTITY = "SELECT current_user::text, current_database()::text"


def with_login(pooled_url: str, direct_url: str) -> str:
    """The server may have made its own login, which the operator then cannot name."""
    if _login(pooled_url):
        return pooled_url
    address, _, query = pooled_url.partition("?")
    return f"{address}?{urlencode(dict(parse_qsl(query)) | _login(direct_url))}"


async def check(pooled_url: str, direct_url: str) -> None:
    """Only the direct login is known to be held by row-level security, so they must be one."""
    try:
        pooled = await _identity(pooled_url)
    except (OSError, ValueError, asyncpg.PostgresError) as fault:
        raise UnavailableError(
            f"Cannot connect to the pooler: {fault}. Check SIE_POOLED_DATABASE_URL."
        ) from fault
    if pooled != (direct := await _identity(direct_url)):
        raise UnavailableError(
            f"SIE_POOLED_DATABASE_URL must lead to the database {direct[1]} as {direct[0]}."
        )


def _login(url: str) -> dict[str, str]:
    parts = urlsplit(url)
    query, before_host = dict(parse_qsl(parts.query)), (parts.username, parts.password)
    return {
        name: value
        for name, written in zip(("user", "password"), before_host, strict=True)
        if (value := unquote(written or "") or query.get(name))
    }


async def _identity(url: str) -> tuple[str, ...]:
    connection = await asyncpg.connect(url, timeout=10, statement_cache_size=0)
    try:
        return tuple(await connection.fetchrow(_IDENTITY) or ())
    finally:
        await close(connection)
