from typing import Any

import strawberry
from graphql import GraphQLError
from strawberry.tools import merge_types
from strawberry.types import ExecutionContext, ExecutionResult
from strawberry.types.graphql import OperationType

from sie.api import (
    approvals,
    auditing,
    concept_map,
    decisions,
    documents,
    evidence,
    following,
    gaps,
    hindsight,
    judgments,
    labels,
    observing,
    people,
    questions,
    rollout,
    scenarios,
    sign_in_links,
    team,
    webhooks,
    wording,
)
from sie.api.errors import make_public
from sie.api.parsing import CheckedQuery
from sie.api.projection import ProjectingExecutor

_STAGES = (
    *(people, documents, decisions, labels, team, evidence, questions, judgments),
    *(scenarios, approvals, following, webhooks, wording, gaps, concept_map, sign_in_links),
    *(rollout, auditing, hindsight),
)


class Schema(strawberry.Schema):
    async def execute(self, *arguments: Any, **options: Any) -> ExecutionResult:
        """Strawberry would run a POSTed subscription as a query, and fail within it."""
        allowed = set(options.get("allowed_operation_types") or OperationType)
        options["allowed_operation_types"] = allowed - {OperationType.SUBSCRIPTION}
        return await super().execute(*arguments, **options)

    def process_errors(
        self, errors: list[GraphQLError], execution_context: ExecutionContext | None = None
    ) -> None:
        for error in errors:
            make_public(error)


def _root(name: str, description: str) -> type:
    parts = tuple(getattr(stage, name) for stage in _STAGES if hasattr(stage, name))
    root: Any = merge_types(name, parts)
    root.__strawberry_definition__.description = description
    return root  # type: ignore[no-any-return]


schema = Schema(
    query=_root("Query", "The caller's tenant and user always come from the credential."),
    mutation=_root("Mutation", "Each one writes to the audit trail in the same transaction."),
    subscription=_root("Subscription", "Over graphql-transport-ws, at /graphql."),
    extensions=(CheckedQuery, *observing.EXTENSIONS),
    execution_context_class=ProjectingExecutor,
)
