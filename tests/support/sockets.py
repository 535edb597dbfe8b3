"""A client of graphql-transport-ws."""

import asyncio
import json
from contextlib import asynccontextmanager
from dataclasses import dataclass

from websockets.asyncio.client import ClientConnection, connect

from tests.support.server import eventually


@dataclass
class Subscription:
    socket: ClientConnection
    first: asyncio.Task | None

    async def message(self):
        pending, self.first = self.first or self.socket.recv(), None
        return json.loads(await asyncio.wait_for(pending, 60))

    async def next(self):
        """The value of the operation's one field. Any error fails the test."""
        message = await self.message()
        assert message["type"] == "next", message
        assert "errors" not in message["payload"], message
        (value,) = message["payload"]["data"].values()
        return value

    async def errors(self):
        """Those of the next message."""
        message = await self.message()
        payload = message["payload"]
        return payload if message["type"] == "error" else payload.get("errors", [])


@asynccontextmanager
async def subscribed(tenant, user, query, /, **variables):
    """Once the server has replied, or is waiting for something to happen in the user's tenant."""

    def is_waiting():
        # The protocol does not acknowledge a subscription.
        return tenant.id in tenant.server.engine.heads._polls

    await eventually(lambda: not is_waiting())
    url = tenant.server.url.replace("http", "ws") + "/graphql"
    async with connect(url, subprotocols=["graphql-transport-ws"], proxy=None) as socket:
        credential = {"Authorization": f"Bearer {user.token}"} if user.token else {}
        await socket.send(json.dumps({"type": "connection_init", "payload": credential}))
        assert json.loads(await socket.recv())["type"] == "connection_ack"
        payload = {"query": query, "variables": variables}
        await socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": payload}))
        first = asyncio.create_task(socket.recv())
        try:
            await eventually(lambda: first.done() or is_waiting())
            yield Subscription(socket, first)
        finally:
            first.cancel()
