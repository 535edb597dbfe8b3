from uuid import UUID

from sie.llm.model import Purpose, RecordedRun, Run
from sie.storage.database import Transaction

_ADD = """
INSERT INTO model_runs (
    decision_id, purpose, model, prompt_version, input_tokens, output_tokens, latency_ms,
    attempts, fault, proposed, rejections
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
RETURNING *
"""


async def add(tx: Transaction, decision_id: UUID, purpose: Purpose, run: Run | None) -> None:
    if run:
        values = (getattr(run, name) for name in Run.__dataclass_fields__)
        await tx.write("model_runs", _ADD, decision_id, purpose, *values)


async def newest(tx: Transaction, decision_id: UUID | None, limit: int) -> list[RecordedRun]:
    sql = """SELECT * FROM model_runs WHERE $1::uuid IS NULL OR decision_id = $1
             ORDER BY created_at DESC LIMIT $2"""
    return await tx.all(RecordedRun, sql, decision_id, limit)
