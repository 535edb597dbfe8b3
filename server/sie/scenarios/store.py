from collections.abc import Sequence
from decimal import Decimal
from uuid import UUID

import asyncpg

from sie.errors import ConflictError
from sie.scenarios.model import Content, FinancialImpact, Neutrality, Run, Scenario, Template
from sie.storage.database import Transaction

_OF_DECISIONS = """
SELECT s.id, s.decision_id, s.course, s.is_selected, s.risk_score, s.financial_impact,
    s.trade_offs || jsonb_build_object(
        'title', s.title, 'description', s.description,
        'perspectives', s.perspectives, 'unresolved', s.unresolved_questions) AS content,
    (SELECT to_jsonb(u) FROM users u WHERE u.id = s.written_by) AS written_by,
    (SELECT to_jsonb(u) FROM users u WHERE u.id = s.risk_score_by) AS risk_score_by,
    (SELECT to_jsonb(u) FROM users u WHERE u.id = s.financial_impact_by) AS financial_impact_by
FROM decision_scenarios s
WHERE s.decision_id = ANY($1)
"""

_WORDING = "title, description, trade_offs, perspectives, unresolved_questions, written_by"


def _wording(it: Content, written_by: UUID | None) -> tuple[object, ...]:
    trade_offs = {"optimizes_for": it.optimizes_for, "sacrifices": it.sacrifices}
    return it.title, it.description, trade_offs, it.perspectives, it.unresolved, written_by


async def of_decisions(tx: Transaction, decision_ids: Sequence[UUID]) -> list[Scenario]:
    return await tx.all(Scenario, _OF_DECISIONS, decision_ids)


async def decision_of(tx: Transaction, scenario_id: UUID) -> UUID | None:
    sql = "SELECT decision_id FROM decision_scenarios WHERE id = $1"
    decision_id: UUID | None = await tx.connection.fetchval(sql, scenario_id)
    return decision_id


async def add(
    tx: Transaction,
    decision_id: UUID,
    content: Content,
    *,
    course: str | None = None,
    written_by: UUID | None = None,
    template_id: UUID | None = None,
) -> UUID:
    if template_id is None:
        sql = (
            "INSERT INTO scenarios (title, description, created_by) VALUES ($1, $2, $3) RETURNING *"
        )
        (named,) = await tx.write("scenarios", sql, content.title, content.description, written_by)
        template_id = named["id"]
    try:
        (row,) = await tx.write(
            "decision_scenarios",
            f"""INSERT INTO decision_scenarios (decision_id, scenario_id, course, {_WORDING})
                VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING *""",
            *(decision_id, template_id, course, *_wording(content, written_by)),
        )
    except asyncpg.UniqueViolationError:
        raise ConflictError("The decision already has a scenario from this template.") from None
    scenario_id: UUID = row["id"]
    return scenario_id


async def _update(tx: Transaction, scenario_id: UUID, columns: str, *values: object) -> None:
    places = ", ".join(f"${number}" for number in range(2, len(values) + 2))
    sql = f"UPDATE decision_scenarios SET ({columns}) = ROW({places}) WHERE id = $1 RETURNING *"
    await tx.write("decision_scenarios", sql, scenario_id, *values)


async def reword(tx: Transaction, scenario_id: UUID, content: Content, by: UUID | None) -> None:
    await _update(tx, scenario_id, _WORDING, *_wording(content, by))


async def set_risk(tx: Transaction, scenario_id: UUID, score: float, by: UUID) -> None:
    await _update(tx, scenario_id, "risk_score, risk_score_by", Decimal(str(score)), by)


async def set_impact(tx: Transaction, scenario_id: UUID, impact: FinancialImpact, by: UUID) -> None:
    await _update(tx, scenario_id, "financial_impact, financial_impact_by", impact, by)


async def select(tx: Transaction, scenario_id: UUID) -> None:
    await _update(tx, scenario_id, "is_selected", True)


async def add_run(
    tx: Transaction, decision_id: UUID, judgment_ids: Sequence[UUID], neutrality: Neutrality
) -> None:
    await tx.write(
        "scenario_runs",
        """INSERT INTO scenario_runs (decision_id, judgment_ids, neutrality) VALUES ($1, $2, $3)
           RETURNING *""",
        *(decision_id, judgment_ids, neutrality),
    )


async def latest_runs(tx: Transaction, decision_ids: Sequence[UUID]) -> list[Run]:
    sql = """SELECT DISTINCT ON (decision_id) * FROM scenario_runs WHERE decision_id = ANY($1)
             ORDER BY decision_id, created_at DESC"""
    return await tx.all(Run, sql, decision_ids)


async def revealed_to(tx: Transaction, user_id: UUID, decision_ids: Sequence[UUID]) -> set[UUID]:
    sql = "SELECT decision_id FROM scenario_reveals WHERE user_id = $1 AND decision_id = ANY($2)"
    return {row["decision_id"] for row in await tx.connection.fetch(sql, user_id, decision_ids)}


async def note_reveal(
    tx: Transaction, decision_id: UUID, user_id: UUID, skipped_gate: bool
) -> bool:
    """Whether it is the first."""
    return bool(
        await tx.write(
            "scenario_reveals",
            """INSERT INTO scenario_reveals (decision_id, user_id, skipped_gate) VALUES ($1, $2, $3)
               ON CONFLICT DO NOTHING RETURNING *""",
            *(decision_id, user_id, skipped_gate),
        )
    )


async def templates(tx: Transaction) -> list[Template]:
    return await tx.all(Template, "SELECT id, content FROM scenarios WHERE template ORDER BY title")


async def get_template(tx: Transaction, template_id: UUID) -> Template | None:
    sql = "SELECT id, content FROM scenarios WHERE template AND id = $1"
    return await tx.first(Template, sql, template_id)


async def save_template(tx: Transaction, it: Template, by: UUID) -> Template:
    return await tx.write_one(
        Template,
        "scenarios",
        """INSERT INTO scenarios (id, title, description, content, template, created_by)
           VALUES ($1, $2, $3, $4, true, $5)
           ON CONFLICT (id)
           DO UPDATE SET (title, description, content, updated_at) = ($2, $3, $4, now())
           RETURNING *""",
        *(it.id, it.content.title, it.content.description, it.content, by),
    )
