"""Putting an answer on the record or taking it back, and what follows from either."""

from dataclasses import astuple, dataclass, replace
from uuid import UUID

from sie.access import policy
from sie.audit import store as audit
from sie.errors import ConflictError, NotFoundError
from sie.judgments import disagreement, footing
from sie.judgments import store as judgments
from sie.judgments.footing import Footing
from sie.judgments.model import Answer
from sie.judgments.screening import screened
from sie.questions import store as questions
from sie.questions.model import Category, Question
from sie.services import dossier, people, progress
from sie.services.engine import Service
from sie.storage.database import Transaction
from sie.text import inputs


@dataclass(frozen=True, slots=True)
class Receipt:
    audit_entry_id: UUID
    decision_id: UUID


class AnsweringService(Service):
    async def capture(self, question_id: UUID, answer: Answer, key: str | None) -> Receipt:
        policy.require_writer(self.user)
        key = inputs.optional_text("idempotencyKey", key, inputs.MAX_NAME_CHARS) or None
        async with self.writing() as tx:
            question, stands = await self._locked(tx, question_id)
            decision_id = question.decision_id
            policy.require_responder(self.user, stands.seat)
            answer = replace(answer, text=screened(answer, question))
            if key and (entry_id := await self._retried(tx, question, answer, key)):
                return Receipt(entry_id, decision_id)
            dossier.require_open(stands)
            if answer.data_owner_id:
                await people.existing_user(tx, answer.data_owner_id)

            await judgments.add(tx, question, self.user.id, answer, key, stands.joined_unsealed)
            # In the answer's own entry: one apart would tell the feed that people disagree.
            await _follow_up(tx, question, stands, answer)
            entry_id = await audit.record(tx, "judgment.captured", self.user.id, decision_id)
            if stands.completes_inquiry:
                await progress.keep_status(self, tx, decision_id)
        return Receipt(entry_id, decision_id)

    async def delete(self, question_id: UUID) -> Receipt:
        async with self.writing() as tx:
            case, question = await dossier.open_question_to_write(tx, self.user, question_id)
            policy.require_responder(self.user, case.seat)
            dossier.require_open(case.decision)
            if (own := case.own_answers.get(question_id)) is None:
                raise NotFoundError("You have no answer to this question.")
            await judgments.delete(tx, own)
            entry_id = await audit.record(tx, "judgment.deleted", self.user.id, case.decision.id)
            await progress.keep_status(self, tx, case.decision.id)
        return Receipt(entry_id, question.decision_id)

    async def _locked(self, tx: Transaction, question_id: UUID) -> tuple[Question, Footing]:
        question = await questions.get_and_lock(tx, question_id)
        if question is None or not policy.may_read(self.user, question.domains):
            raise dossier.no_such_question()
        if dossier.is_of_answers(question):
            # Who may see it depends on the answers, which takes the whole dossier.
            await dossier.open_question_to_write(tx, self.user, question_id)
        if stands := await footing.read(tx, policy.decision_scope(self.user), self.user, question):
            return question, stands
        raise dossier.no_such_question()

    async def _retried(
        self, tx: Transaction, question: Question, answer: Answer, key: str
    ) -> UUID | None:
        earlier = await judgments.find_retried(tx, question.id, self.user.id, key)
        if earlier is None:
            return None
        if tuple(earlier)[1:] != astuple(answer):
            raise ConflictError("This idempotencyKey was used for another answer. Send a new key.")
        return await audit.entry_for_judgment(tx, earlier["id"])


async def _follow_up(tx: Transaction, question: Question, stands: Footing, answer: Answer) -> None:
    texts = stands.to_compare if answer.needs_more_data else (*stands.to_compare, answer.text)
    if found := disagreement.among(question, stands.options, texts):
        draft = disagreement.follow_up(question, found[0])
        await questions.add(tx, question.decision_id, [draft], len(Category))
