from datetime import date
from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from sie.api.context import Info
from sie.api.decision_types import Decision
from sie.api.shared import (
    After,
    DecisionId,
    First,
    PageInfo,
    resolver,
    uuid,
)
from sie.decisions import model
from sie.services.decisions import DecisionService
from sie.services.exporting import ExportService
from sie.storage.pages import PageRequest, cursor


@strawberry.type(description="A decision in a list.")
class DecisionEdge:
    node: Decision = field(description="The decision.")

    @resolver
    def cursor(self) -> str:
        """Pass it as `after` to go on from here."""
        return cursor(self.node.record)


@strawberry.type(description="A page of decisions.")
class DecisionConnection:
    edges: list[DecisionEdge] = field(description="Newest first.")
    page_info: PageInfo = field(description="Where the page ends.")


@strawberry.input(description="Conditions that must all hold.")
class DecisionFilter:
    tag: str | None = field(default=None, description="A tag's name.")
    decision_type: str | None = field(default=None, description="In any letter case.")
    collaborator_id: ID | None = field(default=None, description="Someone who takes part.")
    created_from: date | None = field(default=None, description="On or after this day, in UTC.")
    created_to: date | None = field(default=None, description="On or before this day, in UTC.")
    external_ref: str | None = field(default=None, description="The caller's own key.")
    awaiting_me: bool | None = field(
        default=None, description="Whether it waits for the caller's answers or approval."
    )


Status = Annotated[model.DecisionStatus | None, argument(description="Only these.")]
Search = Annotated[str | None, argument(description="Words that must all appear in its wording.")]
Where = Annotated[DecisionFilter | None, argument(name="filter", description="Further conditions.")]


def _filter(status: Status, search: Search, where: Where) -> model.DecisionFilter:
    conditions = vars(where or DecisionFilter())
    conditions = conditions | {"collaborator_id": uuid(conditions["collaborator_id"])}
    return model.DecisionFilter(status, search, **conditions)


@strawberry.type
class Query:
    @resolver
    async def decision(self, info: Info, decision_id: DecisionId) -> Decision | None:
        """One decision. Null, with a NOT_FOUND error, if the caller cannot see it."""
        async with info.context.use(DecisionService).at_one_moment() as decisions:
            found = await decisions.get(uuid(decision_id))
            return (await Decision.all_of(info, [found], through=decisions))[0]

    @resolver
    async def decisions(
        self,
        info: Info,
        first: First = 20,
        after: After = None,
        status: Status = None,
        search: Search = None,
        where: Where = None,
    ) -> DecisionConnection:
        """The decisions that the caller may see, newest first."""
        wanted = _filter(status, search, where)
        async with info.context.use(DecisionService).at_one_moment() as decisions:
            request = PageRequest.parse(first, after)
            page = await decisions.page(wanted, request, Decision.parts_needed(info))
            nodes = await Decision.all_of(info, page.items, through=decisions)
        edges = [DecisionEdge(node=it) for it in nodes]
        return DecisionConnection(edges=edges, page_info=PageInfo.of(page))

    @resolver
    async def export_decision(self, info: Info, decision_id: DecisionId) -> str:
        """A Markdown record in the style of MADR, with what the caller may see."""
        return await info.context.use(ExportService).record(uuid(decision_id))

    @resolver
    async def export_decisions(
        self, info: Info, status: Status = None, search: Search = None, where: Where = None
    ) -> str:
        """Every matching decision, as CSV. Text that looks like a formula gets a leading '."""
        return await info.context.use(ExportService).table(_filter(status, search, where))


@strawberry.type
class Mutation:
    @resolver
    async def withdraw_decision(
        self,
        info: Info,
        decision_id: DecisionId,
        reason: Annotated[str, argument(description="Why.")],
    ) -> Decision:
        """Drop an open decision. Its record stays."""
        return await Decision.of(
            info, await info.context.use(DecisionService).withdraw(uuid(decision_id), reason)
        )

    @resolver
    async def supersede_decision(
        self,
        info: Info,
        decision_id: DecisionId,
        successor_id: Annotated[ID, argument(description="The decision that takes its place.")],
        reason: Annotated[str | None, argument(description="Why.")] = None,
    ) -> Decision:
        """Mark an open or approved decision as replaced by another."""
        decisions = info.context.use(DecisionService)
        return await Decision.of(
            info, await decisions.supersede(uuid(decision_id), uuid(successor_id), reason)
        )
