"""A query's text to a valid document of bounded size, worked out once for each text."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from graphql import (
    DocumentNode,
    ExecutableDefinitionNode,
    FieldNode,
    FragmentSpreadNode,
    GraphQLError,
    GraphQLSchema,
    parse,
    specified_rules,
)
from strawberry.extensions import MaxAliasesLimiter, QueryDepthLimiter, SchemaExtension
from strawberry.schema.schema import validate_document

from sie.api import limits
from sie.errors import LimitExceededError

_RULES = (
    *specified_rules,
    *QueryDepthLimiter(limits.MAX_DEPTH).validation_rules,
    *MaxAliasesLimiter(limits.MAX_ALIASES).validation_rules,
)


class CheckedQuery(SchemaExtension):
    """Strawberry's own validation cache hashes the whole document at every request."""

    def on_parse(self) -> Iterator[None]:
        context = self.execution_context
        checked = _checked(context.schema._schema, context.query)
        context.graphql_document, context.pre_execution_errors = checked
        yield


@lru_cache(limits.QUERIES_REMEMBERED)
def _checked(schema: GraphQLSchema, query: str) -> tuple[DocumentNode, list[GraphQLError]]:
    document = parse(query, max_tokens=limits.MAX_TOKENS)
    _check_names(document)
    return document, validate_document(schema, document, _RULES)


def _check_names(document: DocumentNode) -> None:
    """Validation compares namesakes pair by pair, and would stall the server."""
    names = Counter(_selected_names(document))
    if names.total() > limits.MAX_FIELDS:
        raise LimitExceededError(f"The query selects more than {limits.MAX_FIELDS} fields.")
    for name, count in names.items():
        if len(name) > limits.MAX_NAME_CHARS:
            raise LimitExceededError(f"A name is longer than {limits.MAX_NAME_CHARS} characters.")
        if count > limits.MAX_REPEATS:
            raise LimitExceededError(f"The query has {name} more than {limits.MAX_REPEATS} times.")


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
