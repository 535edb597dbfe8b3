"""A tenant's tags, on decisions and on questions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from sie.errors import BadInputError
from sie.storage.database import Transaction
from sie.text import inputs


@dataclass(frozen=True, slots=True)
class Tag:
    id: UUID
    name: str
    category: str | None
    color: str | None


@dataclass(frozen=True, slots=True)
class QuestionTag:
    question_id: UUID
    tag: Tag


async def save(tx: Transaction, name: str, category: str | None, color: str | None) -> Tag:
    """Saving a name again finds the same tag, and may recolour it."""
    if color is not None and not re.fullmatch(r"#[0-9A-Fa-f]{6}", color):
        raise BadInputError("color must be a hex colour, such as #3B82F6.")
    return await tx.write_one(
        Tag,
        "tags",
        """INSERT INTO tags (name, category, color) VALUES ($1, $2, $3)
           ON CONFLICT (tenant_id, name, category) DO UPDATE SET color = coalesce($3, tags.color)
           RETURNING *""",
        inputs.required_text("name", name, 100),
        inputs.optional_text("category", category, 50) or None,
        color,
    )


async def every(tx: Transaction) -> list[Tag]:
    return await tx.all(Tag, "SELECT * FROM tags ORDER BY lower(name), category")


async def get(tx: Transaction, tag_id: UUID) -> Tag | None:
    return await tx.first(Tag, "SELECT * FROM tags WHERE id = $1", tag_id)


async def on_questions(tx: Transaction, question_ids: Sequence[UUID]) -> list[QuestionTag]:
    sql = """SELECT question_id, to_jsonb(t) AS tag
             FROM socratic_question_tags JOIN tags t ON t.id = tag_id
             WHERE question_id = ANY($1) ORDER BY lower(t.name)"""
    return await tx.all(QuestionTag, sql, question_ids)


async def set_on_decision(
    tx: Transaction, decision_id: UUID, tag_id: UUID, by: UUID, on: bool
) -> None:
    if on:
        sql = """INSERT INTO decision_tags (decision_id, tag_id, tagged_by) VALUES ($1, $2, $3)
                 ON CONFLICT DO NOTHING RETURNING *"""
        await tx.write("decision_tags", sql, decision_id, tag_id, by)
    else:
        sql = "DELETE FROM decision_tags WHERE decision_id = $1 AND tag_id = $2 RETURNING *"
        await tx.remove("decision_tags", sql, decision_id, tag_id)


async def set_on_question(tx: Transaction, question_id: UUID, tag_id: UUID, on: bool) -> None:
    if on:
        sql = """INSERT INTO socratic_question_tags (question_id, tag_id) VALUES ($1, $2)
                 ON CONFLICT DO NOTHING RETURNING *"""
        await tx.write("socratic_question_tags", sql, question_id, tag_id)
    else:
        sql = (
            "DELETE FROM socratic_question_tags WHERE question_id = $1 AND tag_id = $2 RETURNING *"
        )
        await tx.remove("socratic_question_tags", sql, question_id, tag_id)
