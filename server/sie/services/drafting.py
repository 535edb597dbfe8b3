"""Evidence for a decision, and the questions drafted from it."""

import asyncio
import hashlib
from dataclasses import dataclass, replace
from datetime import timedelta
from uuid import UUID

from sie.access import policy
from sie.access.model import DomainScope
from sie.decisions.model import Brief
from sie.evidence import query
from sie.evidence.indexing import indexer_name
from sie.evidence.model import Evidence, Snippet
from sie.evidence.retrieval import retrieve
from sie.questions import defaults, pipeline
from sie.questions import store as questions
from sie.questions.model import QuestionSet
from sie.services import dossier
from sie.services.engine import Service
from sie.storage.codec import dump
from sie.storage.pages import page_size

DRAFT_LIFETIME = timedelta(hours=24)


@dataclass(frozen=True, slots=True)
class Drafted:
    context_hash: str
    questions: QuestionSet


class DraftingService(Service):
    async def snippets(self, decision_id: UUID, first: int) -> list[Snippet]:
        async with self.reading() as tx:
            decision = await dossier.visible_decision(tx, self.user, decision_id)
        evidence = await self.evidence(decision.brief, page_size(first))
        return [hit.snippet for hit in evidence.hits]

    async def evidence(self, brief: Brief, limit: int) -> Evidence:
        return await self.search(brief, policy.domain_scope(self.user), limit)

    async def search(self, brief: Brief, domains: DomainScope, limit: int) -> Evidence:
        compute, embedder = self.engine.compute, self.engine.embedder
        # The two texts are embedded side by side, and the query then finds both cached.
        await asyncio.gather(*(compute(embedder.one, it) for it in (brief.text, brief.headline)))
        wanted = await compute(query.build, brief, embedder)
        async with self.reading() as tx:
            return await retrieve(tx, wanted, domains, limit)

    async def draft(self, brief: Brief) -> Drafted:
        brief = replace(brief, as_of=brief.day)
        evidence = await self.evidence(brief, pipeline.PASSAGES_READ)
        async with self.reading() as tx:
            own = await questions.own_defaults(tx, defaults.type_key(brief.decision_type))
        context_hash = self._context_hash(brief, evidence, own)
        drafted = await self.engine.cache.remember(
            f"sie:questions:{context_hash}",
            DRAFT_LIFETIME,
            QuestionSet,
            lambda: self.engine.compute(
                pipeline.generate, brief, evidence, own, self.engine.embedder
            ),
        )
        return Drafted(context_hash, drafted)

    def _context_hash(self, brief: Brief, evidence: Evidence, own: defaults.OwnDefaults) -> str:
        """Of the tenant and every input, so that a cached draft is never stale or another's."""
        context = (
            self.user.tenant_id,
            brief,
            [
                (hit.snippet.source, hit.snippet.start, hit.snippet.relevance)
                for hit in evidence.hits
            ],
            list(own.items()),
            indexer_name(self.engine.embedder),
            pipeline.VERSION,
        )
        return hashlib.sha256(dump(context)).hexdigest()
