"""The stored copy of a state vector, with its embedding. Readers derive their own."""

from datetime import timedelta
from uuid import UUID

from sie.audit import sealing
from sie.audit import store as audit
from sie.judgments import store as judgments
from sie.llm.embeddings import unit
from sie.questions import store as questions
from sie.services.engine import Engine
from sie.state import store as state
from sie.state.derivation import derive, paired
from sie.state.model import StateVector
from sie.storage import jobs
from sie.storage.database import Transaction

JOB = "refresh_state_vector"
# A burst of answers then needs one embedding; the later jobs find nothing to do.
_DELAY = timedelta(seconds=0.5)


async def refresh_later(tx: Transaction, positions: range) -> None:
    """One job for each decision whose answers changed in this stretch of the log."""
    changed = await sealing.decisions_in(tx, positions, ("judgment.captured", "judgment.deleted"))
    await jobs.enqueue(tx, JOB, *changed, delay=_DELAY)


async def refresh(engine: Engine, tenant_id: UUID, decision_id: UUID) -> None:
    async with engine.database.reading(tenant_id) as tx:
        vector = await _if_changed(tx, decision_id)
    if vector is None:
        return
    # Each answer is embedded alone, since the model reads only the start of a long text.
    parts = vector.human_justification.split("\n\n")[:200]
    embedding = unit((await engine.compute(engine.embedder.many, parts)).mean(0))
    async with engine.database.writing(tenant_id) as tx:
        await tx.lock(decision_id)
        # If it has changed again, so has a later job been queued.
        if await _if_changed(tx, decision_id) == vector:
            await state.save(tx, decision_id, vector, embedding, engine.embedder.name)
            await audit.record(tx, "state_vector.stored", None, decision_id)


async def _if_changed(tx: Transaction, decision_id: UUID) -> StateVector | None:
    asked = await questions.of_decisions(tx, [decision_id])
    given = await judgments.of_decisions(tx, [decision_id])
    stored = await state.get(tx, decision_id)
    # Once every answer is deleted, the stored copy must not go on showing them.
    emptied = stored and StateVector(stored.id, (), (), (), "")
    vector = derive(decision_id, paired(asked, given)) or emptied
    return None if vector == stored else vector
