"""The search index: passages with their vectors, and the concept graph."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from uuid import UUID

import asyncpg
from pgvector import HalfVector

from sie.access.model import DomainScope
from sie.evidence import lexical
from sie.evidence.model import IndexedPassage
from sie.llm.embeddings import Vectors
from sie.storage.database import Transaction
from sie.threads import in_turn

# Up to this many passages an exact search takes a few milliseconds, and always gives one answer.
EXACT_SEARCH_LIMIT = 10_000
_LONG_LIST = 10
# So that a row of links fits in an index entry.
_PASSAGES_PER_PART = 128

_ADD_PASSAGES = """
INSERT INTO passages (
    document_id, position, start, page, salience, embedding, terms, section, text, findings,
    finding_embeddings
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
RETURNING id
"""

_ADD_LINKS = """
INSERT INTO concept_links (document_id, term, part, passage_ids, weights)
SELECT $1, term, part, array_agg(passage_id), array_agg(weight)
FROM unnest($2::text[], $3::int[], $4::bigint[], $5::real[]) link (term, part, passage_id, weight)
GROUP BY term, part
"""

_COUNT_CONCEPTS = """
INSERT INTO concepts (term, passage_count)
SELECT term, $2 * sum(cardinality(passage_ids)) FROM concept_links WHERE document_id = $1
GROUP BY term
ON CONFLICT (tenant_id, term)
DO UPDATE SET passage_count = concepts.passage_count + excluded.passage_count
"""

_ELIGIBLE = """
SELECT id FROM documents
WHERE withdrawn_at IS NULL AND (date IS NULL OR date <= $1)
  AND ($2::text[] IS NULL OR domain IS NULL OR domain = ANY($2))
"""

# OFFSET 0 holds the plan to one index range for each term, even before the tables have statistics.
_BY_CONCEPTS = f"""
SELECT link.passage_id AS id
FROM unnest($4::text[], $5::float8[]) AS wanted (term, weight),
LATERAL (
    SELECT unnest(passage_ids) AS passage_id, unnest(weights) AS weight FROM concept_links
    WHERE term = wanted.term COLLATE "C" AND (document_id IN ({_ELIGIBLE})) IS TRUE OFFSET 0
) AS link
GROUP BY link.passage_id
ORDER BY sum(link.weight * wanted.weight) DESC, link.passage_id
LIMIT $3
"""

_NEAREST_EXACTLY = f"""
SELECT id FROM passages WHERE document_id = ANY(ARRAY({_ELIGIBLE}))
ORDER BY embedding <#> $4, id LIMIT $3
"""

_NEAREST_BY_INDEX = f"""
SELECT id FROM passages
WHERE vector_dims(embedding) = {{width}} AND (document_id IN ({_ELIGIBLE})) IS TRUE
ORDER BY embedding::halfvec({{width}}) <#> $4 LIMIT $3
"""

_CANDIDATES = """
SELECT p.id, p.position, p.salience, p.terms, halfvec_send(p.embedding) AS embedding, p.document_id,
    d.path, d.date, d.document_type, d.severity
FROM passages p JOIN documents d ON d.id = p.document_id
WHERE p.id = ANY($1)
"""

_CONTENTS = """
SELECT p.id AS passage_id, p.start, p.page, p.section, p.text, p.findings::text,
    p.finding_embeddings, d.id, d.version, d.path, d.title, d.document_type, d.date, d.severity
FROM passages p JOIN documents d ON d.id = p.document_id
"""

# With the documents laid end to end, pick k of n is passage k × total ÷ n. Working from the
# counts means that only the sampled passages are read, however many there are.
_EVEN_SAMPLE = """
WITH shelf AS (
    SELECT d.id, passage_count,
           sum(passage_count) OVER (ORDER BY d.path, d.id) - passage_count AS before,
           sum(passage_count) OVER () AS total, least(sum(passage_count) OVER (), $2) AS n
    FROM documents d JOIN document_indexes ON document_id = d.id
    WHERE withdrawn_at IS NULL AND passage_count > 0 AND document_type <> 'past_decision'
      AND ($1::text[] IS NULL OR domain IS NULL OR domain = ANY($1))
)
SELECT passage.text
FROM shelf,
     generate_series((before * n + total - 1) / total,
                     ((before + passage_count) * n - 1) / total) k,
     LATERAL (SELECT text FROM passages
              WHERE document_id = shelf.id AND position = k * total / n - before LIMIT 1) passage
ORDER BY k
"""


@dataclass(frozen=True, slots=True)
class Shelf:
    """The part of a tenant's index that one search may draw on."""

    tx: Transaction
    as_of: date
    domains: DomainScope
    passages: int

    async def frequencies(self, terms: Iterable[str]) -> lexical.Frequencies:
        sql = "SELECT term, passage_count FROM concepts WHERE term = ANY($1)"
        rows = await self.tx.connection.fetch(sql, list(terms))
        return lexical.Frequencies(self.passages, {row[0]: row[1] for row in rows})

    async def by_concepts(
        self, known: lexical.Frequencies, weights: lexical.Weights, limit: int
    ) -> set[int]:
        """Where the links are too many, the rarer terms make a long list, and all rank it."""
        rarer = known.affordable(weights)
        is_whole = len(rarer) == len(weights)
        wanted = limit if is_whole else limit * _LONG_LIST
        found = await self._ids(_BY_CONCEPTS, wanted, list(rarer), list(rarer.values()))
        if is_whole:
            return found
        sql = "SELECT id, terms FROM passages WHERE id = ANY($1) ORDER BY id"
        rows = await self.tx.connection.fetch(sql, found)
        best = await in_turn(
            heapq.nlargest, limit, rows, lambda it: lexical.Terms(it["terms"]).score(weights)
        )
        return {row["id"] for row in best}

    async def nearest(self, vector: Vectors, limit: int) -> set[int]:
        if self.passages <= EXACT_SEARCH_LIMIT:
            return await self._ids(_NEAREST_EXACTLY, limit, HalfVector(vector))
        # Without an iterative scan, other tenants' rows use up the index's candidates.
        await self.tx.connection.execute(
            "SET LOCAL hnsw.iterative_scan = relaxed_order; SET LOCAL hnsw.ef_search = 600"
        )
        sql = _NEAREST_BY_INDEX.format(width=len(vector))
        return await self._ids(sql, limit, HalfVector(vector))

    async def eligible(self, passage_ids: Sequence[int]) -> set[int]:
        sql = (
            f"SELECT id FROM passages WHERE id = ANY($4) AND document_id IN ({_ELIGIBLE}) LIMIT $3"
        )
        return await self._ids(sql, len(passage_ids), passage_ids) if passage_ids else set()

    async def candidates(self, passage_ids: Iterable[int]) -> list[asyncpg.Record]:
        return await self.tx.connection.fetch(_CANDIDATES, list(passage_ids))

    async def contents(self, passage_ids: Iterable[int]) -> dict[int, asyncpg.Record]:
        rows = await self.tx.connection.fetch(
            f"{_CONTENTS} WHERE p.id = ANY($1)", list(passage_ids)
        )
        return {row["passage_id"]: row for row in rows}

    async def _ids(self, sql: str, limit: int, *arguments: object) -> set[int]:
        rows = await self.tx.connection.fetch(sql, self.as_of, self.domains, limit, *arguments)
        return {row["id"] for row in rows}


async def shelf(tx: Transaction, as_of: date, domains: DomainScope) -> Shelf:
    sql = "SELECT coalesce(sum(passage_count), 0) FROM document_indexes"
    return Shelf(tx, as_of, domains, await tx.connection.fetchval(sql))


async def of_document(tx: Transaction, document_id: UUID) -> list[asyncpg.Record]:
    return await tx.connection.fetch(f"{_CONTENTS} WHERE d.id = $1 ORDER BY position", document_id)


async def even_sample(tx: Transaction, domains: DomainScope, size: int) -> list[str]:
    return [row["text"] for row in await tx.connection.fetch(_EVEN_SAMPLE, domains, size)]


async def stale_documents(tx: Transaction, indexer: str) -> list[UUID]:
    sql = "SELECT document_id FROM document_indexes WHERE indexer <> $1"
    return [row["document_id"] for row in await tx.connection.fetch(sql, indexer)]


async def clear(tx: Transaction, document_id: UUID) -> None:
    """The caller holds the tenant's lock, as for `replace`: concepts are shared rows."""
    await tx.connection.execute(_COUNT_CONCEPTS, document_id, -1)
    for table in ("concept_links", "passages", "document_indexes"):
        await tx.connection.execute(f"DELETE FROM {table} WHERE document_id = $1", document_id)


async def replace(
    tx: Transaction, document_id: UUID, passages: Sequence[IndexedPassage], indexer: str
) -> None:
    await clear(tx, document_id)
    added = await tx.connection.fetchmany(
        _ADD_PASSAGES,
        (
            (
                *(document_id, position, it.start, it.page, it.salience, HalfVector(it.embedding)),
                *(it.terms, it.section, it.text, it.findings, it.finding_embeddings),
            )
            for position, it in enumerate(passages)
        ),
    )
    counted = (lexical.Terms(it.terms) for it in passages)
    links = [
        (term, position // _PASSAGES_PER_PART, row["id"], terms.weight(term))
        for position, (row, terms) in enumerate(zip(added, counted, strict=True))
        for term in terms
    ]
    if links:
        await tx.connection.execute(_ADD_LINKS, document_id, *zip(*links, strict=True))
        await tx.connection.execute(_COUNT_CONCEPTS, document_id, 1)
    await tx.connection.execute(
        "INSERT INTO document_indexes (document_id, indexer, passage_count) VALUES ($1, $2, $3)",
        *(document_id, indexer, len(passages)),
    )
