"""The register of a decision's assumptions, with their alerts, as one reader may see it."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from sie.access import policy
from sie.decisions import store as decisions
from sie.decisions.model import Decision, DecisionStatus
from sie.errors import ConflictError, NotFoundError
from sie.judgments.model import Judgment
from sie.learning import tripwires
from sie.learning.tripwires import Tripwire
from sie.questions.model import Category, Question
from sie.services import opening
from sie.services.dossier import Dossier
from sie.services.engine import Service
from sie.services.events import Event
from sie.services.opening import by_decision
from sie.storage.database import Transaction
from sie.storage.pages import page_size
from sie.text import inputs


@dataclass(frozen=True, slots=True)
class Assumption:
    decision: Decision
    question: Question
    judgment: Judgment
    alerts: list[Tripwire]

    def is_open(self, alert: Tripwire) -> bool:
        return not alert.reaffirmation and self.decision.status is DecisionStatus.APPROVED


class AssumptionService(Service):
    async def registers(self, cases: Sequence[Dossier]) -> list[list[Assumption]]:
        async with self.reading() as tx:
            return await self._registers(tx, cases)

    async def alerted(self, first: int) -> list[Assumption]:
        policy.require_inquiry_reader(self.user)
        scope = policy.decision_scope(self.user)
        async with self.reading() as tx:
            ids = await tripwires.decisions_alerted(tx, scope, page_size(first))
            cases = await opening.open_many(tx, self.user, await decisions.get_many(tx, scope, ids))
            listed = [it for each in await self._registers(tx, cases) for it in each]
        alerted = [it for it in listed if any(map(it.is_open, it.alerts))]
        return sorted(alerted, key=lambda it: it.alerts[-1].raised_at, reverse=True)[:first]

    async def reaffirm(self, tripwire_id: UUID, note: str) -> Decision:
        policy.require_writer(self.user)
        note = inputs.required_text("note", note)
        async with self.writing() as tx:
            case, assumption, alert = await self._locked(tx, tripwire_id)
            if alert.owner.id != self.user.id:
                policy.require_manager(self.user, case.seat)
            if not assumption.is_open(alert):
                raise ConflictError("This alert has been dealt with already.")
            await tripwires.reaffirm(tx, alert, self.user.id, note)
            await Event.record(self, tx, "decision.reaffirmed", case.decision)
        return case.decision

    async def _locked(self, tx: Transaction, wanted: UUID) -> tuple[Dossier, Assumption, Tripwire]:
        if decision_id := await tripwires.decision_of(tx, wanted):
            await tx.lock(decision_id)
            visible = await decisions.get_many(tx, policy.decision_scope(self.user), [decision_id])
            for case in await opening.open_many(tx, self.user, visible):
                (register,) = await self._registers(tx, [case])
                for assumption in register:
                    for alert in assumption.alerts:
                        if alert.id == wanted:
                            return case, assumption, alert
        raise NotFoundError("There is no such alert.")

    async def _registers(self, tx: Transaction, cases: Sequence[Dossier]) -> list[list[Assumption]]:
        raised = await tripwires.of_decisions(tx, [case.decision.id for case in cases])
        may_read = await opening.source_filter(tx, self.user, raised)
        alerts = by_decision(filter(may_read, raised))
        return [
            [
                Assumption(
                    *(case.decision, question, judgment),
                    [it for it in alerts[case.decision.id] if it.judgment_id == judgment.id],
                )
                for question, judgment in case.exchanges
                if question.category is Category.ASSUMPTIONS or judgment.data_due
            ]
            for case in cases
        ]
