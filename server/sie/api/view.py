"""GraphQL over HTTP, and subscriptions over graphql-transport-ws."""

from typing import Any

import msgspec
import orjson
from cross_web import HTTPException
from starlette.exceptions import HTTPException as RouteRefusal
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket
from strawberry.asgi import GraphQL
from strawberry.http import process_result
from strawberry.schema.exceptions import InvalidOperationTypeError
from strawberry.subscriptions import GRAPHQL_TRANSPORT_WS_PROTOCOL
from strawberry.types import ExecutionResult
from strawberry.types.graphql import OperationType

from sie.api import browsers, limits, pages, replies
from sie.api.context import Context
from sie.api.schema import schema
from sie.errors import BadInputError


class View(GraphQL[Context, None]):
    def __init__(self) -> None:
        super().__init__(schema, subscription_protocols=[GRAPHQL_TRANSPORT_WS_PROTOCOL])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await super().__call__(scope, receive, send)
            return
        request = limits.with_body_limit(Request(scope, receive), limits.MAX_BODY_BYTES)
        if self.should_render_graphql_ide(self.request_adapter_class(request)):
            response = pages.playground()
        else:
            with request.state.engine.traffic.request():
                result = process_result(await self._execute(request))
            response = replies.reply(result, request.headers.get("accept", ""))
        await response(scope, receive, send)

    async def _execute(self, request: Request) -> ExecutionResult:
        context, adapter = await Context.of(request), self.request_adapter_class(request)
        try:
            operation = await self.parse_http_body(adapter)
            assert not isinstance(operation, list)
            return await self.execute_single(request, adapter, Response(), context, None, operation)
        except HTTPException as error:
            match error.__cause__:
                case InvalidOperationTypeError(operation_type=OperationType.MUTATION):
                    raise RouteRefusal(405, "Send a mutation by POST", {"Allow": "POST"}) from None
            raise BadInputError(error.reason) from None
        finally:
            context.release()

    def is_websocket_origin_allowed(self, request: WebSocket, origin: str) -> bool:
        """Strawberry asks at the handshake, of any origin but the server's own."""
        return not browsers.is_foreign(request)

    async def get_context(
        self, request: Request | WebSocket, response: Response | WebSocket
    ) -> Context:
        return await Context.of(request)

    def parse_json(self, data: str | bytes) -> Any:
        try:
            parsed = orjson.loads(data)
        except orjson.JSONDecodeError as fault:
            raise BadInputError(f"The request is not valid JSON: {fault}.") from None
        if not isinstance(parsed, dict):
            raise BadInputError('The request must be a JSON object, such as {"query": "..."}.')
        if not isinstance(parsed.get("operationName"), str | None):
            raise BadInputError("operationName must be a string or null.")
        limits.check_value_count(parsed)
        return parsed

    def encode_json(self, data: object) -> str:
        """Text, since bytes would go over a socket as binary frames."""
        return msgspec.json.encode(data).decode()
