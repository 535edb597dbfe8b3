from datetime import date, datetime
from typing import Self

import strawberry
from strawberry import ID, field

from sie.api.context import Info
from sie.api.evidence import ContextSnippet
from sie.api.labels import Tag
from sie.api.people import User
from sie.api.shared import public_id, publish_enum, resolver, resolver_as
from sie.decisions import tags
from sie.judgments import model as answers
from sie.questions import model
from sie.services.discussion import DiscussionService
from sie.services.dossier import Dossier
from sie.services.inquiry import InquiryService
from sie.simplicity.strategy import Strategy, investigation_strategy

publish_enum(
    model.Category,
    "QuestionCategory",
    "Each decision has one required question of each.",
    ASSUMPTIONS="What the plan takes for granted.",
    PERSPECTIVES="Whose voice is missing.",
    TRADE_OFFS="A forced choice between two goals.",
    FAILURE_MODES="What could go wrong.",
    SECOND_ORDER_EFFECTS="What follows from the first move.",
)
publish_enum(
    Strategy,
    "InvestigationStrategy",
    "How an unknown is resolved, and so the shape of a good answer.",
    NAME="Name a person, group or thing.",
    NUMBER="Measure or look up a figure.",
    DATE="Fix a date.",
    CHOICE="Choose among those given.",
    CONFIRMATION="Say yes or no.",
    DESCRIPTION="Describe it in a line.",
)


@strawberry.type(description="One version of a person's answer.")
class JudgmentRevision:
    response_text: str = field(name="userResponse", description="Their words.")
    needs_more_data: bool = field(description="Whether they could not answer yet.")
    answered_at: datetime = field(description="When.")


@strawberry.type(description="One person's latest answer to a question.")
class Judgment:
    record: strawberry.Private[answers.Judgment]
    id: ID = field(description="A revised answer has a new ID.")
    user: User = field(description="Who gave it.")
    user_response: str = field(description="Their words.")
    needs_more_data: bool = field(description="Whether they said that they cannot answer yet.")
    data_owner: User | None = field(description="Who is to get the missing data.")
    data_due: date | None = field(description="By when.")
    answered_at: datetime = field(description="When.")
    after_seeing_others: bool = field(description="Whether colleagues' answers were open to them.")
    after_reveal: bool = field(description="Whether they had already seen the scenarios.")

    @resolver_as(list[JudgmentRevision])
    async def revisions(self, info: Info) -> list[answers.Revision]:
        """This answer and those that it replaced, oldest first."""
        return await info.context.load(InquiryService, InquiryService.revisions, self.record)

    @classmethod
    def of(cls, it: answers.Judgment) -> Self:
        return cls(
            id=public_id(it.id),
            user=User.of(it.user),
            user_response=it.response_text,
            needs_more_data=it.needs_more_data,
            data_owner=User.maybe(it.data_owner),
            data_due=it.data_due,
            answered_at=it.answered_at,
            after_seeing_others=it.after_seeing_others,
            after_reveal=it.after_reveal,
            record=it,
        )


@strawberry.type(description="A premise from the documents, and one thing to find out.")
class SocraticQuestion:
    case: strawberry.Private[Dossier]
    record: strawberry.Private[model.Question]
    # A `model.Listed` has these too, and stands in where nothing else is selected.
    id: ID = field(description="Equal to questionId; Apollo's cache looks for it.")
    question_id: ID = field(description="The question's ID.")
    decision_id: ID = field(description="Its decision.")
    question_text: str = field(description="The premise, where there is one, and then the ask.")
    category: model.Category = field(description="Which of the five it is.")
    required_response: bool = field(description="False for an optional follow-up.")

    @resolver
    def premise(self) -> str | None:
        """The fact that it rests on: one dated quotation."""
        return self.record.premise

    @resolver
    def ask(self) -> str:
        """The question itself: one concept, one question mark."""
        return self.record.ask

    @resolver
    def generated_by(self) -> str:
        """dynamic-llm, evidence or hardcoded."""
        return self.record.generated_by

    @resolver
    def kind(self) -> str:
        """The kind of finding that it rests on, such as dated_cliff."""
        return self.record.kind

    @resolver
    def user_response(self) -> str | None:
        """The caller's own latest answer."""
        return own.response_text if (own := self._own) else None

    @resolver
    def needs_more_data(self) -> bool | None:
        """Whether that answer asks for more data."""
        return own.needs_more_data if (own := self._own) else None

    @resolver
    def answered_at(self) -> datetime | None:
        """When the caller gave it."""
        return own.answered_at if (own := self._own) else None

    @resolver
    def impact_rating(self) -> int | None:
        """The caller's own latest rating, from 1 to 5."""
        return rated.impact_rating if (rated := self._rated) else None

    @resolver
    def led_to_decision_change(self) -> bool | None:
        """As the caller has stated it."""
        return rated.led_to_decision_change if (rated := self._rated) else None

    @resolver
    def context_snippets(self) -> list[ContextSnippet]:
        """The passages that it cites. A default question cites none."""
        return [ContextSnippet.of(snippet) for snippet in self.record.context_snippets]

    @resolver
    def judgments(self) -> list[Judgment]:
        """Each person's latest answer, as far as the caller may see it."""
        return [Judgment.of(judgment) for judgment in self.case.judgments_on(self.record)]

    @resolver
    def answered_by(self) -> list[User]:
        """Who has answered. This is never sealed."""
        return [User.of(user) for user in self.case.answered_by(self.record)]

    @resolver_as(list[Tag])
    async def tags(self, info: Info) -> list[tags.Tag]:
        """By name."""
        return await info.context.load(
            DiscussionService, DiscussionService.question_tags, self.record
        )

    @resolver
    def strategy(self) -> Strategy:
        """The shape of a good answer."""
        return investigation_strategy(self.record.ask)

    @resolver
    def prerequisite_ids(self) -> list[ID]:
        """The questions that are best answered before this one."""
        return [public_id(it.id) for it in self.case.prerequisites_of(self.record)]

    @property
    def _own(self) -> answers.Judgment | None:
        return self.case.own_answers.get(self.record.id)

    @property
    def _rated(self) -> answers.Rating | None:
        return self.case.ratings.get(self.record.id)

    @classmethod
    def of(cls, case: Dossier, it: model.Question) -> Self:
        id_ = public_id(it.id)
        return cls(
            case=case,
            record=it,
            id=id_,
            question_id=id_,
            decision_id=public_id(it.decision_id),
            question_text=it.text,
            category=it.category,
            required_response=it.required,
        )

    @classmethod
    def all_of(cls, case: Dossier) -> list[Self]:
        return [cls.of(case, question) for question in case.questions]
