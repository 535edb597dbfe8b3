"""Working on a decision together."""

from typing import Annotated

import strawberry
from strawberry import ID, argument

from sie.access.model import CollaboratorRole
from sie.api.context import Info
from sie.api.decision_types import Decision
from sie.api.people import User
from sie.api.question_types import SocraticQuestion
from sie.api.shared import DecisionId, QuestionId, UserId, resolver, uuid
from sie.api.team_types import Comment
from sie.judgments.stances import Moment
from sie.services.collaboration import CollaborationService
from sie.services.discussion import DiscussionService

TagId = Annotated[ID, argument(description="The tag.")]
Tagged = Annotated[bool, argument(description="False takes the tag off.")]
Preference = Annotated[bool | None, argument(description="Left out, it stays as it is.")]


@strawberry.type
class Mutation:
    @resolver
    async def add_collaborator(
        self,
        info: Info,
        decision_id: DecisionId,
        user_id: UserId,
        role: Annotated[CollaboratorRole, argument(description="Their part.")],
    ) -> Decision:
        """Add someone, or change their part. For the initiator, the approver or an Admin."""
        team = info.context.use(CollaborationService)
        return await Decision.of(info, await team.add(uuid(decision_id), uuid(user_id), role))

    @resolver
    async def remove_collaborator(
        self, info: Info, decision_id: DecisionId, user_id: UserId
    ) -> Decision:
        """Take someone off a decision. What they said stays."""
        team = info.context.use(CollaborationService)
        return await Decision.of(info, await team.remove(uuid(decision_id), uuid(user_id)))

    @resolver
    async def replace_collaborator(
        self,
        info: Info,
        decision_id: DecisionId,
        user_id: UserId,
        successor_id: Annotated[ID, argument(description="Who takes over.")],
    ) -> Decision:
        """Hand someone's part to a colleague. They become an observer, and what they said stays."""
        team = info.context.use(CollaborationService)
        return await Decision.of(
            info, await team.hand_over(uuid(decision_id), uuid(user_id), uuid(successor_id))
        )

    @resolver
    async def remind_responders(self, info: Info, decision_id: DecisionId) -> list[User]:
        """Notify those who still owe an answer, and return them."""
        reminded = await info.context.use(CollaborationService).remind(uuid(decision_id))
        return [User.of(user) for user in reminded]

    @resolver
    async def set_notification_preferences(
        self,
        info: Info,
        decision_id: DecisionId,
        notify_on_status_change: Preference = None,
        notify_on_new_comment: Preference = None,
        notify_on_scenario_added: Preference = None,
    ) -> Decision:
        """The caller's own, on a decision that they take part in."""
        given = {
            "notify_on_status_change": notify_on_status_change,
            "notify_on_new_comment": notify_on_new_comment,
            "notify_on_scenario_added": notify_on_scenario_added,
        }
        changes = {name: value for name, value in given.items() if value is not None}
        team = info.context.use(CollaborationService)
        return await Decision.of(info, await team.set_preferences(uuid(decision_id), **changes))

    @resolver
    async def record_stance(
        self,
        info: Info,
        decision_id: DecisionId,
        moment: Annotated[Moment, argument(description="Before or after your answers.")],
        confidence: Annotated[int, argument(description="From 0 to 100.")],
        leaning: Annotated[str | None, argument(description="The option that you favour.")] = None,
    ) -> Decision:
        """Say how sure you are that the decision will turn out well, and which way you lean."""
        discussion = info.context.use(DiscussionService)
        return await Decision.of(
            info, await discussion.record_stance(uuid(decision_id), moment, confidence, leaning)
        )

    @resolver
    async def add_comment(
        self,
        info: Info,
        decision_id: DecisionId,
        text: Annotated[str, argument(description="Plain text.")],
    ) -> Comment:
        """Comment on a decision, before or after its approval."""
        return Comment.of(
            await info.context.use(DiscussionService).comment(uuid(decision_id), text)
        )

    @resolver
    async def tag_decision(
        self, info: Info, decision_id: DecisionId, tag_id: TagId, tagged: Tagged = True
    ) -> Decision:
        """Put a tag on a decision, or take it off."""
        discussion = info.context.use(DiscussionService)
        return await Decision.of(
            info, await discussion.tag_decision(uuid(decision_id), uuid(tag_id), tagged)
        )

    @resolver
    async def tag_question(
        self, info: Info, question_id: QuestionId, tag_id: TagId, tagged: Tagged = True
    ) -> SocraticQuestion:
        """Put a tag on a question, or take it off."""
        discussion = info.context.use(DiscussionService)
        case, question = await discussion.tag_question(uuid(question_id), uuid(tag_id), tagged)
        return SocraticQuestion.of(case, question)
