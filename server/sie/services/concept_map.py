"""The topics of all the documents that a user may see, and the gaps between them."""

import re

from sie.access import policy
from sie.evidence import store as search_index
from sie.gaps.analysis import analyze
from sie.gaps.model import GapAnalysis, GapOptions
from sie.services.engine import Service

MAX_PASSAGES = 200
_TABLE_ROW = re.compile(r"^\s*\|.*", re.MULTILINE)


class ConceptMapService(Service):
    async def concept_map(self) -> GapAnalysis:
        scope = policy.domain_scope(self.user)
        async with self.reading() as tx:
            passages = await search_index.even_sample(tx, scope, MAX_PASSAGES)
        # Codes repeated down a table would outweigh everything that people wrote.
        texts = [_TABLE_ROW.sub("", passage) for passage in passages]
        embed = self.engine.embedder.side_by_side
        return await self.engine.compute(analyze, texts, GapOptions(), embed)
