from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID

from sie.access import policy
from sie.decisions import store as decisions
from sie.decisions.model import WHOLE, Decision, DecisionFilter, DecisionStatus, Parts
from sie.errors import BadInputError, ConflictError
from sie.notifications.model import Kind
from sie.questions.model import Listed
from sie.services import dossier, listing, opening
from sie.services.dossier import Dossier
from sie.services.engine import Service
from sie.services.events import Event
from sie.storage.database import Transaction
from sie.storage.pages import Page, PageRequest
from sie.text import inputs

_ENDED = (DecisionStatus.WITHDRAWN, DecisionStatus.SUPERSEDED)
_LEAST_STEP = 25


class DecisionService(Service):
    async def get(self, decision_id: UUID) -> Decision:
        async with self.reading() as tx:
            return await opening.visible_decision(tx, self.user, decision_id)

    async def page(
        self, wanted: DecisionFilter, request: PageRequest, parts: Parts = WHOLE
    ) -> Page[Decision]:
        async with self.reading() as tx:
            if wanted.awaiting_me is not None:
                return await self._by_awaiting(tx, wanted.checked(), request)
            scope = policy.decision_scope(self.user)
            return await decisions.page(tx, scope, wanted.checked(), request, parts=parts)

    async def questions(self, wanted: Sequence[Decision]) -> list[list[Listed]]:
        async with self.reading() as tx:
            return await listing.questions_of(tx, self.user, [it.id for it in wanted])

    async def dossiers(self, wanted: Sequence[Decision], *, with_snippets: bool) -> list[Dossier]:
        async with self.reading() as tx:
            return await opening.open_many(tx, self.user, wanted, with_snippets=with_snippets)

    async def withdraw(self, decision_id: UUID, reason: str) -> Decision:
        policy.require_writer(self.user)
        reason = inputs.required_text("reason", reason)
        async with self.writing() as tx:
            await tx.lock(decision_id)
            decision = await self._managed(tx, decision_id)
            dossier.require_open(decision)
            await decisions.set_status(tx, decision_id, DecisionStatus.WITHDRAWN, reason)
            return await self._ended(tx, decision, DecisionStatus.WITHDRAWN)

    async def supersede(
        self, decision_id: UUID, successor_id: UUID, reason: str | None
    ) -> Decision:
        """An approved decision keeps its approval, and gains a pointer to what replaced it."""
        policy.require_writer(self.user)
        reason = inputs.optional_text("reason", reason) or None
        async with self.writing() as tx:
            for each in sorted((decision_id, successor_id)):
                await tx.lock(each)
            decision = await self._managed(tx, decision_id)
            successor = await opening.visible_decision(tx, self.user, successor_id)
            if decision_id == successor_id:
                raise BadInputError("A decision cannot supersede itself.")
            for each_one in (decision, successor):
                if each_one.status in _ENDED:
                    raise ConflictError(f"“{each_one.brief.title}” is already {each_one.status}.")
            await decisions.set_status(
                tx, decision_id, DecisionStatus.SUPERSEDED, reason, successor_id
            )
            return await self._ended(tx, decision, DecisionStatus.SUPERSEDED)

    async def _managed(self, tx: Transaction, decision_id: UUID) -> Decision:
        decision = await opening.visible_decision(tx, self.user, decision_id)
        policy.require_manager(self.user, decision.seat_of(self.user))
        return decision

    async def _ended(self, tx: Transaction, decision: Decision, status: DecisionStatus) -> Decision:
        event = await Event.record(self, tx, f"decision.{status}", decision)
        await event.announce(Kind.STATUS_CHANGE, f"{self.user.name} marked it as {status}.")
        return await opening.visible_decision(tx, self.user, decision.id)

    async def _by_awaiting(
        self, tx: Transaction, wanted: DecisionFilter, request: PageRequest
    ) -> Page[Decision]:
        """Only a dossier knows whom it awaits, so they are opened until the page is full."""
        scope, kept = policy.decision_scope(self.user), list[Decision]()
        responder_id = self.user.id if wanted.awaiting_me else None
        step = replace(request, size=max(request.size + 1, _LEAST_STEP))
        while True:
            batch = await decisions.page(tx, scope, wanted, step, responder_id)
            cases = await opening.open_many(tx, self.user, batch.items, with_snippets=False)
            kept += [it.decision for it in cases if it.awaits_reader == wanted.awaiting_me]
            if len(kept) > request.size or not batch.has_next:
                return request.of(kept)
            step = step.after(batch.items[-1])
