"""Legal holds, and the purge of a decision's text once its retention period has passed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from sie.storage.database import Transaction
from sie.verification.rows import OF_DECISION

# Looking at a record, or holding it, does not begin its retention afresh.
_PASSIVE = ("scenarios.revealed", "gate.skipped", "receipt.issued", "hold.placed", "hold.released")

_DUE = """
SELECT d.id, d.title, last.at AS last_changed_at,
    coalesce((SELECT is_held FROM legal_holds WHERE decision_id = d.id
              ORDER BY arrival DESC LIMIT 1), false) AS is_held
FROM decisions d, LATERAL (
    SELECT greatest(
        (SELECT max(occurred_at) FROM audit_trail WHERE stream_id = d.id AND action <> ALL($3)),
        (SELECT max(created_at) FROM model_runs WHERE decision_id = d.id AND purpose = 'backfill')
    ) AS at
) last
WHERE d.tenant_id = $1 AND ($4::uuid IS NULL OR d.id = $4)
  AND d.status NOT IN ('inquiry', 'evaluation') AND last.at < now() - make_interval(years => $2)
  AND NOT EXISTS (SELECT FROM purges WHERE decision_id = d.id)
  AND NOT EXISTS (SELECT FROM audit_trail e WHERE stream_id = d.id AND NOT EXISTS (
      SELECT FROM audit_positions JOIN audit_tree USING (tenant_id, position)
      WHERE entry_id = e.id))
ORDER BY last.at
"""

_GONE = "'[Purged]'"
_ITEMS = f"""(SELECT coalesce(jsonb_agg(item || jsonb_build_object('text', {_GONE})), '[]')
              FROM jsonb_array_elements({{0}}) item)"""
_STATE_PARTS = ("strategic_priorities", "acknowledged_tradeoffs", "unresolved_uncertainties")
_SCRUBBED = {
    "question_sets": "diagnostics = '[]'",
    "socratic_questions": f"""question_text = {_GONE} || id, premise = NULL, ask = {_GONE},
                              pattern = {_GONE}, context_snippets = '[]'""",
    "human_judgments": f"response_text = {_GONE}, idempotency_key = NULL",
    "stances": "leaning = NULL",
    "comments": f"text = {_GONE}",
    "problem_state_vectors": ", ".join(
        (f"human_justification = {_GONE}", *(f"{it} = {_ITEMS.format(it)}" for it in _STATE_PARTS))
    ),
    "decision_scenarios": "trade_offs = '{}', perspectives = '{}', unresolved_questions = '[]'",
    "approvals": f"justification = {_GONE}, unresolved = '[]', frozen = '{{}}'",
    "tripwires": f"premise = {_GONE}, ask = {_GONE}, context_snippets = '[]'",
    "reaffirmations": f"note = {_GONE}",
    "model_runs": "rejections = '[]'",
    "later_questions": "drafts = '[]'",
}
# Rows that the decision's entries wrote, in tables that do not name it.
_ELSEWHERE = {
    "scenarios": """NOT template AND id IN (
                        SELECT scenario_id FROM decision_scenarios WHERE decision_id = $1)""",
    "socratic_question_tags": """question_id IN (
                        SELECT id FROM socratic_questions WHERE decision_id = $1)""",
}

_ERASE = """
WITH erased AS (
    UPDATE audit_trail SET content = NULL, salt = NULL
    WHERE (stream_id = $1 AND action <> ALL($3)) OR (
        stream_id = $2 AND action = 'backfill.ran'
        AND content #>> '{written,model_runs,0,decision_id}' = $1::text)
    RETURNING id
)
INSERT INTO purges (decision_id, entry_ids) SELECT $1, array_agg(id) FROM erased RETURNING *
"""
# What the entries that stay have written is on the record already.
_STILL_LOGGED = ("scenario_reveals", "legal_holds", "purges")


@dataclass(frozen=True, slots=True)
class Due:
    id: UUID
    title: str
    last_changed_at: datetime
    is_held: bool


@dataclass(frozen=True, slots=True)
class Hold:
    decision_id: UUID
    is_held: bool
    reason: str


async def holds(tx: Transaction, decision_ids: Sequence[UUID]) -> list[Hold]:
    sql = """SELECT DISTINCT ON (decision_id) * FROM legal_holds WHERE decision_id = ANY($1)
             ORDER BY decision_id, arrival DESC"""
    return await tx.all(Hold, sql, decision_ids)


async def set_hold(tx: Transaction, it: Hold) -> None:
    sql = "INSERT INTO legal_holds (decision_id, is_held, reason) VALUES ($1, $2, $3) RETURNING *"
    await tx.write("legal_holds", sql, it.decision_id, it.is_held, it.reason)


async def due(tx: Transaction, years: int, only: UUID | None = None) -> list[Due]:
    """Closed, signed, and untouched for that long. The owner may pass row-level security."""
    return await tx.all(Due, _DUE, tx.tenant_id, years, _PASSIVE, only)


async def purge(tx: Transaction, decision_id: UUID) -> None:
    """Every row that is left goes into the purge's own entry, so the tables still match the log."""
    await tx.connection.execute("SET LOCAL sie.purging = on")
    scopes = {table: f"{column} = $1" for table, column in OF_DECISION.items()}
    scopes |= dict.fromkeys(_SCRUBBED, "decision_id = $1") | _ELSEWHERE
    for table, scope in scopes.items():
        if table in _SCRUBBED:
            sql = f"UPDATE {table} SET {_SCRUBBED[table]} WHERE {scope}"
            await tx.connection.execute(sql, decision_id)
        if table not in _STILL_LOGGED:
            columns = await _logged_columns(tx, table)
            await tx.write(table, f"SELECT {columns} FROM {table} WHERE {scope}", decision_id)
    await tx.write("purges", _ERASE, decision_id, tx.tenant_id, _PASSIVE)


async def _logged_columns(tx: Transaction, table: str) -> str:
    sql = """SELECT string_agg(quote_ident(attname), ', ') FROM pg_attribute
             WHERE attrelid = $1::text::regclass AND attnum > 0 AND NOT attisdropped
               AND atttypid <> 'vector'::regtype"""
    return str(await tx.connection.fetchval(sql, table))
