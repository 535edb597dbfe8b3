"""Newest-first pages, whose cursors stay valid while rows are added."""

import base64
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Generic, Protocol, Self, TypeVar
from uuid import UUID

from sie.errors import BadInputError, LimitExceededError

MAX_PAGE_SIZE = 100
_FAR_FUTURE = datetime(9000, 1, 1, tzinfo=UTC)
_NIL = UUID(int=0)


class Paged(Protocol):
    @property
    def id(self) -> UUID: ...
    @property
    def created_at(self) -> datetime: ...


T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    items: list[T]
    has_next: bool


@dataclass(frozen=True, slots=True)
class PageRequest:
    size: int
    before_time: datetime = _FAR_FUTURE
    before_id: UUID = _NIL

    @classmethod
    def parse(cls, first: int, after: str | None) -> Self:
        if after is None:
            return cls(page_size(first))
        try:
            time, _, identifier = base64.urlsafe_b64decode(after).decode().partition(" ")
            return cls(
                page_size(first), datetime.fromisoformat(time).astimezone(UTC), UUID(identifier)
            )
        except (ValueError, OverflowError):
            raise BadInputError("after is not a cursor from an earlier page.") from None

    @property
    def arguments(self) -> tuple[datetime, UUID, int]:
        """For `(created_at, id) < ($1, $2) ... LIMIT $3`. The extra row shows if more follow."""
        return self.before_time, self.before_id, self.size + 1

    def after(self, row: Paged) -> Self:
        return replace(self, before_time=row.created_at, before_id=row.id)

    def of(self, rows: list[T]) -> Page[T]:
        return Page(rows[: self.size], len(rows) > self.size)


def page_size(first: int) -> int:
    if first < 0:
        raise BadInputError("first must not be negative.")
    if first > MAX_PAGE_SIZE:
        raise LimitExceededError(f"first is {first:,}; a page holds at most {MAX_PAGE_SIZE}.")
    return first


def cursor(row: Paged) -> str:
    return base64.urlsafe_b64encode(f"{row.created_at.isoformat()} {row.id}".encode()).decode()
