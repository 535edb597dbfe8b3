"""Who may see and do what. docs/roles.md says the same in prose."""

from collections.abc import Iterable
from uuid import UUID

from sie.access.model import RESPONDERS, CollaboratorRole, DecisionScope, DomainScope
from sie.errors import ForbiddenError
from sie.identity.model import TenantRole, User

Seat = CollaboratorRole | None
"""A person's role on one decision, if they have one."""

_LEADERS = {TenantRole.ADMIN, TenantRole.EXECUTIVE}
_WRITERS = {*_LEADERS, TenantRole.PLANNER}


def _require(allowed: bool, refusal: str) -> None:
    if not allowed:
        raise ForbiddenError(refusal)


# The tenant


def require_admin(user: User) -> None:
    _require(user.role is TenantRole.ADMIN, "Only an Admin can do this.")


def is_overseer(user: User) -> bool:
    return user.role in (TenantRole.ADMIN, TenantRole.AUDITOR)


def require_overseer(user: User) -> None:
    _require(is_overseer(user), "Only an Admin or an Auditor can see this.")


def reads_everything(user: User) -> bool:
    return user.role is TenantRole.AUDITOR


def require_whole_tenant_reader(user: User) -> None:
    _require(
        user.role in _LEADERS or reads_everything(user),
        "This draws on every domain, so it is for Admins, Executives and Auditors.",
    )


def may_write(user: User) -> bool:
    return user.role in _WRITERS


def require_writer(user: User) -> None:
    _require(may_write(user), f"The {user.role.title()} role is read-only.")


def require_self_or_admin(user: User, subject_id: UUID) -> None:
    if user.id != subject_id:
        require_admin(user)


# Documents, and all that derives from them


def may_read_inquiry(user: User) -> bool:
    return user.role is not TenantRole.VIEWER


def require_inquiry_reader(user: User) -> None:
    _require(
        may_read_inquiry(user),
        "Viewers see approved decisions, but not documents, questions or answers.",
    )


def domain_scope(user: User) -> DomainScope:
    require_inquiry_reader(user)
    return user.domains if user.role is TenantRole.PLANNER else None


def may_read(user: User, domains: Iterable[str | None]) -> bool:
    """Whether the user may see something that draws on documents of these domains."""
    if not may_read_inquiry(user):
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
    return seat in RESPONDERS and user.role in _WRITERS and user.active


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


def may_manage(user: User, seat: Seat) -> bool:
    """Admins may too, so that a decision is not stuck when its people have left."""
    leads = seat in (CollaboratorRole.INITIATOR, CollaboratorRole.APPROVER)
    return may_write(user) and (leads or user.role is TenantRole.ADMIN)


def require_manager(user: User, seat: Seat) -> None:
    require_writer(user)
    _require(may_manage(user, seat), "Only the initiator, the approver or an Admin can do this.")


def require_outcome_teller(user: User, seat: Seat) -> None:
    require_writer(user)
    _require(
        is_responder(user, seat) or may_manage(user, seat),
        "Only the decision's responders or an Admin can record its outcome.",
    )


def may_edit_scenarios(user: User, seat: Seat) -> bool:
    return may_write(user) and seat in (*RESPONDERS, CollaboratorRole.CONTRIBUTOR)


def require_scenario_editor(user: User, seat: Seat) -> None:
    require_writer(user)
    _require(
        may_edit_scenarios(user, seat),
        "Only the decision's responders and contributors work on its scenarios.",
    )


def may_approve(user: User, seat: Seat, *, has_approver: bool) -> bool:
    needed = CollaboratorRole.APPROVER if has_approver else CollaboratorRole.INITIATOR
    return may_write(user) and seat is needed


def require_approver(user: User, seat: Seat, *, has_approver: bool) -> None:
    require_writer(user)
    _require(
        may_approve(user, seat, has_approver=has_approver),
        "Only the approver can approve this, or the initiator where no approver is named.",
    )


def visible_actions(user: User) -> tuple[str, ...] | None:
    """The events of a decision that the user may hear of. None means all."""
    return None if may_read_inquiry(user) else ("decision.approved", "decision.superseded")


def may_see_others_answers(user: User, seat: Seat, *, has_answered: bool, gate_open: bool) -> bool:
    """Answers are sealed, so that nobody's is shaped by a colleague's."""
    if reads_everything(user):
        return True
    return has_answered if is_responder(user, seat) else gate_open
