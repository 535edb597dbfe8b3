"""Evidence for a decision, and the questions drafted from it."""

import asyncio
import hashlib
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any
from uuid import UUID

from sie.access import policy
from sie.access.model import DomainScope
from sie.decisions.model import Brief
from sie.evidence import copies, query
from sie.evidence.indexing import indexer_name
from sie.evidence.model import Evidence, Query, Snippet
from sie.evidence.retrieval import retrieve
from sie.learning import observations, preferences
from sie.llm.chat import Chat
from sie.llm.cognee import Chunk
from sie.llm.model import Run
from sie.questions import defaults, facts, pipeline, prompting, proposals
from sie.questions import store as questions
from sie.questions.model import Candidate, QuestionSet
from sie.services import opening
from sie.services.engine import Service
from sie.storage.codec import dump
from sie.storage.pages import page_size
from sie.threads import in_turn

DRAFT_LIFETIME = timedelta(hours=24)


@dataclass(frozen=True, slots=True)
class Drafted:
    context_hash: str
    questions: QuestionSet
    run: Run | None = None

    @property
    def is_lasting(self) -> bool:
        """What stood in for a failed model must not be served as the model's."""
        return self.run is None or self.run.fault is None


class DraftingService(Service):
    async def snippets(self, decision_id: UUID, first: int) -> list[Snippet]:
        async with self.reading() as tx:
            decision = await opening.visible_decision(tx, self.user, decision_id)
        domains = policy.domain_scope(self.user)
        evidence = await self.search(decision.brief, domains, page_size(first), decision_id)
        return [hit.snippet for hit in evidence.hits]

    async def evidence(self, brief: Brief, limit: int) -> Evidence:
        return await self.search(brief, policy.domain_scope(self.user), limit)

    async def search(
        self, brief: Brief, domains: DomainScope, limit: int, but_for: UUID | None = None
    ) -> Evidence:
        """`but_for` is an approved decision, which is no evidence for itself."""
        wanted, chunks = await asyncio.gather(self._query(brief), self._ask_cognee(brief))
        async with self.reading() as tx:
            cognee = self.engine.cognee
            suggested = (
                await copies.passages_of(tx, cognee.url, chunks) if cognee and chunks else []
            )
            found = await retrieve(tx, wanted, domains, limit + bool(but_for), suggested)
        others = tuple(hit for hit in found.hits if hit.snippet.source.id != but_for)
        return replace(found, hits=others[:limit])

    async def _query(self, brief: Brief) -> Query:
        compute, embedder = self.engine.compute, self.engine.embedder
        # The two texts are embedded side by side, and the query then finds both cached.
        await asyncio.gather(*(compute(embedder.one, it) for it in (brief.text, brief.headline)))
        return await in_turn(query.build, brief, embedder)

    async def _ask_cognee(self, brief: Brief) -> list[Chunk]:
        cognee = self.engine.cognee
        return await cognee.search(self.user.tenant_id, brief.text) if cognee else []

    async def draft(
        self,
        brief: Brief,
        domains: DomainScope,
        *,
        with_model: bool,
        after_the_fact: UUID | None = None,
    ) -> Drafted:
        settings, chat = self.engine.settings, self.engine.chat if with_model else None
        seconds = settings.llm_scenario_seconds if after_the_fact else settings.llm_seconds
        deadline = time.monotonic() + seconds
        brief = replace(brief, as_of=brief.day)
        evidence = await self.search(brief, domains, pipeline.PASSAGES_READ, after_the_fact)
        async with self.reading() as tx:
            own = await questions.own_defaults(tx, defaults.type_key(brief.decision_type))
            worth = await observations.recent_worth(tx, preferences.RECENT_EVENTS)
        learned = preferences.learned(worth, brief.decision_type)
        context_hash = self._context_hash(brief, evidence, (own, learned), chat)
        is_computed = False

        async def compute() -> Drafted:
            nonlocal is_computed
            is_computed = True
            proposed, run = await self._proposed(chat, brief, evidence, deadline)
            chosen = await in_turn(
                pipeline.generate, brief, evidence, own, self.engine.embedder, proposed, learned
            )
            return Drafted(context_hash, chosen, run and replace(run, rejections=chosen.rejections))

        key = f"sie:questions:{context_hash}"
        drafted = await self.engine.cache.remember(
            key, DRAFT_LIFETIME, Drafted, compute, lambda it: it.is_lasting
        )
        return drafted if is_computed else replace(drafted, run=drafted.run and drafted.run.reused)

    async def _proposed(
        self, chat: Chat | None, brief: Brief, evidence: Evidence, deadline: float
    ) -> tuple[list[Candidate], Run | None]:
        if chat is None:
            return [], None
        found = await in_turn(facts.gather, brief, evidence)
        briefing = await in_turn(prompting.briefing, brief, found)
        reply = await chat.ask(briefing.prompt, deadline)
        return list(proposals.candidates(briefing, reply.items, brief)), reply.run

    def _context_hash(
        self,
        brief: Brief,
        evidence: Evidence,
        tastes: Sequence[Mapping[Any, Any]],
        chat: Chat | None,
    ) -> str:
        """Of the tenant and every input, so that a cached draft is never stale or another's."""
        context = (
            self.user.tenant_id,
            brief,
            [
                (hit.snippet.source, hit.snippet.start, hit.snippet.relevance)
                for hit in evidence.hits
            ],
            [list(each.items()) for each in tastes],
            indexer_name(self.engine.embedder),
            pipeline.VERSION,
            chat and (chat.name, self.engine.settings.llm_base_url, prompting.VERSION),
        )
        return hashlib.sha256(dump(context)).hexdigest()
