"""The stored copy of a state vector, with its embedding. Readers derive their own."""

from uuid import UUID

from sie.access.model import DecisionScope
from sie.audit import store as audit
from sie.decisions import store as decisions
from sie.decisions.model import Brief
from sie.judgments import store as judgments
from sie.llm.embeddings import Embedder, Vectors, unit
from sie.questions import store as questions
from sie.services.engine import Engine
from sie.state import store as state
from sie.state.derivation import derive, paired
from sie.state.model import StateVector
from sie.storage.database import Transaction

JOB = "refresh_state_vector"


def embedding(embedder: Embedder, brief: Brief, vector: StateVector | None) -> Vectors:
    """Half what is being decided, and half what people said of it."""
    # Each answer is embedded alone, since the model reads only the start of a long text.
    parts = vector.human_justification.split("\n\n")[:200] if vector else [brief.text]
    return unit(embedder.one(brief.text) + unit(embedder.many(parts).mean(0)))


async def refresh(engine: Engine, tenant_id: UUID, decision_id: UUID) -> None:
    async with engine.database.reading(tenant_id) as tx:
        vector = await _if_changed(tx, decision_id)
        decision = await decisions.get(tx, DecisionScope(), decision_id) if vector else None
    if vector is None or decision is None:
        return
    embedded = await engine.compute(embedding, engine.embedder, decision.brief, vector)
    async with engine.database.writing(tenant_id) as tx:
        await tx.lock(decision_id)
        # If it has changed again, so has a later job been queued.
        if await _if_changed(tx, decision_id) == vector:
            await state.save(tx, decision_id, vector, embedded, engine.embedder.name)
            await audit.record(tx, "state_vector.stored", None, decision_id)


async def _if_changed(tx: Transaction, decision_id: UUID) -> StateVector | None:
    asked = await questions.of_decisions(tx, [decision_id], with_snippets=False)
    given = await judgments.of_decisions(tx, [decision_id])
    stored = await state.get(tx, decision_id)
    # Once every answer is deleted, the stored copy must not go on showing them.
    emptied = stored and StateVector(stored.id, (), (), (), "")
    vector = derive(decision_id, paired(asked, given)) or emptied
    return None if vector == stored else vector
