from datetime import date, datetime
from typing import Annotated, Self

import strawberry
from strawberry import ID, argument, field

from sie.access.model import CollaboratorRole
from sie.api.context import Info
from sie.api.people import User
from sie.api.questions import SocraticQuestion
from sie.api.shared import (
    After,
    DecisionId,
    First,
    PageInfo,
    public_id,
    publish_enum,
    resolver,
    uuid,
)
from sie.decisions import complexity, model
from sie.services.decisions import DecisionService
from sie.storage.pages import PageRequest, cursor

publish_enum(
    model.DecisionStatus,
    "DecisionStatus",
    "How far a decision has come.",
    INQUIRY="Its questions are being answered.",
    EVALUATION="Its scenarios are being weighed.",
    APPROVED="A scenario was chosen, and the record is closed.",
    WITHDRAWN="It was dropped.",
    SUPERSEDED="A later decision took its place.",
)
publish_enum(
    CollaboratorRole,
    "CollaboratorRole",
    "A person's part in one decision.",
    INITIATOR="Opened it. Answers, and approves where no approver is named.",
    REVIEWER="Answers its questions.",
    APPROVER="Answers its questions and approves it.",
    CONTRIBUTOR="Adds context and scenarios.",
    OBSERVER="Reads.",
)


@strawberry.type(description="Someone who takes part in a decision.")
class Collaborator:
    user: User = field(description="Who.")
    role: CollaboratorRole = field(description="Their part.")


@strawberry.type(description="Whether a decision is routine or complex.")
class Complexity:
    is_routine: bool = field(description="In doubt, a decision is complex.")
    reasons: list[str] = field(description="What in its wording shows this.")


@strawberry.type(description="A choice that the organisation faces, and its record.")
class Decision:
    record: strawberry.Private[model.Decision]
    id: ID = field(description="The decision's ID.")
    title: str = field(description="The decision, in a line.")
    description: str = field(description="The situation, in the initiator's words.")
    decision_type: str = field(description="As the initiator gave it; else general.")
    scope: str = field(description="The product, site or team concerned.")
    options: list[str] = field(description="The courses on the table.")
    as_of: date | None = field(
        description="The day on which its evidence is cut off, if one was set."
    )
    external_ref: str | None = field(description="The caller's own key.")
    status: model.DecisionStatus = field(description="How far it has come.")
    created_at: datetime = field(description="When it was opened.")

    @resolver
    async def questions(self, info: Info) -> list[SocraticQuestion]:
        """Those that the caller may see."""
        return SocraticQuestion.all_of(await info.context.dossiers.load(self.record))

    @resolver
    def collaborators(self) -> list[Collaborator]:
        """In the order in which they joined."""
        return [
            Collaborator(user=User.of(it.user), role=it.role) for it in self.record.collaborators
        ]

    @resolver
    def complexity(self) -> Complexity:
        """Routine or complex, with reasons."""
        found = complexity.detect(self.record.brief)
        return Complexity(is_routine=found.is_routine, reasons=list(found.reasons))

    @classmethod
    def of(cls, it: model.Decision) -> Self:
        return cls(
            record=it,
            id=public_id(it.id),
            title=it.brief.title,
            description=it.brief.description,
            decision_type=it.brief.decision_type,
            scope=it.brief.scope,
            options=list(it.brief.options),
            as_of=it.brief.as_of,
            external_ref=it.external_ref,
            status=it.status,
            created_at=it.created_at,
        )


@strawberry.type(description="A decision in a list.")
class DecisionEdge:
    cursor: str = field(description="Pass it as `after` to go on from here.")
    node: Decision = field(description="The decision.")


@strawberry.type(description="A page of decisions.")
class DecisionConnection:
    edges: list[DecisionEdge] = field(description="Newest first.")
    page_info: PageInfo = field(description="Where the page ends.")


@strawberry.type
class Query:
    @resolver
    async def decision(self, info: Info, decision_id: DecisionId) -> Decision | None:
        """One decision. Null, with a NOT_FOUND error, if the caller cannot see it."""
        return Decision.of(await info.context.use(DecisionService).get(uuid(decision_id)))

    @resolver
    async def decisions(
        self,
        info: Info,
        first: First = 20,
        after: After = None,
        status: Annotated[model.DecisionStatus | None, argument(description="Only these.")] = None,
        search: Annotated[str | None, argument(description="Words that must all appear.")] = None,
    ) -> DecisionConnection:
        """The decisions that the caller may see, newest first."""
        decisions = info.context.use(DecisionService)
        page = await decisions.page(
            model.DecisionFilter(status, search), PageRequest.parse(first, after)
        )
        edges = [DecisionEdge(cursor=cursor(it), node=Decision.of(it)) for it in page.items]
        return DecisionConnection(edges=edges, page_info=PageInfo.of(page))
