"""The topics of all the documents that a user may see, and the gaps between them."""

from sie.access import policy
from sie.gaps.analysis import analyze
from sie.gaps.model import GapAnalysis, GapOptions
from sie.services.engine import Service

MAX_PASSAGES = 200

# With the documents laid end to end, pick k of n is passage k × total ÷ n. Working from the
# counts means that only the sampled passages are read, however many there are.
_EVEN_SAMPLE = """
WITH shelf AS (
    SELECT d.id, passage_count,
           sum(passage_count) OVER (ORDER BY d.path, d.id) - passage_count AS before,
           sum(passage_count) OVER () AS total, least(sum(passage_count) OVER (), $2) AS n
    FROM documents d JOIN document_indexes ON document_id = d.id
    WHERE withdrawn_at IS NULL AND passage_count > 0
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


class ConceptMapService(Service):
    async def concept_map(self) -> GapAnalysis:
        scope = policy.domain_scope(self.user)
        async with self.reading() as tx:
            rows = await tx.connection.fetch(_EVEN_SAMPLE, scope, MAX_PASSAGES)
        texts = [row["text"] for row in rows]
        return await self.engine.compute(analyze, texts, GapOptions(), self.engine.embedder.many)
