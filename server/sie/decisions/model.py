from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date, datetime
from enum import StrEnum
from textwrap import wrap
from typing import NamedTuple
from uuid import UUID

from sie.access import policy
from sie.access.model import CollaboratorRole
from sie.decisions.tags import Tag
from sie.errors import BadInputError
from sie.identity.model import User
from sie.storage.days import checked_day
from sie.text import inputs

MAX_OPTIONS = 12
_OPENING_CHARS = 120


class DecisionStatus(StrEnum):
    INQUIRY = "inquiry"
    EVALUATION = "evaluation"
    APPROVED = "approved"
    WITHDRAWN = "withdrawn"
    SUPERSEDED = "superseded"

    @property
    def is_open(self) -> bool:
        return self in (DecisionStatus.INQUIRY, DecisionStatus.EVALUATION)


@dataclass(frozen=True, slots=True)
class Brief:
    """A decision in its initiator's own words: all that evidence and questions are drawn from."""

    title: str
    description: str = ""
    decision_type: str = "general"
    scope: str = ""
    options: tuple[str, ...] = ()
    as_of: date | None = None

    @property
    def day(self) -> date:
        return self.as_of or date.today()  # noqa: DTZ011

    @property
    def headline(self) -> str:
        kind = "" if self.decision_type == "general" else self.decision_type.replace("_", " ")
        return "; ".join(filter(None, (self.title, self.scope, kind)))

    @property
    def text(self) -> str:
        parts = (self.title, self.description, self.scope, *self.options)
        return " ".join(part if part[-1] in ".?!" else f"{part}." for part in parts if part)


@dataclass(frozen=True, slots=True)
class Description:
    """A brief as it was sent, with any part left out."""

    title: str | None = None
    description: str | None = None
    decision_type: str | None = None
    scope: str | None = None
    options: Sequence[str] | None = None
    as_of: date | None = None

    def checked(self) -> Brief:
        description = inputs.optional_text("description", self.description)
        if self.title is None and not description:
            raise BadInputError("Give a title for a new decision, or the decisionId of an old one.")
        title = _opening(description) if self.title is None else self.title
        decision_type = inputs.optional_text(
            "decisionType", self.decision_type, inputs.MAX_NAME_CHARS
        )
        return Brief(
            inputs.required_text("title", title, inputs.MAX_TITLE_CHARS),
            description,
            decision_type or "general",
            inputs.optional_text("scope", self.scope, inputs.MAX_TITLE_CHARS),
            inputs.text_list("options", self.options, inputs.MAX_TITLE_CHARS, MAX_OPTIONS),
            checked_day("asOf", self.as_of),
        )

    def agrees_with(self, brief: Brief) -> bool:
        given = {name: value for name, value in asdict(self).items() if value is not None}
        return Description(**asdict(brief) | given).checked() == brief


def _opening(description: str) -> str:
    """Cut between words, or anywhere in a script that has no spaces."""
    first, *rest = wrap(" ".join(description.split()), _OPENING_CHARS)
    return f"{first}…" if rest else first


@dataclass(frozen=True, slots=True)
class Preferences:
    notify_on_status_change: bool = True
    notify_on_new_comment: bool = True
    notify_on_scenario_added: bool = True


@dataclass(frozen=True, slots=True)
class Collaborator:
    user: User
    role: CollaboratorRole
    joined_unsealed: bool = False
    preferences: Preferences = Preferences()


@dataclass(frozen=True, slots=True)
class Decision:
    id: UUID
    brief: Brief
    external_ref: str | None
    status: DecisionStatus
    created_by: UUID
    created_at: datetime
    collaborators: tuple[Collaborator, ...] = ()
    tags: tuple[Tag, ...] = ()
    approved_at: datetime | None = None
    superseded_by: UUID | None = None
    closing_reason: str | None = None
    routine_may_skip_gate: bool = False

    @property
    def is_open(self) -> bool:
        return self.status.is_open

    @property
    def responders(self) -> list[User]:
        return [it.user for it in self.collaborators if policy.is_responder(it.user, it.role)]

    @property
    def has_approver(self) -> bool:
        return any(self.seat_of(user) is CollaboratorRole.APPROVER for user in self.responders)

    def collaborator(self, user_id: UUID) -> Collaborator | None:
        return next((each for each in self.collaborators if each.user.id == user_id), None)

    def seat_of(self, user: User) -> CollaboratorRole | None:
        collaborator = self.collaborator(user.id)
        return collaborator.role if collaborator else None


class Parts(NamedTuple):
    """Which of a decision's dearer parts are to be read. Left out, each reads as empty."""

    team: bool = True
    tags: bool = True


WHOLE = Parts()


@dataclass(frozen=True, slots=True)
class DecisionFilter:
    status: DecisionStatus | None = None
    search: str | None = None
    tag: str | None = None
    decision_type: str | None = None
    collaborator_id: UUID | None = None
    created_from: date | None = None
    created_to: date | None = None
    external_ref: str | None = None
    awaiting_me: bool | None = None

    def checked(self) -> "DecisionFilter":
        def text(name: str, value: str | None) -> str | None:
            return inputs.optional_text(name, value, inputs.MAX_TITLE_CHARS) or None

        # A blank reference must find nothing, and not every decision.
        reference = self.external_ref and (text("externalRef", self.external_ref) or "")
        return replace(
            self,
            search=text("search", self.search),
            tag=text("tag", self.tag),
            decision_type=text("decisionType", self.decision_type),
            external_ref=reference,
        )
