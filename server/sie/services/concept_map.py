"""The topics of all the documents that a user may see, and the gaps between them."""

from sie.access import policy
from sie.evidence import store as search_index
from sie.gaps.analysis import analyze
from sie.gaps.model import GapAnalysis, GapOptions
from sie.services.engine import Service

MAX_PASSAGES = 200


class ConceptMapService(Service):
    async def concept_map(self) -> GapAnalysis:
        scope = policy.domain_scope(self.user)
        async with self.reading() as tx:
            texts = await search_index.even_sample(tx, scope, MAX_PASSAGES)
        return await self.engine.compute(analyze, texts, GapOptions(), self.engine.embedder.many)
