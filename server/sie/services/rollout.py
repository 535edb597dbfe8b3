"""Which decisions get a model's help, what came of it, and the backfill for earlier ones."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from uuid import UUID

from sie.access import policy
from sie.access.model import DecisionScope
from sie.audit import store as audit
from sie.decisions import store as decisions
from sie.decisions.model import Decision
from sie.errors import BadInputError, ConflictError, UnavailableError
from sie.identity import store as identity
from sie.llm import store as runs
from sie.llm.model import Purpose, RecordedRun
from sie.questions import later
from sie.questions.model import Draft, Origin
from sie.services import opening
from sie.services.drafting import DraftingService
from sie.services.engine import Engine, Service
from sie.storage import jobs
from sie.storage.pages import page_size

BACKFILL_JOB = "backfill_questions"
MAX_BACKFILL = 10_000


@dataclass(frozen=True, slots=True)
class Rollout:
    model: str | None
    is_enabled: bool
    percent: int
    paused_because: str | None = None

    @property
    def is_on(self) -> bool:
        return self.is_enabled and self.percent > 0

    def includes(self, decision_id: UUID) -> bool:
        """Raising the percentage only ever adds decisions."""
        bucket = int.from_bytes(hashlib.sha256(decision_id.bytes).digest()[:8]) % 100
        return self.is_enabled and bucket < self.percent


@dataclass(frozen=True, slots=True)
class LaterQuestion:
    draft: Draft
    added_at: datetime


async def of_tenant(engine: Engine, tenant_id: UUID) -> Rollout:
    async with engine.database.reading(tenant_id) as tx:
        percent = (await identity.own_tenant(tx)).model_percent
    return Rollout(engine.settings.llm_model, engine.uses_model, percent)


async def includes(engine: Engine, tenant_id: UUID, decision_id: UUID) -> bool:
    return engine.uses_model and (await of_tenant(engine, tenant_id)).includes(decision_id)


class RolloutService(Service):
    async def status(self) -> Rollout:
        policy.require_overseer(self.user)
        rollout = await of_tenant(self.engine, self.user.tenant_id)
        pause = self.engine.chat and await self.engine.chat.breaker.pause()
        return replace(
            rollout, paused_because=pause.reason if pause and pause.seconds_left else None
        )

    async def set_percent(self, percent: int) -> Rollout:
        policy.require_admin(self.user)
        if not 0 <= percent <= 100:
            raise BadInputError("percent must be from 0 to 100.")
        async with self.writing() as tx:
            await identity.set_model_percent(tx, percent)
            await audit.record(tx, "tenant.rollout_set", self.user.id)
        return await self.status()

    async def runs(self, decision_id: UUID | None, first: int) -> list[RecordedRun]:
        policy.require_overseer(self.user)
        async with self.reading() as tx:
            if decision_id:
                await opening.visible_decision(tx, self.user, decision_id)
            return await runs.newest(tx, decision_id, page_size(first))

    async def start_backfill(self, limit: int) -> int:
        policy.require_admin(self.user)
        if not 1 <= limit <= MAX_BACKFILL:
            raise BadInputError(f"limit must be from 1 to {MAX_BACKFILL:,}.")
        if not (await self.status()).is_on:
            raise ConflictError("A backfill needs a model, and a rollout above 0%.")
        async with self.writing() as tx:
            wanted = await later.lacking(tx, limit)
            await jobs.enqueue(tx, BACKFILL_JOB, *wanted)
            await audit.record(tx, "backfill.started", self.user.id)
        return len(wanted)

    async def later_questions(self, wanted: Sequence[Decision]) -> list[list[LaterQuestion]]:
        async with self.reading() as tx:
            sets = await later.of_decisions(tx, [it.id for it in wanted])
            drafts = (draft for it in sets for draft in it.drafts)
            may_read = await opening.source_filter(tx, self.user, drafts)
        found = {
            it.decision_id: [LaterQuestion(d, it.created_at) for d in it.drafts if may_read(d)]
            for it in sets
        }
        return [found.get(decision.id, []) for decision in wanted]


async def backfill(engine: Engine, tenant_id: UUID, decision_id: UUID) -> None:
    """From the documents of the decision's own day. A rollback stops what is still queued."""
    async with engine.database.reading(tenant_id) as tx:
        is_due = await later.lacking(tx, 1, only=decision_id)
        decision = await decisions.get(tx, DecisionScope(), decision_id)
    if not (decision and is_due and (await of_tenant(engine, tenant_id)).is_on):
        return
    brief = replace(decision.brief, as_of=decision.brief.as_of or decision.created_at.date())
    drafting = DraftingService(engine, decision.collaborators[0].user)
    drafted = await drafting.draft(brief, None, with_model=True, after_the_fact=decision_id)
    assert drafted.run
    is_answered = bool(drafted.run.proposed)
    async with engine.database.writing(tenant_id) as tx:
        await runs.add(tx, decision_id, Purpose.BACKFILL, drafted.run)
        if is_answered:
            ours = [it for it in drafted.questions.drafts if it.generated_by is Origin.MODEL]
            await later.add(tx, decision_id, ours)
        # In the tenant's log, since the decision's is its record.
        await audit.record(tx, "backfill.ran", None)
    if not is_answered:
        raise UnavailableError("The model gave no questions.")
