from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID

from sie.access import policy
from sie.audit import store as audit
from sie.decisions import store as decisions
from sie.documents import store as documents
from sie.errors import ConflictError, NotFoundError
from sie.identity import store as identity
from sie.identity.addresses import checked_email
from sie.identity.model import Credential, Tenant, TenantRole, Token, User
from sie.services import progress
from sie.services.engine import Service
from sie.storage.database import Transaction
from sie.text import inputs


async def existing_user(tx: Transaction, user_id: UUID) -> User:
    if user := await identity.get_user(tx, user_id):
        return user
    raise NotFoundError("There is no such user.")


def _name(name: str) -> str:
    return inputs.required_text("name", name, inputs.MAX_NAME_CHARS)


def _domains(domains: Sequence[str] | None) -> tuple[str, ...]:
    labels = [inputs.label("domains", domain) for domain in domains or ()]
    return inputs.text_list("domains", labels, inputs.MAX_NAME_CHARS)


class PeopleService(Service):
    async def create_user(
        self, email: str, name: str, role: TenantRole, domains: Sequence[str] | None
    ) -> Credential:
        policy.require_admin(self.user)
        name = _name(name)
        async with self.writing() as tx:
            user = await identity.add_user(tx, checked_email(email), name, role, _domains(domains))
            credential = await identity.issue_token(tx, user, "First token")
            await audit.record(tx, "user.created", self.user.id)
        return credential

    async def users(self) -> list[User]:
        policy.require_inquiry_reader(self.user)
        async with self.reading() as tx:
            return await identity.users(tx)

    async def update_user(
        self,
        user_id: UUID,
        name: str | None,
        role: TenantRole | None,
        domains: Sequence[str] | None,
        active: bool | None,
    ) -> User:
        policy.require_admin(self.user)
        async with self.writing() as tx:
            await tx.lock(tx.tenant_id)
            before = await existing_user(tx, user_id)
            wanted = replace(
                before,
                name=before.name if name is None else _name(name),
                role=role or before.role,
                domains=before.domains if domains is None else _domains(domains),
                active=before.active if active is None else active,
            )
            user = await identity.update_user(tx, wanted)
            if not any(
                it.role is TenantRole.ADMIN and it.active for it in await identity.users(tx)
            ):
                raise ConflictError("The tenant would have no Admin left. Appoint another first.")
            responding = await decisions.open_with_responder(tx, user_id)
            if responding and not policy.may_write(user):
                raise ConflictError(
                    f"{user.name} answers for “{responding[0].brief.title}”, which a "
                    f"{user.role.title()} cannot. Replace them there first."
                )
            await progress.require_answerable(tx, self.user, [it.id for it in responding])
            await audit.record(tx, "user.updated", self.user.id)
        return user

    async def domains(self) -> list[str]:
        policy.require_inquiry_reader(self.user)
        async with self.reading() as tx:
            held = {domain for user in await identity.users(tx) for domain in user.domains}
            return sorted(held | await documents.domains(tx))

    async def tenant(self) -> Tenant:
        async with self.reading() as tx:
            return await identity.own_tenant(tx)

    async def update_tenant(self, name: str | None, routine_may_skip_gate: bool | None) -> Tenant:
        policy.require_admin(self.user)
        if name is not None:
            name = _name(name)
        async with self.writing() as tx:
            tenant = await identity.update_tenant(tx, name, routine_may_skip_gate)
            await audit.record(tx, "tenant.updated", self.user.id)
        return tenant

    async def tokens(self, user_id: UUID | None) -> list[Token]:
        user_id = user_id or self.user.id
        policy.require_self_or_admin(self.user, user_id)
        async with self.reading() as tx:
            return await identity.tokens_of(tx, (await existing_user(tx, user_id)).id)

    async def create_token(self, name: str, user_id: UUID | None) -> Credential:
        user_id = user_id or self.user.id
        policy.require_self_or_admin(self.user, user_id)
        name = _name(name)
        async with self.writing() as tx:
            credential = await identity.issue_token(tx, await existing_user(tx, user_id), name)
            await audit.record(tx, "token.issued", self.user.id)
        return credential

    async def revoke_token(self, token_id: UUID) -> Token:
        async with self.writing() as tx:
            token = await identity.get_token(tx, token_id)
            if token is None:
                raise NotFoundError("There is no such token.")
            policy.require_self_or_admin(self.user, token.user_id)
            token = await identity.revoke_token(tx, token_id)
            await audit.record(tx, "token.revoked", self.user.id)
        return token
