"""Checking a question's wording, and a tenant's default questions."""

from typing import Annotated

import strawberry
from strawberry import argument, field

from sie.api.context import Info
from sie.api.shared import resolver, resolver_as
from sie.questions.model import Category
from sie.services.analysis import AnalysisService
from sie.simplicity.assessment import Assessment

DecisionType = Annotated[str, argument(description="Such as pricing or S&OP, in any spelling.")]


@strawberry.type(description="Whether a question can be answered in one step.")
class QuestionAssessment:
    acceptable: bool = field(description="Whether the inquiry would show it.")
    primary_concept_count: int = field(description="How many things it asks for.")
    compound_question_signals: list[str] = field(description="The signs that it bundles several.")
    abstract_term_count: int = field(description="How many abstract terms it uses.")
    cognitive_load: float = field(description="From 0 to 1. It is acceptable below 0.5.")
    reasons: list[str] = field(description="The verdict in plain sentences.")


@strawberry.type(description="What is asked where the documents offer nothing better.")
class DefaultQuestion:
    category: Category = field(description="Its category.")
    ask: str = field(description="Its wording.")
    is_own: bool = field(description="Whether the tenant has replaced the built-in one.")


@strawberry.input(description="A tenant's own default question.")
class DefaultQuestionInput:
    category: Category = field(description="The category that it stands in.")
    ask: str = field(description="It must pass assessQuestion, and not steer the answer.")


async def _defaults(info: Info, decision_type: str) -> list[DefaultQuestion]:
    found = await info.context.use(AnalysisService).default_questions(decision_type)
    return [DefaultQuestion(category=category, ask=ask, is_own=own) for category, ask, own in found]


@strawberry.type
class Query:
    @resolver_as(QuestionAssessment)
    async def assess_question(
        self, info: Info, text: Annotated[str, argument(description="The question.")]
    ) -> Assessment:
        """Check a question against the rules that every ask must pass."""
        return await info.context.use(AnalysisService).assess_question(text)

    @resolver
    async def default_questions(
        self, info: Info, decision_type: DecisionType
    ) -> list[DefaultQuestion]:
        """The five defaults for a type of decision."""
        return await _defaults(info, decision_type)


@strawberry.type
class Mutation:
    @resolver
    async def set_default_questions(
        self,
        info: Info,
        decision_type: DecisionType,
        questions: Annotated[list[DefaultQuestionInput], argument(description="Up to five.")],
    ) -> list[DefaultQuestion]:
        """For Admins. A category left out goes back to its built-in question."""
        asks = [(question.category, question.ask) for question in questions]
        await info.context.use(AnalysisService).set_default_questions(decision_type, asks)
        return await _defaults(info, decision_type)
