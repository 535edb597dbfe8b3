from collections.abc import Collection, Sequence
from uuid import UUID

from sie.questions.defaults import OwnDefaults
from sie.questions.model import Category, Diagnostic, Draft, Listed, Question, QuestionSet
from sie.storage.codec import load
from sie.storage.database import Transaction

_ADD = """
INSERT INTO socratic_questions (
    decision_id, position, question_text, premise, ask, category, context_snippets, document_ids,
    generated_by, kind, pattern, unknown, prerequisites, required, addressed_to
)
SELECT $1, $2 + number, text, premise, ask, category, context_snippets, document_ids,
    generated_by, kind, pattern, unknown, prerequisites, required, addressed_to
FROM ROWS FROM (jsonb_to_recordset($3) AS (
    text text, premise text, ask text, category text, context_snippets jsonb, document_ids uuid[],
    generated_by text, kind text, pattern text, unknown text, prerequisites text[],
    required boolean, addressed_to uuid
)) WITH ORDINALITY AS draft (
    text, premise, ask, category, context_snippets, document_ids,
    generated_by, kind, pattern, unknown, prerequisites, required, addressed_to, number
)
RETURNING *
"""

_DOMAINS = """ARRAY(
    SELECT domain FROM documents WHERE id = ANY(q.document_ids) AND domain IS NOT NULL) AS domains
"""

_COLUMNS = f"""
id, decision_id, unknown, prerequisites, category, premise, ask, document_ids, generated_by, kind,
pattern, required, addressed_to, created_at, {_DOMAINS}
"""

_CURRENT = """
SELECT {columns} FROM socratic_questions q
WHERE decision_id = ANY($1) AND retired_at IS NULL {condition}
ORDER BY q.decision_id, position, created_at DESC
"""

# Given EXISTS or IN, the planner may read every answer in place of one for each follow-up.
_REQUIRED_OR_TAKEN_UP = """
AND (required OR (
    SELECT true FROM human_judgments
    WHERE decision_id = q.decision_id AND question_id = q.id LIMIT 1))
"""

# Hundreds of rows cost the driver more than one row of arrays.
_BY_COLUMN = """
SELECT array_agg(id::text), array_agg(decision_id::text), array_agg(category),
    array_agg(question_text), array_agg(required) {domains}
FROM ({rows}) sorted HAVING count(*) > 0
"""

_LOCKING = f"""
SELECT {_COLUMNS}, context_snippets, try_lock_stream(decision_id) AS is_locked
FROM socratic_questions q WHERE id = ANY($1) AND retired_at IS NULL
"""


async def add_set(tx: Transaction, decision_id: UUID, context_hash: str, it: QuestionSet) -> None:
    await tx.write(
        "question_sets",
        """INSERT INTO question_sets (decision_id, context_hash, diagnostics) VALUES ($1, $2, $3)
           RETURNING id, tenant_id, decision_id, context_hash, created_at""",
        *(decision_id, context_hash, it.diagnostics),
    )
    await add(tx, decision_id, it.drafts, after_position=0)


async def add(
    tx: Transaction, decision_id: UUID, drafts: Sequence[Draft], after_position: int
) -> None:
    rows = [
        {name: getattr(draft, name) for name in (*Draft.__dataclass_fields__, "text")}
        for draft in drafts
    ]
    await tx.write("socratic_questions", _ADD, decision_id, after_position, rows)


async def retire(tx: Transaction, decision_id: UUID) -> None:
    await tx.write(
        "socratic_questions",
        """UPDATE socratic_questions SET retired_at = now()
           WHERE decision_id = $1 AND retired_at IS NULL RETURNING *""",
        decision_id,
    )


async def of_decisions(
    tx: Transaction, decision_ids: Sequence[UUID], *, with_snippets: bool = True
) -> list[Question]:
    """The snippets are most of a question's size. Left out, they read as none."""
    columns = f"{_COLUMNS}, context_snippets" if with_snippets else _COLUMNS
    return await tx.all(Question, _CURRENT.format(columns=columns, condition=""), decision_ids)


async def listed(
    tx: Transaction, decision_ids: Sequence[UUID], *, with_domains: bool
) -> list[Listed]:
    """The required ones, and follow-ups that have ever had an answer."""
    columns = "id, decision_id, category, question_text, required" + f", {_DOMAINS}" * with_domains
    rows = _CURRENT.format(columns=columns, condition=_REQUIRED_OR_TAKEN_UP)
    sql = _BY_COLUMN.format(rows=rows, domains=", jsonb_agg(domains)" * with_domains)
    if (row := await tx.connection.fetchrow(sql, decision_ids)) is None:
        return []
    ids, owners, categories, texts, required, *if_asked = row
    domains = (map(tuple, it) for it in if_asked)
    return [*map(Listed, ids, owners, load(list[Category], categories), texts, required, *domains)]


async def get_and_try_lock(
    tx: Transaction, question_ids: Collection[UUID]
) -> dict[UUID, tuple[Question, bool]]:
    """Each as it stood before, and whether its decision's lock was free to take."""
    rows = await tx.connection.fetch(_LOCKING, question_ids)
    return {row["id"]: (load(Question, dict(row)), row["is_locked"]) for row in rows}


async def decision_of(tx: Transaction, question_id: UUID) -> UUID | None:
    sql = "SELECT decision_id FROM socratic_questions WHERE id = $1"
    decision_id: UUID | None = await tx.connection.fetchval(sql, question_id)
    return decision_id


async def open_decisions_citing(tx: Transaction, document_id: UUID) -> list[UUID]:
    sql = """SELECT DISTINCT d.id FROM decisions d JOIN socratic_questions q ON q.decision_id = d.id
             WHERE d.status IN ('inquiry', 'evaluation') AND $1 = ANY(q.document_ids)"""
    return [row["id"] for row in await tx.connection.fetch(sql, document_id)]


async def diagnostics(tx: Transaction, decision_id: UUID) -> list[Diagnostic]:
    sql = """SELECT diagnostics FROM question_sets WHERE decision_id = $1
             ORDER BY created_at DESC LIMIT 1"""
    return load(list[Diagnostic], await tx.connection.fetchval(sql, decision_id))


async def own_defaults(tx: Transaction, decision_type: str) -> OwnDefaults:
    sql = "SELECT category, ask FROM default_questions WHERE decision_type = $1 ORDER BY category"
    rows = await tx.connection.fetch(sql, decision_type)
    return {Category(category): ask for category, ask in rows}


async def set_own_defaults(tx: Transaction, decision_type: str, asks: OwnDefaults) -> None:
    await tx.remove(
        "default_questions",
        """DELETE FROM default_questions WHERE decision_type = $1 AND category <> ALL($2)
           RETURNING *""",
        *(decision_type, list(asks)),
    )
    await tx.write(
        "default_questions",
        """INSERT INTO default_questions (decision_type, category, ask)
           SELECT $1, * FROM unnest($2::text[], $3::text[])
           ON CONFLICT (tenant_id, decision_type, category) DO UPDATE SET ask = excluded.ask
           RETURNING *""",
        *(decision_type, list(asks), list(asks.values())),
    )
