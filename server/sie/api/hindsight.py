from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from sie.api.context import Info
from sie.api.decision_types import Decision
from sie.api.hindsight_types import Assumption
from sie.api.judgments import FlagResult
from sie.api.shared import First, QuestionId, resolver, resolver_as, uuid
from sie.learning import insights
from sie.questions.model import Category
from sie.services.assumptions import AssumptionService
from sie.services.bank import BankService
from sie.services.hindsight import HindsightService


@strawberry.type(description="A figure, with its sample size and its 95% interval.")
class Estimate:
    sample_size: int = field(description="How many observations it rests on.")
    value: float | None = field(description="Null if there are none.")
    low: float | None = field(description="Null if there are too few for an interval.")
    high: float | None = field(description="Null if there are too few for an interval.")


@strawberry.type(description="Stated confidence against outcomes, for a group of decisions.")
class CalibrationBand:
    label: str = field(description="A range of confidence, or a type of decision.")
    confidence: float = field(description="The mean stated, from 0 to 1.")
    success: Estimate = field(description="The share of those decisions that succeeded.")
    is_overconfident: bool = field(description="Whether the confidence lies above that interval.")


@strawberry.type(description="How the questions from one source have done.")
class QuestionSource:
    generated_by: str = field(description="dynamic-llm, evidence or hardcoded.")
    impact_rating: Estimate = field(description="The mean over questions, from 1 to 5.")
    stated_change: Estimate = field(description="Questions that someone said changed the decision.")
    inferred_change: Estimate = field(
        description="Of decisions with mostly such questions, those in which a leaning changed."
    )
    confidence_shift: Estimate = field(description="In those decisions, after less before.")


@strawberry.type(description="What questions have been worth. It shows no cause and effect.")
class QuestionImpact:
    sources: list[QuestionSource] = field(description="Model, evidence and defaults.")
    tokens: int = field(description="All that a model has used on questions.")
    model_questions_that_mattered: int = field(
        description="Those rated 4 or more on average, or said to have changed a decision."
    )
    value_per_thousand_tokens: float | None = field(description="The one over the other.")


@strawberry.type(description="How often the caller first answered with “I need more data”.")
class Deferral:
    category: Category = field(description="To this category of question.")
    share: Estimate = field(description="From 0 to 1.")


@strawberry.type(description="The caller's own habits. Nobody else can ask for them.")
class ReasoningPatterns:
    deferrals: list[Deferral] = field(description="One for each category.")
    calibration: list[CalibrationBand] = field(description="By range of confidence.")
    by_decision_type: list[CalibrationBand] = field(description="By type of decision.")


@strawberry.input(description="How an approved decision turned out.")
class OutcomeInput:
    decision_id: ID = field(description="The decision.")
    summary: str = field(description="What happened. Later decisions' questions may quote it.")
    succeeded: bool = field(description="Whether it did what it was meant to.")


@strawberry.type
class Query:
    @resolver_as(list[CalibrationBand])
    async def calibration(self, info: Info) -> list[insights.Band]:
        """The tenant's confidence against its outcomes. Not for Planners or Viewers."""
        return await info.context.use(HindsightService).calibration()

    @resolver_as(QuestionImpact)
    async def question_impact(self, info: Info) -> insights.Impact:
        """Model-written, evidence and default questions compared. Not for Planners or Viewers."""
        return await info.context.use(HindsightService).impact()

    @resolver_as(ReasoningPatterns)
    async def my_patterns(self, info: Info) -> insights.Patterns:
        """What the caller tends to defer, and where they are overconfident."""
        return await info.context.use(HindsightService).own_patterns()

    @resolver
    async def reasoning_bank(
        self,
        info: Info,
        about: Annotated[str, argument(description="A subject, in any words.")],
        succeeded: Annotated[bool | None, argument(description="Only this outcome.")] = None,
        first: Annotated[int, argument(description="At most 20.")] = 5,
    ) -> list[Decision]:
        """Approved decisions on a subject, nearest first. Each has its `reasoning`."""
        found = await info.context.use(BankService).search(about, succeeded, first)
        return await Decision.all_of(info, found)

    @resolver
    async def challenged_assumptions(self, info: Info, first: First = 20) -> list[Assumption]:
        """Those with an open alert, newest first."""
        found = await info.context.use(AssumptionService).alerted(first)
        return [Assumption.of(assumption) for assumption in found]


@strawberry.type
class Mutation:
    @resolver
    async def record_outcome(
        self,
        info: Info,
        given: Annotated[OutcomeInput, argument(name="input", description="The outcome.")],
    ) -> Decision:
        """For its responders, or an Admin. A later one takes its place."""
        hindsight = info.context.use(HindsightService)
        return await Decision.of(
            info,
            await hindsight.record_outcome(uuid(given.decision_id), given.summary, given.succeeded),
        )

    @resolver
    async def state_decision_change(
        self,
        info: Info,
        question_id: QuestionId,
        led_to_decision_change: Annotated[bool, argument(description="In your own view.")],
    ) -> FlagResult:
        """Say whether a question changed the decision."""
        hindsight = info.context.use(HindsightService)
        receipt = await hindsight.state_change(uuid(question_id), led_to_decision_change)
        return FlagResult.of(receipt, uuid(question_id))

    @resolver
    async def reaffirm_decision(
        self,
        info: Info,
        tripwire_id: Annotated[ID, argument(description="The alert.")],
        note: Annotated[str, argument(description="Why the decision stands.")],
    ) -> Decision:
        """For the alert's owner, or whoever manages the decision. Else, supersede it."""
        assumptions = info.context.use(AssumptionService)
        return await Decision.of(info, await assumptions.reaffirm(uuid(tripwire_id), note))
