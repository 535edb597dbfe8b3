"""What an operator does beside the server, and what precedes signing in."""

from collections.abc import Sequence
from uuid import UUID, uuid4

from sie.audit import store as audit
from sie.errors import NotFoundError
from sie.identity import store as identity
from sie.identity.addresses import checked_email
from sie.identity.model import Credential, SecretKind, TenantRole, User
from sie.storage.database import Database
from sie.text import inputs


async def authenticate(
    database: Database, secret: str, kind: SecretKind = SecretKind.TOKEN
) -> User | None:
    async def look_up(presented: Sequence[str]) -> list[User | None]:
        async with database.without_tenant() as connection:
            return await identity.find_by_secrets(connection, presented, kind)

    return await database.convoys.join((authenticate, kind), look_up, secret)


async def create(
    database: Database, name: str, admin_email: str, handle: str | None = None
) -> Credential:
    name = inputs.required_text("The tenant's name", name, inputs.MAX_NAME_CHARS)
    email = checked_email(admin_email)
    async with database.writing(uuid4()) as tx:
        await identity.add_tenant(tx, name, handle)
        admin = await identity.add_user(tx, email, email.partition("@")[0], TenantRole.ADMIN, ())
        credential = await identity.issue_token(tx, admin, "First token")
        await audit.record(tx, "tenant.created", None)
    return credential


async def issue_token(database: Database, tenant_id: UUID, email: str) -> Credential:
    """The way back in for someone who has lost their token."""
    async with database.writing(tenant_id) as tx:
        user = await identity.find_by_email(tx, checked_email(email))
        if user is None or not user.active:
            raise NotFoundError(f"The tenant {tenant_id} has no active user {email}.")
        credential = await identity.issue_token(tx, user, "Issued by the operator")
        await audit.record(tx, "token.issued", None)
    return credential
