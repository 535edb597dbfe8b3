"""Outcomes, and the figures drawn from them. Nothing is learned across tenants."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID

from sie.access import policy
from sie.audit import store as audit
from sie.decisions.model import Decision
from sie.errors import ConflictError
from sie.judgments import store as judgments
from sie.learning import insights, observations, outcomes
from sie.learning.outcomes import Outcome
from sie.notifications.model import Kind
from sie.questions.model import Question
from sie.services import opening
from sie.services.answering import Receipt
from sie.services.dossier import Dossier
from sie.services.engine import Service
from sie.services.events import Event
from sie.text import inputs


class HindsightService(Service):
    async def record_outcome(self, decision_id: UUID, summary: str, succeeded: bool) -> Decision:
        """A later one takes its place, and both stay on the record."""
        policy.require_writer(self.user)
        summary = inputs.required_text("summary", summary)
        async with self.writing() as tx:
            await tx.lock(decision_id)
            decision = await opening.visible_decision(tx, self.user, decision_id)
            policy.require_outcome_teller(self.user, decision.seat_of(self.user))
            if decision.approved_at is None:
                raise ConflictError("Only a decision that was approved can have an outcome.")
            await outcomes.add(tx, decision_id, summary, succeeded, self.user.id)
            event = await Event.record(self, tx, "outcome.recorded", decision)
            await event.announce(
                Kind.STATUS_CHANGE, f"{self.user.name} recorded how it turned out."
            )
        return decision

    async def outcomes(self, wanted: Sequence[Decision]) -> list[Outcome | None]:
        async with self.reading() as tx:
            found = await outcomes.of_decisions(tx, [decision.id for decision in wanted])
        if not policy.may_read_inquiry(self.user):
            found = {id_: replace(outcome, summary=None) for id_, outcome in found.items()}
        return [found.get(decision.id) for decision in wanted]

    async def state_change(self, question_id: UUID, has_changed: bool) -> Receipt:
        async with self.writing() as tx:
            case, question = await opening.open_question_to_write(tx, self.user, question_id)
            policy.require_participant(self.user, case.seat)
            await judgments.note_change(tx, question, self.user.id, has_changed)
            entry_id = await audit.record(tx, "question.rated", self.user.id, case.decision.id)
        return Receipt(entry_id, question.decision_id)

    async def mattered(self, cases: Sequence[Dossier]) -> list[list[Question]]:
        """A rating would sway an answer, so it is sealed along with them."""
        async with self.reading() as tx:
            worth = await observations.worth_in(tx, [case.decision.id for case in cases])
        ids = {it.question_id for it in worth if it.mattered}
        return [
            [q for q in case.questions if q.id in ids and case.is_unsealed(q)] for case in cases
        ]

    async def calibration(self) -> list[insights.Band]:
        policy.require_whole_tenant_reader(self.user)
        return await self.engine.compute(insights.calibration, await self._beliefs(None))

    async def impact(self) -> insights.Impact:
        policy.require_whole_tenant_reader(self.user)
        async with self.reading() as tx:
            worth = await observations.recent_worth(tx, None)
            tokens = await observations.question_tokens(tx)
        return await self.engine.compute(insights.impact, worth, await self._beliefs(None), tokens)

    async def own_patterns(self) -> insights.Patterns:
        policy.require_inquiry_reader(self.user)
        async with self.reading() as tx:
            deferred = await observations.deferrals(tx, self.user.id)
        beliefs = await self._beliefs(self.user.id)
        return await self.engine.compute(insights.patterns, deferred, beliefs)

    async def _beliefs(self, only: UUID | None) -> list[observations.Belief]:
        async with self.reading() as tx:
            scope = policy.decision_scope(self.user)
            return await observations.beliefs(tx, scope, self.user.id, only)
