"""Keeping a decision able to move on, and its status in step with its answers."""

from collections.abc import Sequence
from uuid import UUID

from sie.access import policy
from sie.access.model import DecisionScope
from sie.decisions import store as decisions
from sie.decisions.model import DecisionStatus
from sie.errors import ConflictError
from sie.identity.model import User
from sie.notifications.model import Kind
from sie.services import opening
from sie.services.dossier import Dossier
from sie.services.engine import Service
from sie.services.events import Event
from sie.storage.database import Transaction


async def keep_status(service: Service, tx: Transaction, decision_id: UUID) -> None:
    """After an answer is given or deleted."""
    case = await opening.open_one(tx, service.user, decision_id)
    if case.is_fully_answered:
        news = "Every required question has an answer."
        await _move(service, tx, case, DecisionStatus.EVALUATION, news)
    elif not case.may_skip_gate:
        news = "A required question needs an answer again."
        await _move(service, tx, case, DecisionStatus.INQUIRY, news)


async def begin_evaluation(service: Service, tx: Transaction, case: Dossier) -> None:
    """A decision that skips the gate moves on with its first scenario."""
    await _move(service, tx, case, DecisionStatus.EVALUATION, "Its scenarios are being weighed.")


async def _move(
    service: Service, tx: Transaction, case: Dossier, status: DecisionStatus, news: str
) -> None:
    if status is not case.decision.status:
        await decisions.set_status(tx, case.decision.id, status)
        event = await Event.record(service, tx, "decision.status_changed", case.decision)
        await event.announce(Kind.STATUS_CHANGE, news)


async def require_answerable(tx: Transaction, actor: User, decision_ids: Sequence[UUID]) -> None:
    """Call it after a change, holding the tenant's lock, as all who change people or domains do."""
    concerned = await decisions.get_many(tx, DecisionScope(), decision_ids)
    for case in await opening.open_many(tx, actor, concerned, with_snippets=False):
        responders = case.decision.responders
        for question in case.all_questions:
            if question.required and not any(
                policy.may_read(it, question.domains) for it in responders
            ):
                is_known = await decisions.get(tx, policy.decision_scope(actor), case.decision.id)
                name = f"“{case.decision.brief.title}”" if is_known else "an open decision"
                raise ConflictError(
                    f"That would leave a required question of {name} with no responder who can "
                    "see it. Add or replace a responder there first."
                )
