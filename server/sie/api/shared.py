"""Arguments and types that several stages use."""

from collections.abc import Callable
from enum import Enum
from typing import Annotated, Any, Self, TypeVar, cast, overload
from uuid import UUID

import strawberry
from strawberry import ID, argument, field

from sie.errors import BadInputError
from sie.storage import pages

F = TypeVar("F", bound=Callable[..., Any])

DecisionId = Annotated[ID, argument(description="The decision.")]
UserId = Annotated[ID, argument(description="The user.")]
QuestionId = Annotated[ID, argument(description="The question.")]
First = Annotated[int, argument(description=f"How many to return; at most {pages.MAX_PAGE_SIZE}.")]
After = Annotated[str | None, argument(description="The endCursor of the page before.")]


@overload
def uuid(value: str) -> UUID: ...
@overload
def uuid(value: str | None) -> UUID | None: ...
def uuid(value: str | None) -> UUID | None:
    try:
        return None if value is None else UUID(value)
    except ValueError:
        raise BadInputError(f"{value!r:.60} is not an ID. IDs are UUIDs.") from None


public_id = cast(Callable[[UUID], ID], str)


def resolver_as(graphql_type: object, kind: Callable[..., Any] = field) -> Callable[[F], F]:
    """A field whose resolver returns a stage's own dataclass, which has that type's attributes."""

    def publish(function: F) -> F:
        description = " ".join((function.__doc__ or "").split())
        return cast(F, kind(description=description, graphql_type=graphql_type)(function))

    return publish


def stream(graphql_type: object) -> Callable[[F], F]:
    return resolver_as(graphql_type, strawberry.subscription)


def resolver(function: F) -> F:
    """A field described by its resolver's docstring."""
    return resolver_as(None)(function)


def publish_enum(enum: type[Enum], name: str, description: str, **meanings: str) -> None:
    """Expose a stage's own enum, so that the API needs no twin of it."""
    published: Any = strawberry.enum(enum, name=name, description=description)
    for value in published.__strawberry_definition__.values:
        value.description = meanings[value.name]


@strawberry.type(description="Where a page ends.")
class PageInfo:
    has_next_page: bool = field(description="Whether more follow.")
    end_cursor: str | None = field(description="Pass it as `after` for the next page.")

    @classmethod
    def of(cls, page: pages.Page[Any]) -> Self:
        end_cursor = pages.cursor(page.items[-1]) if page.items else None
        return cls(has_next_page=page.has_next, end_cursor=end_cursor)
