"""A small HTTP server on loopback, to stand in for another party's."""

import asyncio
import socket
from contextlib import asynccontextmanager

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Route

from tests.support.server import eventually


@asynccontextmanager
async def answering(handle):
    """Yields its URL. Every request goes to `handle`."""
    route = Route("/{path:path}", handle, methods=["GET", "POST", "DELETE"])
    config = uvicorn.Config(Starlette(routes=[route]), lifespan="off", ws="none", log_config=None)
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = asyncio.create_task(asyncio.to_thread(server.run, [listener]))
        await eventually(lambda: server.started)
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            await thread


async def until_abandoned(request):
    while not await request.is_disconnected():  # noqa: ASYNC110
        await asyncio.sleep(0.02)
