import strawberry

from sie.api.context import Info
from sie.api.gaps import GapAnalysis
from sie.api.shared import resolver_as
from sie.gaps import model
from sie.services.concept_map import ConceptMapService


@strawberry.type
class Query:
    @resolver_as(GapAnalysis)
    async def concept_map(self, info: Info) -> model.GapAnalysis:
        """Topics and gaps in an even sample of the current documents that the caller may see."""
        return await info.context.use(ConceptMapService).concept_map()
