from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from sie.api.context import Info
from sie.api.shared import resolver_as
from sie.decisions import tags
from sie.services.discussion import DiscussionService


@strawberry.type(description="A label for decisions and questions.")
class Tag:
    id: ID = field(description="The tag's ID.")
    name: str = field(description="Unique within its category.")
    category: str | None = field(description="Such as priority or compliance.")
    color: str | None = field(description="Such as #3B82F6.")


@strawberry.type
class Query:
    @resolver_as(list[Tag])
    async def tags(self, info: Info) -> list[tags.Tag]:
        """The tenant's tags, by name."""
        return await info.context.use(DiscussionService).tags()


@strawberry.type
class Mutation:
    @resolver_as(Tag)
    async def save_tag(
        self,
        info: Info,
        name: Annotated[str, argument(description="At most 100 characters.")],
        category: Annotated[str | None, argument(description="At most 50.")] = None,
        color: Annotated[str | None, argument(description="Such as #3B82F6.")] = None,
    ) -> tags.Tag:
        """Create a tag, or find and recolour the one with this name and category."""
        return await info.context.use(DiscussionService).save_tag(name, category, color)
