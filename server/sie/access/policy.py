"""Who may see and do what. docs/roles.md says the same in prose."""

from collections.abc import Iterable
from uuid import UUID

from sie.access.model import CollaboratorRole, DecisionScope, DomainScope
from sie.errors import ForbiddenError
from sie.identity.model import TenantRole, User

Seat = CollaboratorRole | None
"""A person's role on one decision, if they have one."""

_RESPONDERS = {CollaboratorRole.INITIATOR, CollaboratorRole.REVIEWER, CollaboratorRole.APPROVER}
_LEADERS = {TenantRole.ADMIN, TenantRole.EXECUTIVE}
_WRITERS = {*_LEADERS, TenantRole.PLANNER}


def _require(allowed: bool, refusal: str) -> None:
    if not allowed:
        raise ForbiddenError(refusal)


# The tenant


def require_admin(user: User) -> None:
    _require(user.role is TenantRole.ADMIN, "Only an Admin can do this.")


def require_writer(user: User) -> None:
    _require(user.role in _WRITERS, f"The {user.role.title()} role is read-only.")


def require_self_or_admin(user: User, subject_id: UUID) -> None:
    if user.id != subject_id:
        require_admin(user)


# Documents, and all that derives from them


def require_inquiry_reader(user: User) -> None:
    _require(
        user.role is not TenantRole.VIEWER,
        "Viewers see approved decisions, but not documents, questions or answers.",
    )


def domain_scope(user: User) -> DomainScope:
    require_inquiry_reader(user)
    return user.domains if user.role is TenantRole.PLANNER else None


def may_read(user: User, domains: Iterable[str | None]) -> bool:
    """Whether the user may see something that draws on documents of these domains."""
    if user.role is TenantRole.VIEWER:
        return False
    scope = domain_scope(user)
    return scope is None or all(domain is None or domain in scope for domain in domains)


def require_own_domain(user: User, domain: str | None) -> None:
    _require(may_read(user, [domain]), "A Planner can file documents only in their own domains.")


def require_document_keeper(user: User, loaded_by: UUID, domain: str | None) -> None:
    require_writer(user)
    _require(
        user.role in _LEADERS or (user.id == loaded_by and may_read(user, [domain])),
        "A Planner can change only the documents that they loaded.",
    )


# Decisions


def decision_scope(user: User) -> DecisionScope:
    return DecisionScope(
        only_approved=user.role is TenantRole.VIEWER,
        only_with_collaborator=user.id if user.role is TenantRole.PLANNER else None,
    )


def is_responder(user: User, seat: Seat) -> bool:
    return seat in _RESPONDERS and user.role in _WRITERS and user.active


def require_responder(user: User, seat: Seat) -> None:
    require_writer(user)
    _require(
        is_responder(user, seat),
        "Only the decision's initiator, reviewers and approver answer its questions.",
    )


def require_initiator(user: User, seat: Seat) -> None:
    require_writer(user)
    _require(seat is CollaboratorRole.INITIATOR, "Only the decision's initiator can do this.")


def require_participant(user: User, seat: Seat) -> None:
    require_writer(user)
    _require(seat is not CollaboratorRole.OBSERVER, "An observer can only read this decision.")


def may_see_others_answers(user: User, seat: Seat, *, has_answered: bool, gate_open: bool) -> bool:
    """Answers are sealed, so that nobody's is shaped by a colleague's."""
    if user.role is TenantRole.AUDITOR:
        return True
    return has_answered if is_responder(user, seat) else gate_open
