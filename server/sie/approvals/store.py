from collections.abc import Sequence
from datetime import date
from uuid import UUID

from sie.approvals.model import Approval, Frozen, Published, UnresolvedState
from sie.storage.database import Transaction

_OF_DECISIONS = """
SELECT a.decision_id, a.scenario_id, a.justification, a.published, a.unresolved, a.approved_at,
    a.review_date, to_jsonb(u) AS approved_by
FROM approvals a JOIN users u ON u.id = a.approved_by
WHERE a.decision_id = ANY($1)
"""


async def of_decisions(tx: Transaction, decision_ids: Sequence[UUID]) -> list[Approval]:
    return await tx.all(Approval, _OF_DECISIONS, decision_ids)


async def add(
    tx: Transaction,
    frozen: Frozen,
    approved_by: UUID,
    justification: str,
    published: Sequence[Published],
    unresolved: Sequence[UnresolvedState],
    review_date: date,
) -> None:
    await tx.write(
        "approvals",
        """INSERT INTO approvals (
               decision_id, scenario_id, approved_by, justification, published, unresolved, frozen,
               review_date
           ) VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING *""",
        *(frozen.scenario.decision_id, frozen.scenario.id, approved_by, justification),
        *(published, unresolved, frozen, review_date),
    )
