from uuid import UUID

import numpy as np

from sie.llm.embeddings import Vectors
from sie.state.model import StateVector
from sie.storage.database import Transaction

EMBEDDING_WIDTH = 768

_SAVE = """
INSERT INTO problem_state_vectors (
    id, decision_id, strategic_priorities, acknowledged_tradeoffs, unresolved_uncertainties,
    human_justification, vector_embedding, embedding_model
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
ON CONFLICT (id) DO UPDATE SET (
    strategic_priorities, acknowledged_tradeoffs, unresolved_uncertainties, human_justification,
    vector_embedding, embedding_model, updated_at
) = ($3, $4, $5, $6, $7, $8, now())
RETURNING id, tenant_id, decision_id, strategic_priorities, acknowledged_tradeoffs,
    unresolved_uncertainties, human_justification, updated_at
"""


def fitted(embedding: Vectors) -> Vectors:
    """Zeros change no cosine, so a narrower model fits the column."""
    return np.pad(embedding, (0, EMBEDDING_WIDTH))[:EMBEDDING_WIDTH]


async def get(tx: Transaction, decision_id: UUID) -> StateVector | None:
    sql = """SELECT id, strategic_priorities, acknowledged_tradeoffs, unresolved_uncertainties,
                 human_justification
             FROM problem_state_vectors WHERE decision_id = $1"""
    return await tx.first(StateVector, sql, decision_id)


async def save(
    tx: Transaction, decision_id: UUID, it: StateVector, embedding: Vectors, model: str
) -> None:
    await tx.write(
        "problem_state_vectors",
        _SAVE,
        *(it.id, decision_id, it.strategic_priorities, it.acknowledged_tradeoffs),
        *(it.unresolved_uncertainties, it.human_justification, fitted(embedding), model),
    )
