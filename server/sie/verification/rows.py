"""The live tables against the log: each row must be as the log last wrote it, and no more."""

from dataclasses import dataclass
from uuid import UUID

from sie.proof.notes import ProofError
from sie.storage.database import Transaction

# Those whose rows belong to one decision's stream, with the column that names it.
OF_DECISION = {"decisions": "id"} | dict.fromkeys(
    (
        *("decision_collaborators", "decision_collaborator_preferences", "decision_tags"),
        *("question_sets", "socratic_questions", "human_judgments", "judgment_events", "stances"),
        *("comments", "problem_state_vectors", "decision_scenarios", "scenario_runs"),
        *("scenario_reveals", "approvals", "legal_holds", "purges"),
        *("outcomes", "tripwires", "reaffirmations"),
    ),
    "decision_id",
)
AUDITED = (
    *OF_DECISION,
    *("tenants", "users", "api_tokens", "sign_ins", "documents", "document_versions", "tags"),
    *("socratic_question_tags", "scenarios", "default_questions", "webhooks", "model_runs"),
    *("later_questions", "audit_epochs"),
)

_SHAPES = """
SELECT name,
    ARRAY(SELECT attname::text FROM pg_index JOIN pg_attribute ON attrelid = indrelid
          WHERE indrelid = name::regclass AND indisprimary AND attnum = ANY(indkey)) AS key,
    ARRAY(SELECT attname::text FROM pg_attribute
          WHERE attrelid = name::regclass AND atttypid = 'bytea'::regtype) AS binary,
    NOT has_any_column_privilege('sie_app', name, 'UPDATE')
        AND NOT has_table_privilege('sie_app', name, 'DELETE') AS is_append_only
FROM unnest($1::text[]) name
"""

# An entry with no position yet comes after all that have one.
_LOGGED = """
SELECT change.name, item.value AS logged, side.is_there, e.id AS entry_id,
    coalesce(p.position, (1::bigint << 60) + q.arrival) AS place, item.number
FROM audit_trail e
LEFT JOIN audit_positions p ON p.entry_id = e.id
LEFT JOIN (SELECT * FROM sealer_queue WHERE tenant = current_tenant()) q ON q.entry_id = e.id,
LATERAL (VALUES (true, e.content -> 'written'), (false, e.content -> 'removed'))
    side (is_there, tables),
jsonb_each(side.tables) change (name, rows),
jsonb_array_elements(change.rows) WITH ORDINALITY item (value, number)
"""

# The logged values are laid over the live row, so columns added since then compare as equal.
_FIRST_FAULT = """
WITH latest AS (
    SELECT DISTINCT ON (key) *, lead(key) OVER newest_first = key AS is_rewritten
    FROM (SELECT {logged_key} COLLATE "C" AS key, * FROM {source} WHERE name = '{table}') each
    WINDOW newest_first AS (ORDER BY key, place DESC, is_there DESC, number DESC)
    ORDER BY key, place DESC, is_there DESC, number DESC
), live AS (SELECT {live_key} COLLATE "C" AS key, t AS whole FROM {table} t WHERE {scope})
SELECT key, entry_id, CASE
    WHEN logged IS NULL THEN 'is not in the log'
    WHEN live.key IS NULL THEN 'has been deleted'
    ELSE 'differs from the log' END AS fault
FROM (SELECT * FROM latest WHERE is_there) latest FULL JOIN live USING (key)
WHERE logged IS NULL OR live.key IS NULL OR ({is_append_only} AND is_rewritten)
   OR jsonb_populate_record(whole, logged{bytes_respelled}) IS DISTINCT FROM whole
ORDER BY place, key
LIMIT 1
"""

_ALTERED_TEXT = """SELECT document_id, version FROM document_versions
                   WHERE sha256(convert_to(text, 'UTF8')) <> text_hash LIMIT 1"""


@dataclass(frozen=True, slots=True)
class _Shape:
    name: str
    key: tuple[str, ...]
    binary: tuple[str, ...]
    is_append_only: bool


async def check_tenant(tx: Transaction) -> None:
    await tx.connection.execute(
        f"""SET LOCAL work_mem = '64MB';
            CREATE TEMPORARY TABLE logged ON COMMIT DROP AS {_LOGGED};
            CREATE INDEX ON logged (name); ANALYZE logged (name)"""
    )
    for shape in await tx.all(_Shape, _SHAPES, AUDITED):
        await _check(tx, shape, "logged", "true")
    if altered := await tx.connection.fetchrow(_ALTERED_TEXT):
        raise ProofError(
            "The text of document {}, version {}, differs from the log.".format(*altered)
        )


async def check_decision(tx: Transaction, decision_id: UUID) -> None:
    source = f"({_LOGGED} WHERE e.stream_id = $1) logged_rows"
    for shape in await tx.all(_Shape, _SHAPES, list(OF_DECISION)):
        await _check(tx, shape, source, f"{OF_DECISION[shape.name]} = $1", decision_id)


async def _check(tx: Transaction, it: _Shape, source: str, scope: str, *arguments: UUID) -> None:
    sql = _FIRST_FAULT.format(
        table=it.name,
        source=source,
        scope=scope,
        logged_key=_joined(*(f"logged ->> '{column}'" for column in it.key)),
        live_key=_joined(*(f't."{column}"' for column in it.key)),
        is_append_only=it.is_append_only,
        bytes_respelled="".join(
            f" || jsonb_build_object('{column}', '\\x' || (logged ->> '{column}'))"
            for column in it.binary
        ),
    )
    if row := await tx.connection.fetchrow(sql, *arguments):
        written = f" Entry {row['entry_id']} wrote it." if row["entry_id"] else ""
        raise ProofError(f"The row {row['key']} of {it.name} {row['fault']}.{written}")


def _joined(*columns: str) -> str:
    return f"concat_ws(' ', {', '.join(columns)})"
