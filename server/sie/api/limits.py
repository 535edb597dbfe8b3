"""Bounds on a request, set well above real use."""

from collections import Counter
from collections.abc import Iterator

from graphql import DocumentNode, ExecutableDefinitionNode, FieldNode, FragmentSpreadNode
from starlette.requests import Request
from starlette.types import Message
from strawberry.extensions import (
    AddValidationRules,
    MaxAliasesLimiter,
    MaxTokensLimiter,
    ParserCache,
    QueryDepthLimiter,
    SchemaExtension,
    ValidationCache,
)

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


class _FieldLimiter(SchemaExtension):
    """Runs before validation, which compares namesakes pair by pair and would stall the server."""

    def on_validate(self) -> Iterator[None]:
        assert self.execution_context.graphql_document
        names = Counter(_selected_names(self.execution_context.graphql_document))
        if names.total() > MAX_FIELDS:
            raise LimitExceededError(f"The query selects more than {MAX_FIELDS} fields.")
        for name, count in names.items():
            if len(name) > MAX_NAME_CHARS:
                raise LimitExceededError(f"A name is longer than {MAX_NAME_CHARS} characters.")
            if count > MAX_REPEATS:
                raise LimitExceededError(f"The query has {name} more than {MAX_REPEATS} times.")
        yield


def _selected_names(document: DocumentNode) -> Iterator[str]:
    sets = [
        it.selection_set for it in document.definitions if isinstance(it, ExecutableDefinitionNode)
    ]
    while sets:
        for selection in sets.pop().selections:
            if isinstance(selection, FieldNode | FragmentSpreadNode):
                yield selection.name.value
            if inner := getattr(selection, "selection_set", None):
                sets.append(inner)


# Built once: rules made for each request would never match in the validation cache.
_RULES = [
    *QueryDepthLimiter(MAX_DEPTH).validation_rules,
    *MaxAliasesLimiter(MAX_ALIASES).validation_rules,
]
EXTENSIONS = (
    lambda: MaxTokensLimiter(MAX_TOKENS),
    lambda: AddValidationRules(_RULES),
    ParserCache,
    _FieldLimiter,
    ValidationCache,
)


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
