"""The fields of a decision that need nothing but its own row and its tags."""

from collections.abc import Sequence
from datetime import date, datetime

import strawberry
from strawberry import ID, field

from sie.api.labels import Tag
from sie.api.shared import public_id, publish_enum, resolver, resolver_as
from sie.decisions import complexity, model, tags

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


@strawberry.type(description="Whether a decision is routine or complex.")
class Complexity:
    is_routine: bool = field(description="In doubt, a decision is complex.")
    reasons: list[str] = field(description="What in its wording shows this.")


@strawberry.type
class Summary:
    """Methods, so that a page of decisions pays only for the fields that it selects."""

    record: strawberry.Private[model.Decision]

    @resolver
    def id(self) -> ID:
        """The decision's ID."""
        return public_id(self.record.id)

    @resolver
    def title(self) -> str:
        """The decision, in a line."""
        return self.record.brief.title

    @resolver
    def description(self) -> str:
        """The situation, in the initiator's words."""
        return self.record.brief.description

    @resolver
    def decision_type(self) -> str:
        """As the initiator gave it; else general."""
        return self.record.brief.decision_type

    @resolver
    def scope(self) -> str:
        """The product, site or team concerned."""
        return self.record.brief.scope

    @resolver
    def options(self) -> list[str]:
        """The courses on the table."""
        return list(self.record.brief.options)

    @resolver
    def as_of(self) -> date | None:
        """The day on which its evidence is cut off, if one was set."""
        return self.record.brief.as_of

    @resolver
    def external_ref(self) -> str | None:
        """The caller's own key."""
        return self.record.external_ref

    @resolver
    def status(self) -> model.DecisionStatus:
        """How far it has come."""
        return self.record.status

    @resolver
    def created_at(self) -> datetime:
        """When it was opened."""
        return self.record.created_at

    @resolver
    def approved_at(self) -> datetime | None:
        """When it was approved, if it was."""
        return self.record.approved_at

    @resolver
    def superseded_by_id(self) -> ID | None:
        """The decision that took its place."""
        return public_id(successor) if (successor := self.record.superseded_by) else None

    @resolver
    def closing_reason(self) -> str | None:
        """Why it was withdrawn or superseded."""
        return self.record.closing_reason

    @resolver_as(list[Tag])
    def tags(self) -> Sequence[tags.Tag]:
        """By name."""
        return self.record.tags

    @resolver
    def complexity(self) -> Complexity:
        """Routine or complex, with reasons."""
        found = complexity.detect(self.record.brief)
        return Complexity(is_routine=found.is_routine, reasons=list(found.reasons))
