"""Who takes part in a decision."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from uuid import UUID

from sie.access import policy
from sie.access.model import RESPONDERS, CollaboratorRole, DecisionScope
from sie.audit import store as audit
from sie.decisions import store as decisions
from sie.decisions.model import Collaborator, Decision
from sie.errors import BadInputError, ConflictError, NotFoundError
from sie.identity.model import TenantRole, User
from sie.judgments import store as judgments
from sie.notifications.model import Kind
from sie.services import dossier, opening, people, progress
from sie.services.dossier import Dossier
from sie.services.engine import Service
from sie.services.events import Event
from sie.storage.database import Transaction

_ONE_INITIATOR = "A decision has one initiator. Use replaceCollaborator to hand that role on."
_BY_WEIGHT = (
    *(CollaboratorRole.INITIATOR, CollaboratorRole.APPROVER, CollaboratorRole.REVIEWER),
    *(CollaboratorRole.CONTRIBUTOR, CollaboratorRole.OBSERVER),
)


class CollaborationService(Service):
    async def add(self, decision_id: UUID, user_id: UUID, role: CollaboratorRole) -> Decision:
        """Seats a user, or changes their role."""
        async with self._managing(decision_id) as (tx, case):
            user = await people.existing_user(tx, user_id)
            if case.decision.seat_of(user) is role:
                return case.decision
            if CollaboratorRole.INITIATOR in (role, case.decision.seat_of(user)):
                raise BadInputError(_ONE_INITIATOR)
            await self._seat(tx, case, user, role)
            return await self._conclude(tx, case, "collaborator.added", user)

    async def remove(self, decision_id: UUID, user_id: UUID) -> Decision:
        """What they said stays on the record."""
        async with self._managing(decision_id) as (tx, case):
            if _seated(case.decision, user_id).role is CollaboratorRole.INITIATOR:
                raise BadInputError(_ONE_INITIATOR)
            await decisions.unseat(tx, decision_id, user_id)
            return await self._conclude(tx, case, "collaborator.removed", None)

    async def hand_over(self, decision_id: UUID, user_id: UUID, successor_id: UUID) -> Decision:
        """The successor takes the role. The one who leaves stays on as an observer."""
        async with self._managing(decision_id) as (tx, case):
            leaver = _seated(case.decision, user_id)
            successor = await people.existing_user(tx, successor_id)
            if successor_id == user_id:
                raise BadInputError("Name someone else as the successor.")
            held = case.decision.seat_of(successor)
            if held and _BY_WEIGHT.index(held) < _BY_WEIGHT.index(leaver.role):
                raise BadInputError(
                    f"{successor.name} is the {held}, and would lose that role. Name someone "
                    "else, or remove the collaborator instead."
                )
            await self._seat(tx, case, successor, leaver.role)
            await decisions.seat(tx, decision_id, user_id, CollaboratorRole.OBSERVER, self.user.id)
            return await self._conclude(tx, case, "collaborator.replaced", successor)

    async def remind(self, decision_id: UUID) -> list[User]:
        """Returns those who were reminded."""
        async with self._managing(decision_id) as (tx, case):
            others = (user for user in case.decision.responders if user.id != self.user.id)
            if late := [user for user in others if case.seen_by(user).awaited]:
                event = await Event.record(self, tx, "collaborator.reminded", case.decision)
                await event.tell(Kind.ANSWER_AWAITED, self._awaits, late)
        return late

    async def set_preferences(self, decision_id: UUID, **changes: bool) -> Decision:
        async with self.writing() as tx:
            await tx.lock(decision_id)
            decision = await opening.visible_decision(tx, self.user, decision_id)
            preferences = replace(_seated(decision, self.user.id).preferences, **changes)
            await decisions.set_preferences(tx, decision_id, self.user.id, preferences)
            await audit.record(tx, "collaborator.preferences_set", self.user.id, decision_id)
            return await opening.visible_decision(tx, self.user, decision_id)

    @property
    def _awaits(self) -> str:
        return f"{self.user.name} is waiting for your answers."

    @asynccontextmanager
    async def _managing(self, decision_id: UUID) -> AsyncIterator[tuple[Transaction, Dossier]]:
        policy.require_writer(self.user)
        async with self.writing() as tx:
            await tx.lock(tx.tenant_id)
            case = await opening.open_to_write(tx, self.user, decision_id)
            policy.require_manager(self.user, case.seat)
            dossier.require_open(case.decision)
            yield tx, case

    async def _seat(
        self, tx: Transaction, case: Dossier, user: User, role: CollaboratorRole
    ) -> None:
        if not user.active:
            raise ConflictError(f"{user.name} has been deactivated.")
        if role is not CollaboratorRole.OBSERVER and not policy.may_write(user):
            raise BadInputError(
                f"{user.name} is read-only ({user.role.title()}), so can only observe."
            )
        theirs = case.seen_by(user)
        could_read_answers = (
            role in RESPONDERS and not theirs.is_responder and await _was_unsealed(tx, theirs)
        )
        await decisions.seat(tx, case.decision.id, user.id, role, self.user.id, could_read_answers)

    async def _conclude(
        self, tx: Transaction, before: Dossier, action: str, newcomer: User | None
    ) -> Decision:
        await progress.require_answerable(tx, self.user, [before.decision.id])
        # Read without a scope, since a Planner may just have removed themselves.
        (decision,) = await decisions.get_many(tx, DecisionScope(), [before.decision.id])
        event = await Event.record(self, tx, action, decision)
        if newcomer and replace(before, decision=decision).seen_by(newcomer).awaited:
            await event.tell(Kind.ANSWER_AWAITED, self._awaits, [newcomer])
        elif newcomer:
            await event.tell(Kind.QUESTIONS_READY, f"{self.user.name} added you.", [newcomer])
        return decision


async def _was_unsealed(tx: Transaction, case: Dossier) -> bool:
    """Whether the reader could ever read answers. Stepping out and back in must not clear that."""
    user, decision_id = case.reader, case.decision.id
    answered = await judgments.ever_answered(tx, decision_id)
    if not answered:
        return False
    if await audit.ever_wrote(tx, tx.tenant_id, "users", id=user.id, role=TenantRole.AUDITOR):
        return True
    return answered.issuperset(it.id for it in case.all_questions if it.required) and (
        await decisions.get(tx, policy.decision_scope(user), decision_id) is not None
        or await audit.ever_wrote(tx, decision_id, "decision_collaborators", user_id=user.id)
    )


def _seated(decision: Decision, user_id: UUID) -> Collaborator:
    if collaborator := decision.collaborator(user_id):
        return collaborator
    raise NotFoundError("That user is not a collaborator on this decision.")
