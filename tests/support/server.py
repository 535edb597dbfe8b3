"""The application over real HTTP, in a thread of the test process."""

import asyncio
import socket
import time
from contextlib import ExitStack, asynccontextmanager, contextmanager, nullcontext
from dataclasses import dataclass
from urllib.parse import urlsplit
from uuid import uuid4

import httpx
import uvicorn

from sie.app import create_app
from sie.cli.backends import with_database, with_redis
from sie.embedded import servers
from sie.services.engine import Engine
from sie.settings import Settings
from sie.storage import schema

_PATIENCE_SECONDS = 300  # A first run downloads the embedding model.


@dataclass
class Server:
    url: str
    http: httpx.AsyncClient
    engine: Engine
    loop: asyncio.AbstractEventLoop

    async def call(self, coroutine):
        """Await something that uses `engine`, whose connections belong to the server's loop."""
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(coroutine, self.loop))


@asynccontextmanager
async def serving(settings):
    config = uvicorn.Config(
        create_app(settings),
        lifespan="on",
        ws="websockets-sansio",
        log_config=None,
        timeout_keep_alive=600,
    )
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = asyncio.create_task(asyncio.to_thread(server.run, [listener]))
        try:
            await eventually(lambda: server.started or thread.done(), _PATIENCE_SECONDS)
            assert server.started
            async with httpx.AsyncClient(base_url=url, timeout=120, trust_env=False) as http:
                engine, loop = server.lifespan.state["engine"], server.servers[0].get_loop()
                yield Server(url, http, engine, loop)
        finally:
            server.should_exit = True
            await thread


@asynccontextmanager
async def backends(data_dir):
    """`_backends` from a thread, since it runs event loops of its own."""
    stack = ExitStack()
    try:
        yield await asyncio.to_thread(stack.enter_context, _backends(data_dir))
    finally:
        await asyncio.to_thread(stack.close)


@contextmanager
def _backends(data_dir):
    """Settings for a throwaway database and a Redis: embedded, unless SIE_*_URL name others."""
    # Tests send webhooks to loopback only.
    given = Settings(data_dir=data_dir, app_database_url=None, webhooks_allow_internal=True)
    external = given.database_url
    with nullcontext(external) if external else servers.postgres(data_dir) as cluster:
        name = f"sie_test_{uuid4().hex}"
        _execute(cluster, f"CREATE DATABASE {name}")
        cleanup = [f"DROP DATABASE {name} WITH (FORCE)"]
        try:
            url = urlsplit(cluster)._replace(path=f"/{name}").geturl()
            with with_database(given.model_copy(update={"database_url": url})) as half:
                cleanup.append(f"DROP ROLE {httpx.URL(half.app_database_url).params['user']}")
                with with_redis(half) as settings:
                    yield settings
        finally:
            _execute(cluster, *cleanup)


def _execute(url, *statements):
    async def run():
        async with schema.as_owner(url) as owner:
            for statement in statements:
                await owner.execute(statement)

    asyncio.run(run())


async def eventually(check, patience=60):
    """The first truthy result of `check`, which may be async."""
    deadline = time.monotonic() + patience
    while True:
        result = check()
        if result := await result if asyncio.iscoroutine(result) else result:
            return result
        assert time.monotonic() < deadline, "It never came true."
        await asyncio.sleep(0.02)
