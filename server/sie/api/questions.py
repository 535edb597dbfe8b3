from datetime import date
from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from sie.api.context import Info
from sie.api.question_types import SocraticQuestion
from sie.api.shared import DecisionId, resolver, resolver_as, uuid
from sie.decisions.model import Description
from sie.questions import model
from sie.services.inquiry import InquiryService


@strawberry.type(description="A question that was considered, and why it won or lost.")
class QuestionCandidate:
    category: model.Category = field(description="The category that it competed in.")
    premise: str | None = field(description="Its quotation, if it had one.")
    ask: str = field(description="Its wording.")
    generated_by: str = field(description="dynamic-llm, evidence or hardcoded.")
    kind: str = field(description="The kind of finding that it rests on.")
    score: float = field(description="Its worth alone. A built-in default scores 0.")
    learned: float = field(description="The part of that score that comes from past ratings.")
    selected: bool = field(description="Whether it is one of the five.")
    reason: str = field(description="Why, or why not.")


@strawberry.input(
    description="Either names a decision that exists, or describes a new one, which is then opened."
)
class DecisionContextInput:
    decision_id: ID | None = field(default=None, description="A decision that exists.")
    title: str | None = field(default=None, description="The decision, in a line.")
    description: str | None = field(default=None, description="The situation, with its numbers.")
    decision_type: str | None = field(default=None, description="Such as pricing or S&OP.")
    scope: str | None = field(default=None, description="The product, site or team concerned.")
    options: list[str] | None = field(default=None, description="The courses on the table.")
    as_of: date | None = field(
        default=None,
        description="Documents dated after this day are ignored, and ages count from it. "
        "Defaults to today.",
    )
    external_ref: str | None = field(
        default=None, description="The caller's own key. Sending it again finds the same decision."
    )


@strawberry.type
class Query:
    @resolver
    async def socratic_questions(
        self, info: Info, decision_id: DecisionId
    ) -> list[SocraticQuestion]:
        """The required questions in order, then any follow-ups that were answered."""
        return SocraticQuestion.all_of(
            await info.context.use(InquiryService).open(uuid(decision_id))
        )

    @resolver
    async def next_question(self, info: Info, decision_id: DecisionId) -> SocraticQuestion | None:
        """The one question that the caller should answer now, or null if none is left."""
        case = await info.context.use(InquiryService).open(uuid(decision_id))
        question = case.next_question
        return SocraticQuestion.of(case, question) if question else None

    @resolver_as(list[QuestionCandidate])
    async def question_diagnostics(
        self, info: Info, decision_id: DecisionId
    ) -> list[model.Diagnostic]:
        """The five, then the candidates that lost or failed a check."""
        return await info.context.use(InquiryService).diagnostics(uuid(decision_id))


@strawberry.type
class Mutation:
    @resolver
    async def generate_socratic_questions(
        self,
        info: Info,
        context: Annotated[
            DecisionContextInput, argument(name="input", description="The decision.")
        ],
    ) -> list[SocraticQuestion]:
        """A decision's five questions. Asking again returns the same ones."""
        inquiry = info.context.use(InquiryService)
        described = Description(
            *(context.title, context.description, context.decision_type),
            *(context.scope, context.options, context.as_of),
        )
        case = await inquiry.generate_questions(
            described, uuid(context.decision_id), context.external_ref
        )
        return [SocraticQuestion.of(case, it) for it in case.questions if it.required]

    @resolver
    async def regenerate_socratic_questions(
        self, info: Info, decision_id: DecisionId
    ) -> list[SocraticQuestion]:
        """For the initiator, until the first answer. The old set stays on the record."""
        inquiry = info.context.use(InquiryService)
        return SocraticQuestion.all_of(await inquiry.regenerate_questions(uuid(decision_id)))
