"""Keeping up with decisions: the inbox, the change feed, and both as live streams."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar
from uuid import UUID

from sie.access import policy
from sie.audit import feed, sealing
from sie.audit.feed import Change
from sie.errors import BadInputError
from sie.identity.model import User
from sie.notifications import store as notifications
from sie.notifications.model import Notification
from sie.services import opening
from sie.services.engine import Engine, Service
from sie.storage.pages import MAX_PAGE_SIZE, Page, PageRequest, page_size

T = TypeVar("T")
SignIn = Callable[[], Awaitable[User]]

_RECHECK_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Batch(Page[T]):
    cursor: int
    """Past whatever the reader may not see, so that a poll never reads it again."""


def position(cursor: str | None) -> int | None:
    if cursor is not None and not (cursor.isascii() and cursor.isdecimal() and len(cursor) < 18):
        raise BadInputError("after is not a cursor of the change feed.")
    return None if cursor is None else int(cursor)


class FollowingService(Service):
    async def inbox(self, unread_only: bool, request: PageRequest) -> Page[Notification]:
        async with self.reading() as tx:
            scope = policy.decision_scope(self.user)
            return await notifications.page(tx, scope, self.user.id, unread_only, request)

    async def unread_count(self) -> int:
        async with self.reading() as tx:
            return await notifications.unread_count(
                tx, policy.decision_scope(self.user), self.user.id
            )

    async def mark_read(self, ids: Sequence[UUID] | None) -> int:
        async with self.writing() as tx:
            await notifications.mark_read(tx, self.user.id, ids)
        return await self.unread_count()

    async def changes(
        self, after: int | None, first: int, decision_id: UUID | None
    ) -> Batch[Change]:
        """With no cursor, nothing is listed and the batch's cursor is the present."""
        scope, actions = policy.decision_scope(self.user), policy.visible_actions(self.user)
        async with self.reading() as tx:
            if decision_id:
                await opening.visible_decision(tx, self.user, decision_id)
            head = await sealing.head(tx)
            after = head if after is None else after
            found = await feed.changes(tx, scope, after, page_size(first) + 1, actions, decision_id)
        if len(found) > first:
            return Batch(found[:first], True, found[first].position - 1)
        return Batch(found, False, max(head, after))

    async def new_notifications(self, after: int | None) -> Batch[Notification]:
        async with self.reading() as tx:
            head, scope = await sealing.head(tx), policy.decision_scope(self.user)
            since = head if after is None else after
            return Batch(
                await notifications.sealed_between(tx, scope, self.user.id, since, head),
                False,
                head,
            )


def live_changes(
    engine: Engine, sign_in: SignIn, after: int | None, decision_id: UUID | None
) -> AsyncIterator[Change]:
    return _stream(
        engine, sign_in, after, lambda it, at: it.changes(at, MAX_PAGE_SIZE, decision_id)
    )


def live_notifications(engine: Engine, sign_in: SignIn) -> AsyncIterator[Notification]:
    return _stream(engine, sign_in, None, FollowingService.new_notifications)


async def _stream(
    engine: Engine,
    sign_in: SignIn,
    cursor: int | None,
    read: Callable[[FollowingService, int | None], Awaitable[Batch[T]]],
) -> AsyncIterator[T]:
    """Signs in afresh for each batch, so that a revoked token or a changed role takes effect."""
    while True:
        user = await sign_in()
        batch = await read(FollowingService(engine, user), cursor)
        cursor = batch.cursor
        for item in batch.items:
            yield item
        if not batch.has_next:
            with suppress(TimeoutError):
                async with asyncio.timeout(_RECHECK_SECONDS):
                    await engine.heads.beyond(engine.database, user.tenant_id, cursor)
