"""What is logged and measured of a request: our own names, and never the caller's words."""

import time
from collections.abc import Iterator
from http import HTTPMethod

import structlog
from graphql import FieldNode, OperationType, get_operation_ast
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from strawberry.extensions import SchemaExtension

from sie.api import errors
from sie.observability import telemetry

log = structlog.get_logger()


def requests(app: ASGIApp) -> ASGIApp:
    async def observed(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await app(scope, receive, send)
            return
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "_OTHER"
        attributes: telemetry.Attributes = {"http.request.method": method}
        status, started = 0, time.perf_counter()

        async def send_observed(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        with telemetry.measured("http.server.request", attributes, Headers(scope=scope)):
            await app(scope, receive, send_observed)
            route = errors.route_of(scope)
            attributes |= {"http.route": route, "http.response.status_code": status}
            if status >= 500:
                attributes["error.type"] = str(status)
        milliseconds = round((time.perf_counter() - started) * 1000, 1)
        log.info("request", method=method, route=route, status=status, ms=milliseconds)

    return observed


class _Operation(SchemaExtension):
    """One span for the whole operation, since a hook on each field would slow every field."""

    def on_execute(self) -> Iterator[None]:
        context = self.execution_context
        assert context.graphql_document
        operation = get_operation_ast(context.graphql_document, context.operation_name)
        if operation is None or operation.operation is OperationType.SUBSCRIPTION:
            yield
            return
        # Validation has passed, so a field's name is one of the schema's.
        fields = (it for it in operation.selection_set.selections if isinstance(it, FieldNode))
        attributes: telemetry.Attributes = {
            "graphql.operation.type": operation.operation.value,
            "graphql.field.name": next((it.name.value for it in fields), ""),
        }
        with telemetry.measured("sie.graphql.operation", attributes):
            yield
            if context.result and context.result.errors:
                first = context.result.errors[0]
                attributes["error.type"] = type(first.original_error or first).__name__


EXTENSIONS = (_Operation,) if telemetry.wanted_signals() else ()
