"""The policy's scopes as SQL, so that every list applies the same condition."""

from sie.access.model import DecisionScope

DECISION_IN_SCOPE = """
(NOT $1 OR d.approved_at IS NOT NULL) AND ($2::uuid IS NULL OR EXISTS (
    SELECT FROM decision_collaborators WHERE decision_id = d.id AND user_id = $2))
"""
"""For `decisions d`, with `arguments(scope)` first."""


def arguments(scope: DecisionScope) -> tuple[object, object]:
    return scope.only_approved, scope.only_with_collaborator
