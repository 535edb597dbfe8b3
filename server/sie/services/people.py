from collections.abc import Sequence
from uuid import UUID

from sie.access import policy
from sie.audit import store as audit
from sie.errors import NotFoundError
from sie.identity import store as identity
from sie.identity.addresses import checked_email
from sie.identity.model import Credential, TenantRole, Token, User
from sie.services.engine import Service
from sie.storage.database import Transaction
from sie.text import inputs


async def existing_user(tx: Transaction, user_id: UUID) -> User:
    if user := await identity.get_user(tx, user_id):
        return user
    raise NotFoundError("There is no such user.")


def _domains(domains: Sequence[str] | None) -> tuple[str, ...]:
    labels = [inputs.label("domains", domain) for domain in domains or ()]
    return inputs.text_list("domains", labels, inputs.MAX_NAME_CHARS)


class PeopleService(Service):
    async def create_user(
        self, email: str, name: str, role: TenantRole, domains: Sequence[str] | None
    ) -> Credential:
        policy.require_admin(self.user)
        name = inputs.required_text("name", name, inputs.MAX_NAME_CHARS)
        async with self.writing() as tx:
            user = await identity.add_user(tx, checked_email(email), name, role, _domains(domains))
            credential = await identity.issue_token(tx, user, "First token")
            await audit.record(tx, "user.created", self.user.id)
        return credential

    async def tokens(self, user_id: UUID | None) -> list[Token]:
        user_id = user_id or self.user.id
        policy.require_self_or_admin(self.user, user_id)
        async with self.reading() as tx:
            return await identity.tokens_of(tx, (await existing_user(tx, user_id)).id)

    async def create_token(self, name: str, user_id: UUID | None) -> Credential:
        user_id = user_id or self.user.id
        policy.require_self_or_admin(self.user, user_id)
        name = inputs.required_text("name", name, inputs.MAX_NAME_CHARS)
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
