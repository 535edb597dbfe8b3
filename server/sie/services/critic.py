"""After an answer: one optional, cited follow-up where a document cuts against it."""

from collections.abc import Sequence
from uuid import UUID

from sie.access import policy
from sie.access.model import DecisionScope
from sie.audit import store as audit
from sie.decisions import store as decisions
from sie.decisions.model import Decision
from sie.evidence import retrieval
from sie.judgments import store as judgments
from sie.judgments.model import Judgment
from sie.learning import reading
from sie.learning.claims import Claim
from sie.learning.conflicts import Clash
from sie.learning.reading import Objection, Passage
from sie.questions import store as questions
from sie.questions.model import Category, Draft, Origin, Question
from sie.services.engine import Engine
from sie.simplicity.grounding import holds
from sie.state.derivation import paired
from sie.storage.database import Transaction
from sie.text import wording

KIND = "critic"
_ASKS = wording.read("sie.learning", "wording.toml")["critic"]
_CLASHES = (Clash.FIGURE, Clash.DATE, Clash.RULE)
_PASSAGES_READ = 12
_MAX_REMEMBERED = 50_000


class Critic:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        # Only saves work: hearing an answer twice adds no second follow-up.
        self._heard: set[UUID] = set()

    async def __call__(self, tenant_id: UUID, decision_id: UUID) -> None:
        async with self._engine.database.reading(tenant_id) as tx:
            decision = await decisions.get(tx, DecisionScope(), decision_id)
            unheard = await self._unheard(tx, decision)
        found: dict[tuple[Claim, object], Objection | None] = {}
        for question, judgment in unheard:
            assert decision
            claim = Claim(question.ask, judgment.response_text, decision.brief.day.year)
            key = claim, policy.domain_scope(judgment.user)
            if key not in found:
                found[key] = await self._objection(decision, question, judgment, claim)
            if objection := found[key]:
                await self._offer(decision, question, judgment, objection)
            if len(self._heard) == _MAX_REMEMBERED:
                self._heard.clear()
            self._heard.add(judgment.id)

    async def _unheard(
        self, tx: Transaction, decision: Decision | None
    ) -> Sequence[tuple[Question, Judgment]]:
        if decision is None or not decision.is_open:
            return []
        asked = await questions.of_decisions(tx, [decision.id], with_snippets=False)
        followed = {it.unknown for it in asked}
        return [
            (question, it)
            for question, it in paired(asked, await judgments.of_decisions(tx, [decision.id]))
            if question.kind != KIND and _unknown(it) not in followed
            if it.id not in self._heard and not it.needs_more_data and policy.may_write(it.user)
        ]

    async def _objection(
        self, decision: Decision, question: Question, judgment: Judgment, claim: Claim
    ) -> Objection | None:
        engine, domains = self._engine, policy.domain_scope(judgment.user)
        async with engine.database.reading(judgment.user.tenant_id) as tx:
            snippets, rarity = await retrieval.by_words(
                tx, claim.terms, decision.brief.day, domains, _PASSAGES_READ
            )
        passages = [Passage(snippet) for snippet in snippets]
        found = await engine.compute(
            reading.objections, claim, passages, rarity, engine.embedder, _CLASHES
        )
        # They answered with the premise before them, so its figure is no news.
        seen = question.premise or ""
        return next((it for it in found if not holds(seen, it.line.quote)), None)

    async def _offer(
        self, decision: Decision, question: Question, judgment: Judgment, objection: Objection
    ) -> None:
        draft = Draft(
            unknown=_unknown(judgment),
            prerequisites=(question.unknown,),
            category=question.category,
            premise=objection.premise,
            ask=objection.ask(_ASKS),
            context_snippets=(objection.snippet,),
            document_ids=(objection.snippet.source.id, *question.document_ids),
            generated_by=Origin.EVIDENCE,
            kind=KIND,
            pattern=_ASKS[objection.conflict.clash],
            required=False,
            addressed_to=judgment.user.id,
        )
        async with self._engine.database.writing(judgment.user.tenant_id) as tx:
            await tx.lock(decision.id)
            now = await decisions.get(tx, DecisionScope(), decision.id)
            asked = await questions.of_decisions(tx, [decision.id], with_snippets=False)
            is_new = all(
                it.text != draft.text for it in asked if it.addressed_to == draft.addressed_to
            )
            if is_new and any(it.id == judgment.id for _, it in await self._unheard(tx, now)):
                await questions.add(tx, decision.id, [draft], len(Category))
                await audit.record(tx, "question.added", None, decision.id)


def _unknown(judgment: Judgment) -> str:
    return f"{KIND}:{judgment.question_id}:{judgment.user.id}"
