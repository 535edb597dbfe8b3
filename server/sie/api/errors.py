"""Every error leaves with a code. One that we did not foresee leaves with nothing else."""

import re

import orjson
import structlog
from graphql import FieldNode, GraphQLError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from sie.errors import BadInputError, LimitExceededError, NotFoundError, RateLimitedError, SieError
from sie.observability import logs

_MAX_MESSAGE_CHARS = 1000

# Strawberry and graphql-core mark their limits only by wording.
_LIMIT = re.compile(
    r"contains more than \d+ tokens|exceeds maximum operation depth|aliases found"
    r"|Maximum introspection depth|nested too deeply|^Validation aborted"
)

log = structlog.get_logger()


class InternalError(SieError):
    code = "INTERNAL_SERVER_ERROR"
    http_status = 500


def public(fault: BaseException, where: object) -> SieError:
    if isinstance(fault, SieError):
        return fault
    log.error("unexpected_error", where=where, **logs.described(fault))
    return InternalError("Something went wrong on the server. It has been logged.")


def route_of(scope: Scope) -> str:
    """Fit to log, unlike the path, which is the caller's to choose."""
    return getattr(scope.get("route"), "path", "")


def shown(text: str) -> str:
    """Fit to send back, though it may echo a huge request."""
    if len(text) > _MAX_MESSAGE_CHARS:
        return f"{text[: _MAX_MESSAGE_CHARS // 2]}…{text[-_MAX_MESSAGE_CHARS // 2 :]}"
    return text


def make_public(error: GraphQLError) -> None:
    cause, is_before_execution = error.original_error or error, error.path is None
    if isinstance(cause, RecursionError) and is_before_execution:
        cause = LimitExceededError("The request is nested too deeply.")
    # An argument that is wrong only once its variable is known is found during execution.
    elif isinstance(cause, GraphQLError) and (is_before_execution or cause.nodes):
        kind = LimitExceededError if _LIMIT.search(error.message) else BadInputError
        cause = kind(error.message)
    # Not the error's path, whose aliases are the caller's words.
    fields = [it.name.value for it in error.nodes or () if isinstance(it, FieldNode)]
    known = public(cause, fields[:1])
    error.message, error.extensions = shown(str(known)), {"code": known.code}


def no_route(_: object, fault: Exception) -> Response:
    assert isinstance(fault, HTTPException)
    if fault.status_code == 404:
        return _refusal(NotFoundError("There is no such page. The API is at /graphql."))
    response = _refusal(BadInputError(f"{fault.detail}."))
    response.status_code = fault.status_code
    response.headers.update(fault.headers or {})
    return response


def coded(app: ASGIApp) -> ASGIApp:
    """Starlette's own last resort re-raises, and the server would then log the message."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await app(scope, receive, send)
        except ClientDisconnect:
            await _refusal(BadInputError("The request was cut short."))(scope, receive, send)
        except Exception as fault:
            if scope["type"] != "http":
                raise
            await _refusal(public(fault, route_of(scope)))(scope, receive, send)

    return guarded


def _refusal(error: SieError) -> Response:
    """In GraphQL's shape on every route, so that clients need one way to read errors."""
    headers = {"WWW-Authenticate": "Bearer"} if error.http_status == 401 else {}
    if isinstance(error, RateLimitedError):
        headers["Retry-After"] = str(error.seconds)
    body = {"errors": [{"message": shown(str(error)), "extensions": {"code": error.code}}]}
    return Response(orjson.dumps(body), error.http_status, headers, "application/json")
