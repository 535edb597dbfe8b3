"""The people on a decision, and how far each has come."""

from datetime import datetime
from typing import Self

import strawberry
from strawberry import ID, field

from sie.access import policy
from sie.access.model import CollaboratorRole
from sie.api.people import User
from sie.api.question_types import Judgment, SocraticQuestion
from sie.api.shared import public_id, publish_enum
from sie.decisions import comments, model
from sie.judgments import stances
from sie.judgments.disagreement import Difference
from sie.services.dossier import Dossier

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
publish_enum(
    stances.Moment,
    "StanceMoment",
    "When a stance is taken.",
    BEFORE="Before the person's first answer.",
    AFTER="After their last.",
)
publish_enum(
    Difference,
    "DisagreementKind",
    "How answers differ.",
    NUMBERS="They give figures more than a tenth apart.",
    CHOICES="They choose different sides.",
)


@strawberry.type(description="Someone who takes part in a decision.")
class Collaborator:
    user: User = field(description="Who.")
    role: CollaboratorRole = field(description="Their part.")

    @classmethod
    def of(cls, it: model.Collaborator) -> Self:
        return cls(user=User.of(it.user), role=it.role)


@strawberry.type(description="What a collaborator wants to hear of.")
class NotificationPreferences:
    notify_on_status_change: bool = field(description="The status changes.")
    notify_on_new_comment: bool = field(description="Someone comments.")
    notify_on_scenario_added: bool = field(description="A scenario is added.")


@strawberry.type(description="The caller's part in a decision.")
class Participation:
    role: CollaboratorRole | None = field(description="Null if they are not a collaborator.")
    is_awaited: bool = field(description="Whether it waits for their answers or approval.")
    can_answer: bool = field(description="Whether they are a responder, and it is open.")
    can_edit_scenarios: bool = field(description="Once they have passed the gate.")
    can_approve: bool = field(description="Once they have passed the gate.")
    can_manage: bool = field(description="Its people, and withdrawing or superseding it.")
    preferences: model.Preferences | None = field(
        graphql_type=NotificationPreferences | None, description="For a collaborator."
    )

    @classmethod
    def of(cls, case: Dossier) -> Self:
        seated, is_open = case.decision.collaborator(case.reader.id), case.decision.is_open
        return cls(
            role=case.seat,
            is_awaited=case.awaits_reader,
            can_answer=is_open and case.is_responder,
            can_edit_scenarios=is_open and policy.may_edit_scenarios(case.reader, case.seat),
            can_approve=case.may_approve,
            can_manage=policy.may_manage(case.reader, case.seat),
            preferences=seated.preferences if seated else None,
        )


@strawberry.type(description="How far one responder has come with the required questions.")
class ResponderProgress:
    user: User = field(description="Who.")
    answered_question_ids: list[ID] = field(description="Those that they have answered.")
    awaited_question_ids: list[ID] = field(description="Those that they can see and still owe.")

    @classmethod
    def all_of(cls, case: Dossier) -> list[Self]:
        return [
            cls(
                user=User.of(user),
                answered_question_ids=[public_id(it.id) for it in answered],
                awaited_question_ids=[public_id(it.id) for it in awaited],
            )
            for user, answered, awaited in case.progress()
        ]


@strawberry.type(description="Answers to one question that do not agree.")
class Disagreement:
    question: SocraticQuestion = field(description="The question.")
    kind: Difference = field(description="How they differ.")
    judgments: list[Judgment] = field(description="The answers that take a side or give a figure.")
    follow_up: SocraticQuestion | None = field(description="One optional question on it.")

    @classmethod
    def all_of(cls, case: Dossier) -> list[Self]:
        return [
            cls(
                question=SocraticQuestion.of(case, it.question),
                kind=it.difference,
                judgments=[Judgment.of(judgment) for judgment in it.judgments],
                follow_up=SocraticQuestion.of(case, next_)
                if (next_ := case.follow_up_on(it))
                else None,
            )
            for it in case.disagreements
        ]


@strawberry.type(description="How sure a person was, and which way they leaned.")
class Stance:
    user: User = field(description="Who.")
    moment: stances.Moment = field(description="Before or after the inquiry.")
    confidence: int = field(description="Their chance, in percent, that it will turn out well.")
    leaning: str | None = field(description="The option that they favoured, if any.")

    @classmethod
    def of(cls, it: stances.Stance) -> Self:
        return cls(
            user=User.of(it.user), moment=it.moment, confidence=it.confidence, leaning=it.leaning
        )


@strawberry.type(description="A remark on a decision. Comments are not sealed.")
class Comment:
    id: ID = field(description="The comment's ID.")
    user: User = field(description="Who wrote it.")
    text: str = field(description="Their words.")
    created_at: datetime = field(description="When.")

    @classmethod
    def of(cls, it: comments.Comment) -> Self:
        return cls(
            id=public_id(it.id), user=User.of(it.user), text=it.text, created_at=it.created_at
        )
