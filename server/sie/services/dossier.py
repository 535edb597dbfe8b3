"""A decision's inquiry as one reader may see it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, TypeVar
from uuid import UUID

from sie.access import policy
from sie.decisions import store as decisions
from sie.decisions.model import Decision
from sie.documents import store as documents
from sie.errors import ConflictError, NotFoundError
from sie.identity.model import User
from sie.judgments import store as judgments
from sie.judgments.model import Judgment
from sie.questions import store as questions
from sie.questions.model import Question
from sie.questions.unknowns import next_to_ask
from sie.state.derivation import Exchange, derive
from sie.state.model import StateVector
from sie.storage.database import Transaction


@dataclass(frozen=True)
class Dossier:
    """Only the fields named all_* are unfiltered. They never leave the services."""

    reader: User
    decision: Decision
    all_questions: Sequence[Question]
    all_judgments: Sequence[Judgment]
    ratings: Mapping[UUID, int]

    @cached_property
    def seat(self) -> policy.Seat:
        return self.decision.seat_of(self.reader)

    @cached_property
    def visible_questions(self) -> list[Question]:
        return [each for each in self.all_questions if policy.may_read(self.reader, each.domains)]

    @cached_property
    def own_answers(self) -> dict[UUID, Judgment]:
        return {it.question_id: it for it in self.all_judgments if it.user.id == self.reader.id}

    @cached_property
    def questions(self) -> list[Question]:
        """The required ones, and the follow-ups that someone has taken up."""
        answered = {judgment.question_id for judgment in self.all_judgments}
        return [each for each in self.visible_questions if each.required or each.id in answered]

    @cached_property
    def is_fully_answered(self) -> bool:
        answered = {judgment.question_id for judgment in self.all_judgments}
        return all(each.id in answered for each in self.all_questions if each.required)

    def question(self, question_id: UUID) -> Question:
        for question in self.visible_questions:
            if question.id == question_id:
                return question
        raise no_such_question()

    def prerequisites_of(self, question: Question) -> list[Question]:
        return [each for each in self.visible_questions if each.unknown in question.prerequisites]

    def judgments_on(self, question: Question) -> list[Judgment]:
        is_unsealed = policy.may_see_others_answers(
            self.reader,
            self.seat,
            has_answered=question.id in self.own_answers,
            gate_open=self.is_fully_answered,
        )
        return [
            judgment
            for judgment in self.all_judgments
            if judgment.question_id == question.id
            and (is_unsealed or judgment.user.id == self.reader.id)
        ]

    @cached_property
    def exchanges(self) -> list[Exchange]:
        return [(q, judgment) for q in self.questions for judgment in self.judgments_on(q)]

    @cached_property
    def state_vector(self) -> StateVector | None:
        return derive(self.decision.id, self.exchanges)

    @property
    def next_question(self) -> Question | None:
        if not (self.decision.is_open and policy.is_responder(self.reader, self.seat)):
            return None
        resolved = {
            question.unknown: not self.own_answers[question.id].needs_more_data
            for question in self.visible_questions
            if question.id in self.own_answers
        }
        return next_to_ask(self.visible_questions, resolved)


def no_such_question() -> NotFoundError:
    return NotFoundError("There is no such question. It may have been retired by a regeneration.")


def require_open(decision: Decision) -> None:
    if not decision.is_open:
        raise ConflictError(f"The decision is {decision.status}, so its record is closed.")


async def visible_decision(tx: Transaction, reader: User, decision_id: UUID) -> Decision:
    if decision := await decisions.get(tx, policy.decision_scope(reader), decision_id):
        return decision
    raise NotFoundError("There is no such decision.")


async def open_one(tx: Transaction, reader: User, decision_id: UUID) -> Dossier:
    (dossier,) = await open_many(tx, reader, [await visible_decision(tx, reader, decision_id)])
    return dossier


async def open_to_write(tx: Transaction, writer: User, decision_id: UUID) -> Dossier:
    """Nothing in it can change until the transaction ends."""
    await tx.lock(decision_id)
    return await open_one(tx, writer, decision_id)


async def open_many(tx: Transaction, reader: User, wanted: Sequence[Decision]) -> list[Dossier]:
    """In a fixed number of statements, however many decisions there are."""
    ids = [decision.id for decision in wanted]
    asked = by_decision(await questions.of_decisions(tx, ids))
    answered = by_decision(await judgments.of_decisions(tx, ids))
    rated = by_decision(await judgments.ratings_by(tx, reader.id, ids))
    return [
        Dossier(
            reader,
            decision,
            asked[decision.id],
            answered[decision.id],
            {rating.question_id: rating.impact_rating for rating in rated[decision.id]},
        )
        for decision in wanted
    ]


class _OfDecision(Protocol):
    @property
    def decision_id(self) -> UUID: ...


T = TypeVar("T", bound=_OfDecision)


def by_decision(rows: Iterable[T]) -> Mapping[UUID, list[T]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.decision_id].append(row)
    return grouped


class _Sourced(Protocol):
    @property
    def document_ids(self) -> Sequence[UUID]: ...


async def source_filter(
    tx: Transaction, reader: User, items: Iterable[_Sourced]
) -> Callable[[_Sourced], bool]:
    """Whether the reader may see each item, going by its documents as they are filed now."""
    domains = await documents.domains_of(tx, {id_ for item in items for id_ in item.document_ids})
    return lambda item: policy.may_read(reader, (domains[id_] for id_ in item.document_ids))
