import json
from contextlib import asynccontextmanager

import pytest
from websockets.asyncio.client import connect

from tests.support.sockets import Subscription


@pytest.fixture
def subscribe():
    """On a server in another process."""

    @asynccontextmanager
    async def subscribed(server, token, query, **variables):
        url = server.url.replace("http", "ws") + "/graphql"
        async with connect(url, subprotocols=["graphql-transport-ws"], proxy=None) as socket:
            credential = {"Authorization": f"Bearer {token}"}
            await socket.send(json.dumps({"type": "connection_init", "payload": credential}))
            assert json.loads(await socket.recv())["type"] == "connection_ack"
            payload = {"query": query, "variables": variables}
            await socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": payload}))
            yield Subscription(socket, None)

    return subscribed
