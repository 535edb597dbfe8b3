"""How a browser comes to act for a user: a one-time link, exchanged for a session."""

from datetime import timedelta
from uuid import UUID

from sie.access import policy
from sie.audit import store as audit
from sie.errors import NotFoundError, UnauthenticatedError
from sie.identity import store as identity
from sie.identity.addresses import checked_email
from sie.identity.model import SecretKind, SignIn, User
from sie.services import tenants
from sie.services.engine import Engine, Service
from sie.services.people import existing_user
from sie.settings import Settings
from sie.storage.database import Database, Transaction

_SPENT = "This link has expired or has already been used. Ask an Admin for a new one."


class SignInService(Service):
    async def create_link(self, user_id: UUID) -> SignIn:
        policy.require_admin(self.user)
        async with self.writing() as tx:
            await tx.lock(tx.tenant_id)
            user = await existing_user(tx, user_id)
            if not user.active:
                raise NotFoundError(f"{user.name} is deactivated. Reactivate them first.")
            return await _issue_link(tx, self.engine.settings, user, self.user.id)


def link_url(base_url: str, link: SignIn) -> str:
    """Browsers send no fragment, so neither an access log nor a mail scanner gets the secret."""
    return f"{base_url}/sign-in#{link.secret}"


async def operator_link(
    database: Database, settings: Settings, tenant_id: UUID, email: str
) -> SignIn:
    async with database.writing(tenant_id) as tx:
        user = await _active_user(tx, checked_email(email))
        if user is None:
            raise NotFoundError(f"The tenant {tenant_id} has no active user {email}.")
        return await _issue_link(tx, settings, user, None)


async def with_link(engine: Engine, secret: str) -> SignIn:
    if user := await tenants.authenticate(engine.database, secret, SecretKind.LINK):
        async with engine.database.writing(user.tenant_id) as tx:
            await tx.lock(tx.tenant_id)
            # Of two requests that found the link, only one ends it.
            if await identity.end_sign_in(tx, secret):
                return await _start_session(tx, engine.settings, user)
    raise UnauthenticatedError(_SPENT)


async def with_verified_address(engine: Engine, tenant_id: UUID, email: str) -> SignIn:
    """Looks in the provider's own tenant alone, since any tenant's Admin can claim any address."""
    async with engine.database.writing(tenant_id) as tx:
        user = await _active_user(tx, email)
        if user is None:
            raise UnauthenticatedError("No active user has your address. Ask an Admin to add you.")
        return await _start_session(tx, engine.settings, user)


async def session_user(engine: Engine, secret: str) -> User | None:
    return await tenants.authenticate(engine.database, secret, SecretKind.SESSION)


async def sign_out(engine: Engine, secret: str) -> None:
    if user := await session_user(engine, secret):
        async with engine.database.writing(user.tenant_id) as tx:
            await tx.lock(tx.tenant_id)
            if await identity.end_sign_in(tx, secret):
                await audit.record(tx, "session.ended", user.id)


async def _active_user(tx: Transaction, email: str) -> User | None:
    # Deactivation takes this lock too, so nothing issued here can slip past it.
    await tx.lock(tx.tenant_id)
    user = await identity.find_by_email(tx, email)
    return user if user and user.active else None


async def _issue_link(tx: Transaction, settings: Settings, user: User, by: UUID | None) -> SignIn:
    lifetime = timedelta(hours=settings.sign_in_link_hours)
    link = await identity.add_sign_in(tx, user, SecretKind.LINK, lifetime)
    await audit.record(tx, "sign_in_link.issued", by)
    return link


async def _start_session(tx: Transaction, settings: Settings, user: User) -> SignIn:
    lifetime = timedelta(hours=settings.session_hours)
    session = await identity.add_sign_in(tx, user, SecretKind.SESSION, lifetime)
    await audit.record(tx, "session.started", user.id)
    return session
