"""The inbox and the change feed, to poll or to subscribe to."""

from collections.abc import AsyncGenerator
from datetime import datetime
from typing import Annotated, Self

import strawberry
from strawberry import ID, argument, field

from sie.api.context import Info
from sie.api.people import User
from sie.api.shared import After, First, PageInfo, public_id, publish_enum, resolver, stream, uuid
from sie.audit import feed
from sie.notifications import model
from sie.services import following
from sie.services.following import FollowingService
from sie.storage.pages import PageRequest, cursor

publish_enum(
    model.Kind,
    "NotificationKind",
    "What a notification is about.",
    QUESTIONS_READY="A decision's questions are there to read.",
    ANSWER_AWAITED="The reader owes an answer.",
    SCENARIO_ADDED="There is a new scenario.",
    COMMENT="Someone has commented.",
    STATUS_CHANGE="The decision's status has changed.",
    REVIEW_DUE="It is time to record how the decision turned out.",
    TRIPWIRE="An assumption of the reader's is in question.",
)

OneDecision = Annotated[ID | None, argument(description="Only this decision's changes.")]


@strawberry.type(description="News of a decision. It never holds a question, answer or scenario.")
class Notification:
    id: ID = field(description="The notification's ID.")
    kind: model.Kind = field(description="What it is about.")
    message: str = field(description="One sentence.")
    decision_id: ID = field(description="The decision.")
    decision_title: str = field(description="Its title.")
    created_at: datetime = field(description="When.")
    read_at: datetime | None = field(description="When it was marked as read.")


@strawberry.type(description="A notification in a list.")
class NotificationEdge:
    cursor: str = field(description="Pass it as `after` to go on from here.")
    node: model.Notification = field(graphql_type=Notification, description="The notification.")


@strawberry.type(description="A page of the inbox.")
class NotificationConnection:
    edges: list[NotificationEdge] = field(description="Newest first.")
    page_info: PageInfo = field(description="Where the page ends.")


@strawberry.type(description="Something that happened to a decision. Read the decision for more.")
class Change:
    id: ID = field(description="Its entry in the audit trail.")
    cursor: str = field(description="Pass it as `after` to go on from here.")
    action: str = field(description="Such as judgment.captured or decision.approved.")
    decision_id: ID = field(description="The decision.")
    external_ref: str | None = field(description="The decision's own key, if it has one.")
    actor: User | None = field(description="Null for the server itself.")
    occurred_at: datetime = field(description="When.")

    @classmethod
    def of(cls, it: feed.Change) -> Self:
        return cls(
            id=public_id(it.id),
            cursor=str(it.position),
            action=it.action,
            decision_id=public_id(it.decision_id),
            external_ref=it.external_ref,
            actor=User.maybe(it.actor),
            occurred_at=it.occurred_at,
        )


@strawberry.type(description="A page of the change feed.")
class ChangeFeed:
    changes: list[Change] = field(description="Oldest first.")
    cursor: str = field(description="Pass it as `after` next time, even if the page is empty.")
    has_more: bool = field(description="Whether more are ready now.")


@strawberry.type
class Query:
    @resolver
    async def notifications(
        self,
        info: Info,
        first: First = 20,
        after: After = None,
        unread_only: Annotated[bool, argument(description="Leave out those read.")] = False,
    ) -> NotificationConnection:
        """The caller's inbox."""
        inbox = info.context.use(FollowingService)
        page = await inbox.inbox(unread_only, PageRequest.parse(first, after))
        edges = [NotificationEdge(cursor=cursor(it), node=it) for it in page.items]
        return NotificationConnection(edges=edges, page_info=PageInfo.of(page))

    @resolver
    async def unread_notification_count(self, info: Info) -> int:
        """How many of the caller's notifications are unread."""
        return await info.context.use(FollowingService).unread_count()

    @resolver
    async def changes(
        self,
        info: Info,
        first: First = 100,
        after: Annotated[str | None, argument(description="By default, the beginning.")] = None,
        decision_id: OneDecision = None,
    ) -> ChangeFeed:
        """Each change appears once, in a fixed order, within about a second of its commit."""
        reader = info.context.use(FollowingService)
        batch = await reader.changes(following.position(after) or 0, first, uuid(decision_id))
        changes = [Change.of(change) for change in batch.items]
        return ChangeFeed(changes=changes, cursor=str(batch.cursor), has_more=batch.has_next)


@strawberry.type
class Mutation:
    @resolver
    async def mark_notifications_read(
        self,
        info: Info,
        ids: Annotated[list[ID] | None, argument(description="By default, all.")] = None,
    ) -> int:
        """Returns how many are still unread."""
        inbox = info.context.use(FollowingService)
        return await inbox.mark_read(None if ids is None else [uuid(each) for each in ids])


@strawberry.type
class Subscription:
    @stream(AsyncGenerator[Notification, None])
    async def notification_added(self, info: Info) -> AsyncGenerator[model.Notification, None]:
        """The caller's notifications, from now on."""
        async for each in following.live_notifications(info.context.engine, info.context.sign_in):
            yield each

    @stream(None)
    async def decision_changed(
        self,
        info: Info,
        decision_id: OneDecision = None,
        after: Annotated[str | None, argument(description="Resume here. By default, now.")] = None,
    ) -> AsyncGenerator[Change, None]:
        """The change feed, live."""
        context, start = info.context, following.position(after)
        async for each in following.live_changes(
            context.engine, context.sign_in, start, uuid(decision_id)
        ):
            yield Change.of(each)
