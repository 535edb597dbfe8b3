"""Every error leaves with a code. One that we did not foresee leaves with nothing else."""

import re
import traceback

import structlog
from graphql import GraphQLError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from sie.errors import BadInputError, LimitExceededError, SieError

INTERNAL = "INTERNAL_SERVER_ERROR"

# Strawberry and graphql-core mark their limits only by wording.
_LIMIT = re.compile(
    r"contains more than \d+ tokens|exceeds maximum operation depth|aliases found"
    r"|Maximum introspection depth|too many comparisons|too complex",
    re.IGNORECASE,
)

log = structlog.get_logger()


def make_public(error: GraphQLError) -> None:
    cause = error.original_error
    if isinstance(cause, SieError):
        code = cause.code
    elif isinstance(cause, RecursionError) and error.path is None:
        code, error.message = LimitExceededError.code, "The request is nested too deeply."
    elif error.path is None:
        code = LimitExceededError.code if _LIMIT.search(error.message) else BadInputError.code
    else:
        # The message is left out of the log too, since it may quote what someone wrote.
        stack = "".join(traceback.format_tb((cause or error).__traceback__))
        log.error("unexpected_error", fault=type(cause).__name__, path=error.path, stack=stack)
        code, error.message = INTERNAL, "Something went wrong on the server. It has been logged."
    error.extensions = {"code": code}


def refusal(_: Request, error: Exception) -> Response:
    """In GraphQL's shape on every route, so that clients need one way to read errors."""
    assert isinstance(error, SieError)
    headers = {"WWW-Authenticate": "Bearer"} if error.http_status == 401 else None
    body = {"errors": [{"message": str(error), "extensions": {"code": error.code}}]}
    return JSONResponse(body, error.http_status, headers)
