from datetime import datetime
from typing import Annotated, Self

import strawberry
from strawberry import ID, argument, field

from sie.api.context import Info
from sie.api.evidence import ContextSnippet
from sie.api.shared import First, resolver, resolver_as, uuid
from sie.llm.model import RecordedRun
from sie.questions.model import Category
from sie.services import rollout
from sie.services.rollout import RolloutService


@strawberry.type(description="How far this tenant uses a language model.")
class ModelRollout:
    model: str | None = field(description="As provider:name. Null if none is configured.")
    is_enabled: bool = field(description="Whether the server has a model, and its flag is on.")
    percent: int = field(description="The share of decisions that get the model's help.")
    paused_because: str | None = field(description="Why the provider is being left alone.")


@strawberry.type(description="Why something that a model wrote was not used.")
class ModelRejection:
    reason: str = field(description="The check that it failed.")


@strawberry.type(description="One request for a model's help.")
class ModelRun:
    id: ID = field(description="The run's ID.")
    decision_id: ID = field(description="Its decision.")
    purpose: str = field(description="questions, scenarios or backfill.")
    model: str = field(description="As provider:name.")
    prompt_version: str = field(description="Changes with the prompt's wording.")
    input_tokens: int = field(description="As the provider counted them, over all attempts.")
    output_tokens: int = field(description="As the provider counted them, over all attempts.")
    latency_ms: int = field(description="Over all attempts.")
    attempts: int = field(description="0 for a cached draft, or while the provider is left alone.")
    fault: str | None = field(description="What went wrong, and what to do about it.")
    proposed: int = field(description="How many questions or statements it wrote.")
    rejections: list[ModelRejection] = field(description="One for each that failed a check.")
    created_at: datetime = field(description="When.")


@strawberry.type(description="Written by a model afterwards. Nobody was asked it at the time.")
class LaterQuestion:
    category: Category = field(description="Which of the five it is.")
    premise: str | None = field(description="The fact that it rests on: one dated quotation.")
    ask: str = field(description="The question itself.")
    context_snippets: list[ContextSnippet] = field(description="The passages that it cites.")
    added_at: datetime = field(description="When the backfill added it.")

    @classmethod
    def of(cls, it: rollout.LaterQuestion) -> Self:
        return cls(
            category=it.draft.category,
            premise=it.draft.premise,
            ask=it.draft.ask,
            context_snippets=[ContextSnippet.of(each) for each in it.draft.context_snippets],
            added_at=it.added_at,
        )


@strawberry.type
class Query:
    @resolver_as(ModelRollout)
    async def model_rollout(self, info: Info) -> rollout.Rollout:
        """For Admins and Auditors."""
        return await info.context.use(RolloutService).status()

    @resolver_as(list[ModelRun])
    async def model_runs(
        self,
        info: Info,
        decision_id: Annotated[ID | None, argument(description="Only this decision's.")] = None,
        first: First = 20,
    ) -> list[RecordedRun]:
        """For Admins and Auditors. Newest first."""
        return await info.context.use(RolloutService).runs(uuid(decision_id), first)


@strawberry.type
class Mutation:
    @resolver_as(ModelRollout)
    async def set_model_rollout(
        self, info: Info, percent: Annotated[int, argument(description="From 0 to 100.")]
    ) -> rollout.Rollout:
        """For Admins. At 0, no more text goes to the model, from the next request on."""
        return await info.context.use(RolloutService).set_percent(percent)

    @resolver
    async def backfill_questions(
        self, info: Info, limit: Annotated[int, argument(description="At most this many.")] = 100
    ) -> int:
        """For Admins. Queues `laterQuestions` for the newest decisions that have none by a model,
        and says how many.
        """
        return await info.context.use(RolloutService).start_backfill(limit)
