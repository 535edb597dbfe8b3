"""The database and Redis that a command works on: the operator's, or else the embedded ones."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from sie.embedded import servers
from sie.observability import logs
from sie.settings import Settings
from sie.storage import pooler, schema


@contextmanager
def with_database(settings: Settings, *, revive: bool = False) -> Iterator[Settings]:
    """Yields settings that name a running, migrated database."""
    # Every command that can log starts here, and its stdout is for its result alone.
    logs.configure(settings.log_level)
    given = settings.database_url
    embedded = servers.postgres(settings.data_dir, revive=revive)
    with nullcontext(given) if given else embedded as owner_url:
        app_url = asyncio.run(_migrate(owner_url, settings.app_database_url))
        urls = {"database_url": owner_url, "app_database_url": app_url}
        if settings.pooled_database_url:
            urls["pooled_database_url"] = pooler.with_login(settings.pooled_database_url, app_url)
        yield settings.model_copy(update=urls)


@contextmanager
def with_redis(settings: Settings, *, revive: bool = False) -> Iterator[Settings]:
    given = settings.redis_url
    with nullcontext(given) if given else servers.redis(settings.data_dir, revive=revive) as url:
        yield settings.model_copy(update={"redis_url": url})


async def _migrate(owner_url: str, app_url: str | None) -> str:
    async with schema.as_owner(owner_url) as owner:
        await schema.migrate(owner)
        app_url = app_url or await schema.server_url(owner, owner_url)
    await schema.check_confined(app_url)
    return app_url
