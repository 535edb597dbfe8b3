"""The register of what approved decisions assumed, and the alerts raised on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from uuid import UUID

from sie.access import sql
from sie.access.model import DecisionScope
from sie.documents.model import Document
from sie.evidence.model import Snippet
from sie.identity.model import User
from sie.storage.database import Transaction

# An assumption with an alert still open gets no second one.
_WATCHED = """
SELECT j.id AS judgment_id, d.id AS decision_id, d.title, q.ask, j.response_text AS answer,
    extract(year FROM coalesce(d.as_of, d.created_at::date))::integer AS year,
    known_version,
    EXISTS (SELECT FROM tripwires WHERE decision_id = d.id AND judgment_id = j.id) AS is_reaffirmed
FROM decisions d, LATERAL (
    SELECT * FROM current_judgments WHERE decision_id = d.id AND deleted_at IS NULL
      AND NOT needs_more_data) j
JOIN socratic_questions q ON q.id = j.question_id, LATERAL (
    SELECT coalesce($2::date < coalesce(d.as_of, d.created_at::date - 30), false) AS is_old
) age, LATERAL (
    SELECT coalesce(max(version), 0) AS known_version FROM document_versions
    WHERE document_id = $3 AND version < $4 AND (is_old AND version = 1 OR loaded_at < greatest(
        d.approved_at,
        (SELECT max(raised_at) FROM tripwires WHERE decision_id = d.id AND judgment_id = j.id)))) v
WHERE d.status = 'approved' AND q.category = 'assumptions' AND d.approved_at < $1
  AND (NOT is_old OR known_version > 0)
  AND NOT EXISTS (SELECT FROM purges WHERE decision_id = d.id)
  AND NOT EXISTS (
      SELECT FROM tripwires t WHERE t.decision_id = d.id AND judgment_id = j.id
        AND NOT EXISTS (SELECT FROM reaffirmations WHERE tripwire_id = t.id))
"""

_OF_DECISIONS = """
SELECT t.*, (SELECT to_jsonb(u) FROM users u WHERE u.id = t.owner_id) AS owner,
    (SELECT to_jsonb(r) || jsonb_build_object('user', u)
     FROM reaffirmations r JOIN users u ON u.id = r.user_id
     WHERE r.tripwire_id = t.id) AS reaffirmation
FROM tripwires t WHERE decision_id = ANY($1) ORDER BY raised_at
"""

_WITH_OPEN_ALERTS = f"""
SELECT d.id FROM tripwires t JOIN decisions d ON d.id = t.decision_id
WHERE {sql.DECISION_IN_SCOPE} AND d.status = 'approved'
  AND NOT EXISTS (SELECT FROM reaffirmations WHERE tripwire_id = t.id)
GROUP BY d.id ORDER BY max(raised_at) DESC LIMIT $3
"""


class Cause(StrEnum):
    DOCUMENT = "document"
    DATUM_DUE = "datum_due"


@dataclass(frozen=True, slots=True)
class Watched:
    judgment_id: UUID
    decision_id: UUID
    title: str
    ask: str
    answer: str
    year: int
    known_version: int
    """Of the document at approval or the last alert. Else 0, or 1 if its date makes it no news."""
    is_reaffirmed: bool


@dataclass(frozen=True, slots=True)
class Alarm:
    cause: Cause
    premise: str
    ask: str
    context_snippets: tuple[Snippet, ...]

    @property
    def document_ids(self) -> list[UUID]:
        return [snippet.source.id for snippet in self.context_snippets]

    def repeats(self, earlier: "Alarm") -> bool:
        """The same words from another document, or the same figure in other words."""
        words = self.premise.partition(": “")[2]
        is_same_figure = self.ask == earlier.ask and any(map(str.isdigit, self.ask))
        return is_same_figure or earlier.premise.endswith(words)


@dataclass(frozen=True, slots=True)
class Reaffirmation:
    user: User
    note: str
    created_at: datetime


@dataclass(frozen=True, slots=True)
class Tripwire(Alarm):
    id: UUID
    decision_id: UUID
    judgment_id: UUID
    owner: User
    raised_at: datetime
    reaffirmation: Reaffirmation | None


async def watched(tx: Transaction, it: Document) -> list[Watched]:
    """Those to which a document is news: approved before it came, and opened by about its date.

    An edit to an older one is news too, since people seldom change its date.
    """
    return await tx.all(Watched, _WATCHED, it.updated_at, it.date, it.id, it.version)


async def add(
    tx: Transaction, decision_id: UUID, judgment_id: UUID, owner_id: UUID, it: Alarm
) -> None:
    await tx.write(
        "tripwires",
        """INSERT INTO tripwires (
               decision_id, judgment_id, owner_id, cause, premise, ask, context_snippets,
               document_ids
           ) VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING *""",
        *(decision_id, judgment_id, owner_id, it.cause, it.premise, it.ask),
        *(it.context_snippets, it.document_ids),
    )


async def of_decisions(tx: Transaction, decision_ids: Sequence[UUID]) -> list[Tripwire]:
    return await tx.all(Tripwire, _OF_DECISIONS, decision_ids)


async def decision_of(tx: Transaction, tripwire_id: UUID) -> UUID | None:
    query = "SELECT decision_id FROM tripwires WHERE id = $1"
    decision_id: UUID | None = await tx.connection.fetchval(query, tripwire_id)
    return decision_id


async def decisions_alerted(tx: Transaction, scope: DecisionScope, limit: int) -> list[UUID]:
    rows = await tx.connection.fetch(_WITH_OPEN_ALERTS, *sql.arguments(scope), limit)
    return [row["id"] for row in rows]


async def any_approved(tx: Transaction) -> bool:
    return bool(await tx.connection.fetchval("SELECT EXISTS (SELECT FROM approvals)"))


async def reaffirm(tx: Transaction, it: Tripwire, user_id: UUID, note: str) -> None:
    query = """INSERT INTO reaffirmations (tripwire_id, decision_id, user_id, note)
               VALUES ($1, $2, $3, $4) RETURNING *"""
    await tx.write("reaffirmations", query, it.id, it.decision_id, user_id, note)
