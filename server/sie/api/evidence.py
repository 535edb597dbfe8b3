from typing import Self

import strawberry
from strawberry import field
from strawberry.scalars import JSON

from sie.api.context import Info
from sie.api.shared import DecisionId, First, resolver, uuid
from sie.evidence.model import Snippet
from sie.services.drafting import DraftingService


@strawberry.type(description="A passage of a document, as it stood when it was cited.")
class ContextSnippet:
    snippet: strawberry.Private[Snippet]
    source: str = field(description="The document's title.")
    text: str = field(description="Verbatim from the extracted text; at most 800 characters.")

    @resolver
    def metadata(self) -> JSON:
        """Holds documentId, version, path, documentType, date, page, section, lane, relevanceScore
        and retrievedAt. `start` is the passage's offset in the document's text, and `quote`, where
        a question rests on it, the quotation's range within the passage.
        """
        snippet, source = self.snippet, self.snippet.source
        return JSON(
            {
                "documentId": str(source.id),
                "version": source.version,
                "path": source.path,
                "documentType": source.document_type,
                "date": source.date,
                "page": snippet.page,
                "section": snippet.section,
                "lane": snippet.lane,
                "relevanceScore": snippet.relevance,
                "retrievedAt": snippet.retrieved_at.isoformat(),
                "start": snippet.start,
                "quote": snippet.quote_span,
            }
        )

    @classmethod
    def of(cls, it: Snippet) -> Self:
        return cls(snippet=it, source=it.source.title, text=it.text)


@strawberry.type
class Query:
    @resolver
    async def evidence(
        self, info: Info, decision_id: DecisionId, first: First = 7
    ) -> list[ContextSnippet]:
        """The passages that bear most on a decision, best first."""
        snippets = await info.context.use(DraftingService).snippets(uuid(decision_id), first)
        return [ContextSnippet.of(snippet) for snippet in snippets]
