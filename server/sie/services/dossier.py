"""A decision's inquiry as one reader may see it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar
from uuid import UUID

from sie.access import policy
from sie.decisions import complexity
from sie.decisions.model import Decision
from sie.errors import ConflictError, GateClosedError, NotFoundError
from sie.identity.model import User
from sie.judgments import disagreement
from sie.judgments.disagreement import Disagreement
from sie.judgments.footing import Footing
from sie.judgments.model import Judgment, Rating
from sie.questions.model import Listed, Question
from sie.questions.unknowns import next_to_ask
from sie.state.derivation import Exchange, derive
from sie.state.model import StateVector


@dataclass(frozen=True, slots=True)
class Gate:
    open: bool
    reason: str | None = None
    unanswered_question_ids: tuple[UUID, ...] = ()
    is_skipped: bool = False
    shows_only_published: bool = False


@dataclass(frozen=True)
class Dossier:
    """Only the fields named all_* are unfiltered. They never leave the services."""

    reader: User
    decision: Decision
    all_questions: Sequence[Question]
    all_judgments: Sequence[Judgment]
    ratings: Mapping[UUID, Rating]

    def seen_by(self, other: User) -> "Dossier":
        return replace(self, reader=other, ratings={})

    @cached_property
    def seat(self) -> policy.Seat:
        return self.decision.seat_of(self.reader)

    @cached_property
    def is_responder(self) -> bool:
        return policy.is_responder(self.reader, self.seat)

    @cached_property
    def visible_questions(self) -> list[Question]:
        in_domain = readable(self.reader, self.all_questions)
        if not any(map(is_of_answers, in_domain)):
            return in_domain
        # That people disagree, with each other or a document, is itself something of their answers.
        unsealed = {it.unknown for it in in_domain if self.is_unsealed(it)}
        return [
            it
            for it in in_domain
            if not is_of_answers(it) or unsealed.issuperset(it.prerequisites)
            if it.addressed_to in (None, self.reader.id) or self.answered_by(it)
        ]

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

    def is_unsealed(self, question: Question) -> bool:
        return policy.may_see_others_answers(
            self.reader,
            self.seat,
            has_answered=question.id in self.own_answers,
            gate_open=self.is_fully_answered,
        )

    @property
    def sees_stances(self) -> bool:
        """A leaning would sway every answer, so it is sealed until all of them are given."""
        # Someone who can see no question owes none, but has not answered either.
        is_done = not self.awaited and bool(self.own_answers or self.is_fully_answered)
        return policy.may_read_inquiry(self.reader) and policy.may_see_others_answers(
            self.reader, self.seat, has_answered=is_done, gate_open=self.is_fully_answered
        )

    def progress(self) -> list[tuple[User, list[Question], list[Question]]]:
        """Each responder, with the required questions that they have answered and still owe."""
        required = [it for it in self.visible_questions if it.required]
        views = (self.seen_by(user) for user in self.decision.responders if required)
        return [
            (
                view.reader,
                [it for it in required if it.id in view.own_answers],
                [it for it in required if it in view.awaited],
            )
            for view in views
        ]

    def answered_by(self, question: Question) -> list[User]:
        return [it.user for it in self.all_judgments if it.question_id == question.id]

    def judgments_on(self, question: Question) -> list[Judgment]:
        if not self.is_unsealed(question):
            return [own] if (own := self.own_answers.get(question.id)) else []
        return [it for it in self.all_judgments if it.question_id == question.id]

    @cached_property
    def disagreements(self) -> list[Disagreement]:
        options = self.decision.brief.options
        found = (disagreement.find(it, options, self.judgments_on(it)) for it in self.questions)
        return [each for each in found if each]

    def follow_up_on(self, it: Disagreement) -> Question | None:
        return next((each for each in self.visible_questions if each.unknown == it.unknown), None)

    @cached_property
    def awaited(self) -> list[Question]:
        """The required questions that the reader still owes an answer to."""
        if not self.is_responder:
            return []
        return [
            it for it in self.visible_questions if it.required and it.id not in self.own_answers
        ]

    @property
    def may_approve(self) -> bool:
        has_approver = self.decision.has_approver
        return self.decision.is_open and policy.may_approve(
            self.reader, self.seat, has_approver=has_approver
        )

    @property
    def awaits_reader(self) -> bool:
        """For an answer, or for the approval."""
        return self.decision.is_open and bool(self.awaited or (self.may_approve and self.gate.open))

    @cached_property
    def gate(self) -> Gate:
        if policy.may_read_inquiry(self.reader):
            if self.is_fully_answered and not self.awaited:
                return Gate(True)
            if self.may_skip_gate:
                return Gate(True, "It is routine, and may skip its questions.", is_skipped=True)
        if self.decision.approved_at:
            reason = "It is approved, so its scenarios' titles and trade-offs are published."
            return Gate(True, reason, shows_only_published=True)
        if count := len(self.awaited):
            reason = (
                f"Answer your {'last question' if count == 1 else f'{count} open questions'} first."
            )
            return Gate(False, reason, tuple(it.id for it in self.awaited))
        open_ids = tuple(it.id for it in self.questions if it.required and not self.answered_by(it))
        return Gate(False, "Not every required question has an answer yet.", open_ids)

    @property
    def may_skip_gate(self) -> bool:
        decision = self.decision
        return decision.routine_may_skip_gate and complexity.detect(decision.brief).is_routine

    def require_gate(self) -> None:
        if not self.gate.open:
            raise GateClosedError(f"The scenarios are not open to you. {self.gate.reason}")

    @cached_property
    def exchanges(self) -> list[Exchange]:
        return [(q, judgment) for q in self.questions for judgment in self.judgments_on(q)]

    @cached_property
    def state_vector(self) -> StateVector | None:
        return derive(self.decision.id, self.exchanges)

    @property
    def next_question(self) -> Question | None:
        if not (self.decision.is_open and self.is_responder):
            return None
        resolved = {
            question.unknown: not self.own_answers[question.id].needs_more_data
            for question in self.visible_questions
            if question.id in self.own_answers
        }
        # A revision or a deletion may have ended the disagreement that a follow-up is about.
        disputed = {it.unknown for it in self.disagreements}
        worth_asking = [
            it
            for it in self.visible_questions
            if it.kind != disagreement.KIND or it.unknown in disputed
            if it.addressed_to in (None, self.reader.id)
        ]
        worth_asking.sort(key=lambda it: (not it.required, it.addressed_to is None))
        return next_to_ask(worth_asking, resolved)


Q = TypeVar("Q", Question, Listed)


def readable(reader: User, asked: Sequence[Q]) -> list[Q]:
    """Those that draw on no document outside the reader's domains."""
    allowed = {it for it in {each.domains for each in asked} if policy.may_read(reader, it)}
    return [it for it in asked if it.domains in allowed]


def is_of_answers(question: Question) -> bool:
    return question.kind == disagreement.KIND or question.addressed_to is not None


def no_such_question() -> NotFoundError:
    return NotFoundError("There is no such question. It may have been retired by a regeneration.")


def require_open(decision: Decision | Footing) -> None:
    if not decision.status.is_open:
        raise ConflictError(f"The decision is {decision.status}, so its record is closed.")
