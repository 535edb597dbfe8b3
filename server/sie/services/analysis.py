"""Tools around the inquiry: checking a question, finding gaps, and a tenant's default questions."""

from collections.abc import Sequence
from uuid import UUID

from sie.access import policy
from sie.audit import store as audit
from sie.errors import BadInputError
from sie.gaps.analysis import analyze
from sie.gaps.model import GapAnalysis, GapOptions
from sie.questions import checks, defaults, slots
from sie.questions import store as questions
from sie.questions.model import Category
from sie.services.decisions import DecisionService
from sie.services.drafting import DraftingService
from sie.services.engine import Service
from sie.simplicity.assessment import Assessment, assess
from sie.text import inputs

MAX_QUESTION_CHARS = 2_000
MAX_ANALYSED_CHARS = 500_000
_PASSAGES_ANALYSED = 20


class AnalysisService(Service):
    async def assess_question(self, text: str) -> Assessment:
        text = inputs.required_text("text", text, MAX_QUESTION_CHARS)
        return await self.engine.compute(assess, text)

    async def analyze_gaps(
        self, text: str | None, decision_id: UUID | None, options: GapOptions
    ) -> GapAnalysis:
        if (text is None) == (decision_id is None):
            raise BadInputError("Give either a text or a decisionId.")
        if decision_id:
            brief = (await DecisionService(self.engine, self.user).get(decision_id)).brief
            drafting = DraftingService(self.engine, self.user)
            evidence = await drafting.evidence(brief, _PASSAGES_ANALYSED)
            texts = [brief.text, *(hit.snippet.text for hit in evidence.hits)]
        else:
            texts = [inputs.optional_text("text", text, MAX_ANALYSED_CHARS)]
        return await self.engine.compute(analyze, texts, options, self.engine.embedder.side_by_side)

    async def default_questions(self, decision_type: str) -> list[tuple[Category, str, bool]]:
        """Each category's ask, and whether it is the tenant's own."""
        policy.require_inquiry_reader(self.user)
        key = _type_key(decision_type)
        async with self.reading() as tx:
            own = await questions.own_defaults(tx, key)
        return [
            (category, own.get(category, slots.fill(pattern, {})), category in own)
            for category, pattern in defaults.built_in(key).items()
        ]

    async def set_default_questions(
        self, decision_type: str, given: Sequence[tuple[Category, str]]
    ) -> None:
        policy.require_admin(self.user)
        asks = {key: inputs.required_text("ask", ask, inputs.MAX_TITLE_CHARS) for key, ask in given}
        for category, ask in asks.items():
            if objection := checks.objection_to_ask(category, ask):
                raise BadInputError(f"“{ask}” cannot be asked. {objection}")
        if len(set(asks.values())) < len(given):
            raise BadInputError("Each category takes one question, different from the others.")
        async with self.writing() as tx:
            await tx.lock(tx.tenant_id)
            await questions.set_own_defaults(tx, _type_key(decision_type), asks)
            await audit.record(tx, "default_questions.set", self.user.id)


def _type_key(decision_type: str) -> str:
    return defaults.type_key(
        inputs.required_text("decisionType", decision_type, inputs.MAX_NAME_CHARS)
    )
