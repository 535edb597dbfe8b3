from datetime import date
from typing import Annotated, Self
from uuid import UUID

import strawberry
from strawberry import ID, argument, field

from sie.api.context import Info
from sie.api.decision_types import Decision
from sie.api.question_types import SocraticQuestion
from sie.api.shared import DecisionId, QuestionId, public_id, resolver, uuid
from sie.judgments.model import Answer
from sie.services.answering import AnsweringService, Receipt
from sie.services.decisions import DecisionService
from sie.services.inquiry import InquiryService


@strawberry.input(description="An answer. Sending another revises it, and both stay on the record.")
class HumanJudgmentInput:
    question_id: ID = field(description="The question.")
    user_response: str = field(description="The answer. It may be empty only with needsMoreData.")
    needs_more_data: bool = field(
        default=False, description="“I need more data” is a valid answer."
    )
    data_owner_id: ID | None = field(
        default=None, description="With needsMoreData: who is to get it."
    )
    data_due: date | None = field(default=None, description="With needsMoreData: by when.")
    idempotency_key: str | None = field(
        default=None, description="A retry with the same key stores nothing new."
    )


@strawberry.type(description="A rating that was stored.")
class FlagResult:
    decision_id: strawberry.Private[UUID]
    question_id: strawberry.Private[UUID]
    success: bool = field(description="Always true: a failure is an error.")
    audit_trail_id: ID = field(description="The entry that records it.")

    @resolver
    async def question(self, info: Info) -> SocraticQuestion:
        """The question as it now stands."""
        case = await info.context.use(InquiryService).open(self.decision_id)
        return SocraticQuestion.of(case, case.question(self.question_id))

    @classmethod
    def of(cls, receipt: Receipt, question_id: UUID) -> Self:
        return cls(
            decision_id=receipt.decision_id,
            question_id=question_id,
            success=True,
            audit_trail_id=public_id(receipt.audit_entry_id),
        )


@strawberry.type(description="An answer that was stored.")
class JudgmentResult(FlagResult):
    @resolver
    async def decision(self, info: Info) -> Decision:
        """The decision as it now stands."""
        return await Decision.of(
            info, await info.context.use(DecisionService).get(self.decision_id)
        )


@strawberry.type(description="What people have said so far, as far as the caller may see it.")
class ProblemStateVector:
    id: ID = field(description="Equal to vectorId.")
    vector_id: ID = field(description="The same for the whole life of the decision.")
    strategic_priorities: list[str] = field(description="What each person put first.")
    acknowledged_tradeoffs: list[str] = field(description="What each agreed to give up.")
    unresolved_uncertainties: list[str] = field(description="What each does not know yet.")
    human_justification: str = field(description="Every answer, under its question.")


@strawberry.type
class Query:
    @resolver
    async def problem_state_vector(
        self, info: Info, decision_id: DecisionId
    ) -> ProblemStateVector | None:
        """Null until there is an answer that the caller may see."""
        inquiry = info.context.use(InquiryService)
        vector = await inquiry.calculate_problem_state_vector(uuid(decision_id))
        if vector is None:
            return None
        return ProblemStateVector(
            id=public_id(vector.id),
            vector_id=public_id(vector.id),
            strategic_priorities=[item.text for item in vector.strategic_priorities],
            acknowledged_tradeoffs=[item.text for item in vector.acknowledged_tradeoffs],
            unresolved_uncertainties=[item.text for item in vector.unresolved_uncertainties],
            human_justification=vector.human_justification,
        )


@strawberry.type
class Mutation:
    @resolver
    async def capture_human_judgment(
        self,
        info: Info,
        given: Annotated[HumanJudgmentInput, argument(name="input", description="The answer.")],
    ) -> JudgmentResult:
        """Put an answer on the record."""
        inquiry, question_id = info.context.use(InquiryService), uuid(given.question_id)
        answer = Answer(
            given.user_response, given.needs_more_data, uuid(given.data_owner_id), given.data_due
        )
        receipt = await inquiry.capture_human_judgment(question_id, answer, given.idempotency_key)
        return JudgmentResult.of(receipt, question_id)

    @resolver
    async def delete_human_judgment(self, info: Info, question_id: QuestionId) -> JudgmentResult:
        """Hide your own answer. It stays in the audit trail."""
        receipt = await info.context.use(AnsweringService).delete(uuid(question_id))
        return JudgmentResult.of(receipt, uuid(question_id))

    @resolver
    async def flag_impactful_question(
        self,
        info: Info,
        question_id: QuestionId,
        impact_rating: Annotated[int, argument(description="From 1 (not at all) to 5.")],
    ) -> FlagResult:
        """Rate how much a question mattered. It needs no answer first."""
        inquiry = info.context.use(InquiryService)
        receipt = await inquiry.flag_impactful_question(uuid(question_id), impact_rating)
        return FlagResult.of(receipt, uuid(question_id))
