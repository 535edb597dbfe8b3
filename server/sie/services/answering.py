"""Putting an answer on the record or taking it back, and what follows from either."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from functools import partial
from uuid import UUID

from sie.access import policy
from sie.audit import store as audit
from sie.errors import ConflictError, NotFoundError, SieError
from sie.identity.model import User
from sie.judgments import disagreement, footing
from sie.judgments import store as judgments
from sie.judgments.footing import Footing
from sie.judgments.model import Answer, Submission
from sie.judgments.screening import screened
from sie.questions import store as questions
from sie.questions.model import Category, Question
from sie.services import dossier, opening, people, progress
from sie.services.engine import Engine, Service
from sie.storage.database import Transaction
from sie.text import inputs


@dataclass(frozen=True, slots=True)
class Receipt:
    audit_entry_id: UUID
    decision_id: UUID


@dataclass(frozen=True, slots=True)
class _Request:
    user: User
    question_id: UUID
    answer: Answer
    key: str | None


@dataclass(frozen=True, slots=True)
class _Busy:
    """Another transaction holds this decision's lock."""

    decision_id: UUID


class AnsweringService(Service):
    async def capture(self, question_id: UUID, answer: Answer, key: str | None) -> Receipt:
        policy.require_writer(self.user)
        key = inputs.optional_text("idempotencyKey", key, inputs.MAX_NAME_CHARS) or None
        request = _Request(self.user, question_id, answer, key)
        outcome = await self._in_convoy(request, None)
        while isinstance(outcome, _Busy):
            outcome = await self._in_convoy(request, outcome.decision_id)
        return outcome

    async def delete(self, question_id: UUID) -> Receipt:
        async with self.writing() as tx:
            case, question = await opening.open_question_to_write(tx, self.user, question_id)
            policy.require_responder(self.user, case.seat)
            dossier.require_open(case.decision)
            if (own := case.own_answers.get(question_id)) is None:
                raise NotFoundError("You have no answer to this question.")
            await judgments.delete(tx, own)
            entry_id = await audit.record(tx, "judgment.deleted", self.user.id, case.decision.id)
            await progress.keep_status(self, tx, case.decision.id)
        return Receipt(entry_id, question.decision_id)

    async def _in_convoy(self, request: _Request, wait_for: UUID | None) -> Receipt | _Busy:
        engine, tenant_id = self.engine, self.user.tenant_id
        serve = partial(_capture_all, engine, tenant_id, wait_for)
        return await engine.database.convoys.join((_Request, tenant_id, wait_for), serve, request)


async def _capture_all(
    engine: Engine, tenant_id: UUID, wait_for: UUID | None, requests: Sequence[_Request]
) -> list[Receipt | _Busy | Exception]:
    """It waits for no lock but that one, so a busy decision holds up no other."""
    async with engine.database.writing(tenant_id) as tx:
        if wait_for:
            await tx.lock(wait_for)
        asked = await questions.get_and_try_lock(tx, {it.question_id for it in requests})
        footings = await footing.read(tx, ((it.user, it.question_id) for it in requests))
        checked: list[Submission | Receipt | _Busy | Exception] = []
        for it in requests:
            question, is_locked = asked.get(it.question_id, (None, False))
            stands = footings.get((it.user.id, it.question_id))
            try:
                if not (question and stands and policy.may_read(it.user, question.domains)):
                    raise dossier.no_such_question()
                busy = _Busy(question.decision_id)
                checked.append(await _checked(tx, it, question, stands) if is_locked else busy)
            except SieError as refusal:
                checked.append(refusal)
        accepted = [it for it in checked if isinstance(it, Submission)]
        receipts = iter(await _record(engine, tx, accepted) if accepted else ())
    return [next(receipts) if isinstance(it, Submission) else it for it in checked]


async def _checked(
    tx: Transaction, it: _Request, question: Question, stands: Footing
) -> Submission | Receipt:
    """A receipt, if the request repeats an earlier one."""
    if dossier.is_of_answers(question):
        # Who may see it depends on the answers, which takes the whole dossier.
        await opening.open_question_to_write(tx, it.user, question.id)
    policy.require_responder(it.user, stands.seat)
    answer = replace(it.answer, text=screened(it.answer, question))
    if it.key and (earlier := await judgments.find_retried(tx, question.id, it.user.id, it.key)):
        if tuple(earlier)[1:] != astuple(answer):
            raise ConflictError("This idempotencyKey was used for another answer. Send a new key.")
        return Receipt(await audit.entry_for_judgment(tx, earlier["id"]), question.decision_id)
    dossier.require_open(stands)
    if answer.data_owner_id:
        await people.existing_user(tx, answer.data_owner_id)
    return Submission(it.user, question, answer, it.key, stands.joined_unsealed)


async def _record(engine: Engine, tx: Transaction, accepted: Sequence[Submission]) -> list[Receipt]:
    """Each gets an audit entry of its own, with the follow-up that it gave rise to."""
    standings = await footing.standings(tx, (it.question for it in accepted))
    unanswered = {it.question.decision_id: standings[it.question.id].unanswered for it in accepted}
    entries, receipts, completed_by = [], [], dict[UUID, User]()
    for it, row in zip(accepted, await judgments.add(tx, accepted), strict=True):
        question, decision_id = it.question, it.question.decision_id
        tx.written["human_judgments"] = [row]
        # In the answer's own entry: one apart would tell the feed that people disagree.
        if difference := standings[question.id].new_difference(it):
            draft = disagreement.follow_up(question, difference)
            await questions.add(tx, decision_id, [draft], len(Category))
        entries.append(audit.entry(tx, "judgment.captured", it.user.id, decision_id))
        receipts.append(Receipt(entries[-1].id, decision_id))
        if (awaited := unanswered[decision_id]) is not None:
            awaited.discard(question.id)
            if not awaited:
                completed_by.setdefault(decision_id, it.user)
    await audit.append(tx, entries)
    for decision_id, user in completed_by.items():
        await progress.keep_status(Service(engine, user), tx, decision_id)
    return receipts
