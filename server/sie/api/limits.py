"""Bounds on a request, set well above real use."""

from starlette.requests import Request
from starlette.types import Message
from strawberry.extensions import (
    AddValidationRules,
    MaxAliasesLimiter,
    MaxTokensLimiter,
    ParserCache,
    QueryDepthLimiter,
    ValidationCache,
)

from sie.errors import LimitExceededError

MEGABYTE = 1024 * 1024
MAX_BODY_BYTES = MEGABYTE
MAX_UPLOAD_BYTES = 500 * MEGABYTE
MAX_DEPTH = 12
MAX_ALIASES = 50
MAX_TOKENS = 5_000

# Built once: rules made for each request would never match in the validation cache.
_RULES = [
    *QueryDepthLimiter(MAX_DEPTH).validation_rules,
    *MaxAliasesLimiter(MAX_ALIASES).validation_rules,
]
EXTENSIONS = (
    lambda: MaxTokensLimiter(MAX_TOKENS),
    lambda: AddValidationRules(_RULES),
    ParserCache,
    ValidationCache,
)


def with_body_limit(request: Request, limit: int) -> Request:
    """Starlette's own limit answers in plain text, without our code or the limit itself."""
    refusal = LimitExceededError(f"The request is larger than {limit // MEGABYTE} MB.")
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > limit:
        raise refusal
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise refusal
        return message

    return Request(request.scope, receive)
