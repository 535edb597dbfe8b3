from datetime import datetime
from typing import Annotated, Self

import strawberry
from strawberry import ID, argument, field

from sie.api.context import Info
from sie.api.shared import UserId, public_id, publish_enum, resolver, resolver_as, uuid
from sie.identity import model
from sie.services.people import PeopleService

publish_enum(
    model.TenantRole,
    "TenantRole",
    "What a person or service may do in the organisation.",
    ADMIN="Manages the tenant, and otherwise acts as an Executive.",
    EXECUTIVE="Sees all decisions and questions.",
    PLANNER="Sees the decisions that they collaborate on, within their own domains.",
    VIEWER="Sees approved decisions, never questions, answers or documents.",
    AUDITOR="Reads everything and writes nothing.",
)

Whose = Annotated[ID | None, argument(description="Another user, for Admins. By default, you.")]


@strawberry.type(description="A person or a service.")
class User:
    id: ID = field(description="The user's ID.")
    name: str = field(description="As colleagues see it.")
    email: str = field(description="Unique within the tenant.")
    role: model.TenantRole = field(description="Their role in the tenant.")
    domains: list[str] = field(description="The domains whose documents a Planner may see.")
    active: bool = field(description="False once they have left.")

    @classmethod
    def maybe(cls, it: model.User | None) -> Self | None:
        return cls.of(it) if it else None

    @classmethod
    def of(cls, it: model.User) -> Self:
        return cls(
            id=public_id(it.id),
            name=it.name,
            email=it.email,
            role=it.role,
            domains=list(it.domains),
            active=it.active,
        )


@strawberry.type(description="An API token, without its secret.")
class Token:
    id: ID = field(description="The token's ID.")
    name: str = field(description="What it is for.")
    created_at: datetime = field(description="When it was issued.")
    revoked_at: datetime | None = field(description="When it stopped working.")

    @classmethod
    def of(cls, it: model.Token) -> Self:
        return cls(
            id=public_id(it.id), name=it.name, created_at=it.created_at, revoked_at=it.revoked_at
        )


@strawberry.type(description="A user with a new token.")
class NewUser:
    user_id: ID = field(description="The user.")
    token_id: ID = field(description="Pass it to revokeToken.")
    token: str = field(description="The secret. Only its hash is stored, so it is shown once.")

    @classmethod
    def of(cls, it: model.Credential) -> Self:
        return cls(user_id=public_id(it.user.id), token_id=public_id(it.token_id), token=it.secret)


@strawberry.input(description="A new colleague or service.")
class UserInput:
    email: str = field(description="Unique within the tenant.")
    name: str = field(description="As colleagues will see it.")
    role: model.TenantRole = field(description="Their role in the tenant.")
    domains: list[str] | None = field(default=None, description="For a Planner.")


@strawberry.type(description="An organisation, with its settings.")
class Tenant:
    id: ID = field(description="The tenant's ID.")
    name: str = field(description="The organisation's name.")
    routine_may_skip_gate: bool = field(
        description="Whether a routine decision may go to its scenarios without answers."
    )


@strawberry.type
class Query:
    @resolver_as(Tenant)
    async def tenant(self, info: Info) -> model.Tenant:
        """The caller's organisation."""
        return await info.context.use(PeopleService).tenant()

    @resolver
    async def users(self, info: Info) -> list[User]:
        """Everyone in the tenant, by name, including those who have left."""
        return [User.of(user) for user in await info.context.use(PeopleService).users()]

    @resolver
    async def domains(self, info: Info) -> list[str]:
        """The domains that documents are filed in or Planners hold."""
        return await info.context.use(PeopleService).domains()

    @resolver
    def me(self, info: Info) -> User:
        """The caller."""
        return User.of(info.context.user)

    @resolver
    async def tokens(self, info: Info, user_id: Whose = None) -> list[Token]:
        """A user's API tokens, oldest first."""
        return [Token.of(it) for it in await info.context.use(PeopleService).tokens(uuid(user_id))]


@strawberry.type
class Mutation:
    @resolver_as(Tenant)
    async def update_tenant(
        self,
        info: Info,
        name: Annotated[str | None, argument(description="A new name.")] = None,
        routine_may_skip_gate: Annotated[
            bool | None, argument(description="Skips are audited.")
        ] = None,
    ) -> model.Tenant:
        """For Admins. What is left out stays as it is."""
        return await info.context.use(PeopleService).update_tenant(name, routine_may_skip_gate)

    @resolver
    async def update_user(
        self,
        info: Info,
        user_id: UserId,
        name: Annotated[str | None, argument(description="A new name.")] = None,
        role: Annotated[model.TenantRole | None, argument(description="A new role.")] = None,
        domains: Annotated[list[str] | None, argument(description="All of a Planner's.")] = None,
        active: Annotated[bool | None, argument(description="False stops their tokens.")] = None,
    ) -> User:
        """For Admins. Refused where it would leave a required question with no responder."""
        people = info.context.use(PeopleService)
        return User.of(await people.update_user(uuid(user_id), name, role, domains, active))

    @resolver
    async def create_user(
        self, info: Info, user: Annotated[UserInput, argument(name="input", description="Who.")]
    ) -> NewUser:
        """For Admins. The token is shown once."""
        people = info.context.use(PeopleService)
        return NewUser.of(await people.create_user(user.email, user.name, user.role, user.domains))

    @resolver
    async def create_token(
        self,
        info: Info,
        name: Annotated[str, argument(description="What it is for.")],
        user_id: Whose = None,
    ) -> NewUser:
        """Issue a further token. It is shown once."""
        return NewUser.of(await info.context.use(PeopleService).create_token(name, uuid(user_id)))

    @resolver
    async def revoke_token(
        self, info: Info, token_id: Annotated[ID, argument(description="The token.")]
    ) -> Token:
        """Stop a token working, from the next request on."""
        return Token.of(await info.context.use(PeopleService).revoke_token(uuid(token_id)))
