"""An approved decision as a document, which later decisions can cite; and decisions alike."""

from uuid import UUID

from sie.access import sql
from sie.access.model import DecisionScope
from sie.approvals.model import Approval
from sie.decisions.model import Decision
from sie.documents.model import PRECEDENT
from sie.learning.outcomes import Outcome
from sie.llm.embeddings import Vectors
from sie.state.store import fitted
from sie.storage.database import Transaction
from sie.text import wording

_WORDING = wording.read("sie.learning", "wording.toml")["precedent"]
_MAX_DISTANCE = 0.6

_NEAREST = f"""
SELECT d.id FROM (
    SELECT decision_id, vector_embedding <=> $3 AS distance FROM problem_state_vectors v
    WHERE embedding_model = $4 AND decision_id IS DISTINCT FROM $5 AND (
        SELECT true FROM decisions d
        WHERE d.id = v.decision_id AND status <> 'withdrawn' AND {sql.DECISION_IN_SCOPE}
          AND (NOT $7 OR approved_at IS NOT NULL)
          AND ($8::boolean IS NULL OR $8 = (
              SELECT succeeded FROM outcomes
              WHERE decision_id = d.id ORDER BY arrival DESC LIMIT 1)))
    ORDER BY vector_embedding <=> $3 LIMIT $6
) near JOIN decisions d ON d.id = near.decision_id
WHERE distance < {_MAX_DISTANCE}
ORDER BY distance, d.id
"""

_UNFILED = """SELECT decision_id FROM approvals a
              WHERE NOT EXISTS (SELECT FROM documents WHERE id = a.decision_id)"""


def domain(decision_id: UUID) -> str:
    """One that no Planner holds, since a Planner may not see every decision."""
    return f"{PRECEDENT}:{decision_id}"


def title(decision: Decision) -> str:
    return str(_WORDING["title"].format(title=_line(decision.brief.title)))


def text(decision: Decision, approval: Approval, outcome: Outcome | None) -> str:
    """Only what approval published, and the outcome: no answer, name or justification."""
    (chosen,) = (it for it in approval.published if it.scenario_id == approval.scenario_id)
    slots = {
        "chosen": _line(chosen.title),
        "gains": "; ".join(map(_line, chosen.optimizes_for)),
        "losses": "; ".join(map(_line, chosen.sacrifices)),
        "summary": _line(outcome.summary or "") if outcome else "",
        "reason": _line(decision.closing_reason or ""),
    }
    parts = ["choice"]
    parts += ["success" if outcome.succeeded else "failure"] if outcome else []
    parts += ["superseded"] if decision.superseded_by else []
    return "\n\n".join(_WORDING[part].format_map(slots).strip() for part in parts)


def _line(said: str) -> str:
    return " ".join(said.split()).rstrip(".")


async def unfiled(tx: Transaction) -> list[UUID]:
    return [row["decision_id"] for row in await tx.connection.fetch(_UNFILED)]


async def nearest(
    tx: Transaction,
    scope: DecisionScope,
    vector: Vectors,
    model: str,
    limit: int,
    *,
    but_for: UUID | None = None,
    only_approved: bool = False,
    succeeded: bool | None = None,
) -> list[UUID]:
    await tx.connection.execute("SET LOCAL hnsw.iterative_scan = strict_order")
    wanted = (fitted(vector), model, but_for, limit, only_approved, succeeded)
    return [
        row["id"] for row in await tx.connection.fetch(_NEAREST, *sql.arguments(scope), *wanted)
    ]
