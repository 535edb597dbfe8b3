from dataclasses import dataclass
from enum import StrEnum
from uuid import UUID


class CollaboratorRole(StrEnum):
    INITIATOR = "initiator"
    REVIEWER = "reviewer"
    APPROVER = "approver"
    CONTRIBUTOR = "contributor"
    OBSERVER = "observer"


RESPONDERS = (CollaboratorRole.INITIATOR, CollaboratorRole.REVIEWER, CollaboratorRole.APPROVER)


@dataclass(frozen=True, slots=True)
class DecisionScope:
    """Which decisions a query may return."""

    only_approved: bool = False
    only_with_collaborator: UUID | None = None


DomainScope = tuple[str, ...] | None
"""The domains whose documents a query may return, besides those with none. None means all."""
