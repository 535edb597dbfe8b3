from datetime import date
from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from sie.api.context import Info
from sie.api.decision_types import Decision
from sie.api.shared import DecisionId, resolver, resolver_as, uuid
from sie.approvals import model
from sie.scenarios.model import Statement
from sie.services.approval import ApprovalService


@strawberry.type(description="What approval shows of a scenario to all who may see the decision.")
class PublishedScenario:
    scenario_id: ID = field(description="The scenario.")
    title: str = field(description="Its title.")
    optimizes_for: list[str] = field(description="Without names or citations.")
    sacrifices: list[str] = field(description="Without names or citations.")
    fingerprint: str = field(description="Of this text. Pass it in ApprovalInput.previewed.")


@strawberry.input(description="Where one of the scenario's unresolved questions stands.")
class UnresolvedStateInput:
    question: str = field(description="As in the scenario's unresolvedQuestions.")
    state: model.Resolution = field(description="Where it stands.")
    note: str = field(default="", description="The answer, or why you go ahead without one.")


@strawberry.input(description="The choice of one scenario.")
class ApprovalInput:
    decision_id: ID = field(description="The decision.")
    scenario_id: ID = field(description="The scenario to carry out.")
    justification: str = field(description="Why this one.")
    optimizes_for: list[str] | None = field(
        default=None,
        description="The approver's own statement of the trade-off; "
        "required where the scenario states none.",
    )
    sacrifices: list[str] | None = field(default=None, description="Its other side.")
    unresolved: list[UnresolvedStateInput] | None = field(
        default=None, description="A question left out is recorded as OPEN."
    )
    review_date: date | None = field(
        default=None, description="When to ask how it turned out. By default, in 90 days."
    )
    previewed: list[str] | None = field(
        default=None,
        description="Every fingerprint in approvalPreview. "
        "If the text has changed since, approval fails with CONFLICT.",
    )


@strawberry.type
class Query:
    @resolver_as(list[PublishedScenario])
    async def approval_preview(self, info: Info, decision_id: DecisionId) -> list[model.Published]:
        """For the approver: the text that approval would publish, to Viewers too."""
        return await info.context.use(ApprovalService).preview(uuid(decision_id))


@strawberry.type
class Mutation:
    @resolver
    async def approve_decision(
        self,
        info: Info,
        given: Annotated[ApprovalInput, argument(name="input", description="The choice.")],
    ) -> Decision:
        """Select a scenario, and freeze it with the judgments and the state vector."""
        approvals = info.context.use(ApprovalService)
        choice = model.Choice(
            *(uuid(given.scenario_id), given.justification, given.optimizes_for, given.sacrifices),
            [
                model.UnresolvedState(Statement(it.question), it.state, it.note)
                for it in given.unresolved or ()
            ],
            given.review_date,
            given.previewed,
        )
        return await Decision.of(info, await approvals.approve(uuid(given.decision_id), choice))
