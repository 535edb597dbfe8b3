"""Which of our documents a Cognee server holds, and which of our passages its hits are."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from sie.llm.cognee import Chunk
from sie.storage.database import Transaction

_IS_CURRENT = "d.id = c.document_id AND d.version = c.version AND d.withdrawn_at IS NULL"

_STALE = f"""
SELECT * FROM cognee_copies c
WHERE server = $1 AND NOT EXISTS (SELECT FROM documents d WHERE {_IS_CURRENT})
"""

_MISSING = f"""
SELECT id AS document_id, version FROM documents d
WHERE withdrawn_at IS NULL
  AND NOT EXISTS (SELECT FROM cognee_copies c WHERE server = $1 AND is_searchable AND {_IS_CURRENT})
ORDER BY created_at
"""

# A hit counts only if it is, word for word, part of a current document of this tenant.
_PASSAGES = f"""
SELECT p.id
FROM unnest($2::uuid[], $3::text[]) WITH ORDINALITY AS hit (data_id, text, rank)
JOIN cognee_copies c ON c.server = $1 AND c.data_id = hit.data_id
JOIN documents d ON {_IS_CURRENT}
JOIN document_versions v ON (v.document_id, v.version) = (d.id, d.version),
LATERAL (SELECT nullif(strpos(v.text, hit.text), 0) - 1 AS start OFFSET 0) found,
LATERAL (
    SELECT id FROM passages
    WHERE document_id = d.id AND start < found.start + length(hit.text)
      AND start + length(text) > found.start
    ORDER BY least(start + length(text), found.start + length(hit.text))
        - greatest(start, found.start) DESC
    LIMIT 1
) p
ORDER BY hit.rank
"""


@dataclass(frozen=True, slots=True)
class Version:
    document_id: UUID
    version: int


@dataclass(frozen=True, slots=True)
class Copy(Version):
    dataset_id: UUID
    data_id: UUID


async def stale(tx: Transaction, server: str) -> list[Copy]:
    return await tx.all(Copy, _STALE, server)


async def missing(tx: Transaction, server: str) -> list[Version]:
    return await tx.all(Version, _MISSING, server)


async def note(tx: Transaction, server: str, it: Copy, *, is_searchable: bool) -> None:
    await tx.connection.execute(
        """INSERT INTO cognee_copies (
               server, document_id, version, dataset_id, data_id, is_searchable
           ) VALUES ($1, $2, $3, $4, $5, $6)
           ON CONFLICT (server, document_id, version)
           DO UPDATE SET (dataset_id, data_id, is_searchable) = ($4, $5, $6)""",
        *(server, it.document_id, it.version, it.dataset_id, it.data_id, is_searchable),
    )


async def forget(tx: Transaction, server: str, it: Copy) -> None:
    sql = "DELETE FROM cognee_copies WHERE (server, document_id, version) = ($1, $2, $3)"
    await tx.connection.execute(sql, server, it.document_id, it.version)


async def passages_of(tx: Transaction, server: str, hits: Sequence[Chunk]) -> list[int]:
    hits = [hit for hit in hits if hit.text and "\0" not in hit.text]
    arguments = [it.document_id for it in hits], [it.text for it in hits]
    rows = await tx.connection.fetch(_PASSAGES, server, *arguments)
    return list(dict.fromkeys(row["id"] for row in rows))
