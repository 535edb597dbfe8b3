"""Bounds on a request, set well above real use."""

from starlette.requests import Request
from starlette.types import Message

from sie.errors import LimitExceededError

MEGABYTE = 1024 * 1024
MAX_BODY_BYTES = MEGABYTE
MAX_UPLOAD_BYTES = 500 * MEGABYTE
MAX_DEPTH = 12
MAX_ALIASES = 50
MAX_TOKENS = 5_000
MAX_FIELDS = 600
MAX_REPEATS = 100
MAX_NAME_CHARS = 100
MAX_JSON_VALUES = 10_000
QUERIES_REMEMBERED = 128


def check_value_count(parsed: object) -> None:
    """Each value is coerced on the event loop before any service can refuse the list it is in."""
    values = [parsed]
    for value in values:
        if isinstance(value, dict | list):
            values.extend(value.values() if isinstance(value, dict) else value)
        if len(values) > MAX_JSON_VALUES:
            raise LimitExceededError(f"The request holds more than {MAX_JSON_VALUES:,} values.")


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
