"""The inquiry: five questions, people's answers, and the state that those add up to."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID, uuid4

from sie.access import policy
from sie.audit import store as audit
from sie.decisions import store as decisions
from sie.decisions.model import Brief, Description
from sie.errors import BadInputError, ConflictError
from sie.judgments import store as judgments
from sie.judgments.model import Answer, Judgment, Revision
from sie.llm import store as runs
from sie.llm.model import Purpose
from sie.notifications.model import Kind
from sie.questions import store as questions
from sie.questions.model import Diagnostic
from sie.services import dossier, opening, rollout
from sie.services.answering import AnsweringService, Receipt
from sie.services.dossier import Dossier
from sie.services.drafting import Drafted, DraftingService
from sie.services.engine import Service
from sie.services.events import Event
from sie.state.model import StateVector
from sie.storage.database import Transaction
from sie.text import inputs


class InquiryService(Service):
    async def generate_questions(
        self, described: Description, decision_id: UUID | None, external_ref: str | None
    ) -> Dossier:
        """Open a decision with its questions, or find the one that an ID or reference names."""
        policy.require_writer(self.user)
        external_ref = (
            inputs.optional_text("externalRef", external_ref, inputs.MAX_TITLE_CHARS) or None
        )
        if decision_id:
            case = await self.open(decision_id)
            if external_ref not in (None, case.decision.external_ref):
                raise BadInputError("That decision does not have this externalRef. Send only one.")
            if not described.agrees_with(case.decision.brief):
                raise BadInputError(
                    "A decision's wording cannot change. Send its decisionId alone."
                )
            return case
        if known := await self._find(external_ref):
            return known
        brief, decision_id = described.checked(), uuid4()
        drafted = await self._draft(decision_id, brief)
        try:
            async with self.writing() as tx:
                await decisions.add(tx, decision_id, brief, external_ref, self.user.id)
                await audit.record(tx, "decision.opened", self.user.id, decision_id)
                return await self._ask(tx, decision_id, drafted, "questions.generated")
        except ConflictError:
            if known := await self._find(external_ref):
                return known
            raise

    async def capture_human_judgment(
        self, question_id: UUID, answer: Answer, idempotency_key: str | None
    ) -> Receipt:
        answering = AnsweringService(self.engine, self.user)
        return await answering.capture(question_id, answer, idempotency_key)

    async def calculate_problem_state_vector(self, decision_id: UUID) -> StateVector | None:
        return (await self.open(decision_id)).state_vector

    async def flag_impactful_question(self, question_id: UUID, impact_rating: int) -> Receipt:
        if not 1 <= impact_rating <= 5:
            raise BadInputError("impactRating must be from 1 to 5.")
        async with self.writing() as tx:
            case, question = await opening.open_question_to_write(tx, self.user, question_id)
            policy.require_participant(self.user, case.seat)
            await judgments.rate(tx, question, self.user.id, impact_rating)
            entry_id = await audit.record(tx, "question.rated", self.user.id, case.decision.id)
        return Receipt(entry_id, question.decision_id)

    async def revisions(self, latest: Sequence[Judgment]) -> list[list[Revision]]:
        found = defaultdict(list)
        async with self.reading() as tx:
            for revision in await judgments.histories(tx, latest):
                found[revision.latest_id].append(revision)
        return [found[judgment.id] for judgment in latest]

    async def open(self, decision_id: UUID) -> Dossier:
        policy.require_inquiry_reader(self.user)
        return await opening.read(self.engine.database, self.user, decision_id)

    async def regenerate_questions(self, decision_id: UUID) -> Dossier:
        async with self.reading() as tx:
            case = await self._regenerable(tx, decision_id)
        drafted = await self._draft(decision_id, case.decision.brief)
        async with self.writing() as tx:
            await tx.lock(decision_id)
            await self._regenerable(tx, decision_id)
            await questions.retire(tx, decision_id)
            return await self._ask(tx, decision_id, drafted, "questions.regenerated")

    async def diagnostics(self, decision_id: UUID) -> list[Diagnostic]:
        policy.require_inquiry_reader(self.user)
        async with self.reading() as tx:
            await opening.visible_decision(tx, self.user, decision_id)
            found = await questions.diagnostics(tx, decision_id)
            may_read = await opening.source_filter(tx, self.user, found)
        return [diagnostic for diagnostic in found if may_read(diagnostic)]

    async def _draft(self, decision_id: UUID, brief: Brief) -> Drafted:
        with_model = await rollout.includes(self.engine, self.user.tenant_id, decision_id)
        drafting = DraftingService(self.engine, self.user)
        return await drafting.draft(brief, policy.domain_scope(self.user), with_model=with_model)

    async def _ask(self, tx: Transaction, decision_id: UUID, it: Drafted, action: str) -> Dossier:
        await questions.add_set(tx, decision_id, it.context_hash, it.questions)
        await runs.add(tx, decision_id, Purpose.QUESTIONS, it.run)
        case = await opening.open_one(tx, self.user, decision_id)
        event = await Event.record(self, tx, action, case.decision)
        await event.tell(Kind.QUESTIONS_READY, "The questions are ready.", case.decision.responders)
        return case

    async def _find(self, external_ref: str | None) -> Dossier | None:
        if external_ref is None:
            return None
        async with self.reading() as tx:
            known = await decisions.find_by_ref(tx, policy.decision_scope(self.user), external_ref)
            return (await opening.open_many(tx, self.user, [known]))[0] if known else None

    async def _regenerable(self, tx: Transaction, decision_id: UUID) -> Dossier:
        case = await opening.open_one(tx, self.user, decision_id)
        policy.require_initiator(self.user, case.seat)
        dossier.require_open(case.decision)
        if await judgments.ever_answered(tx, decision_id):
            raise ConflictError("The questions cannot change once someone has answered one.")
        return case
