import hashlib
import secrets
from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

import asyncpg

from sie.errors import ConflictError
from sie.identity.model import Credential, SecretKind, SignIn, Tenant, TenantRole, Token, User
from sie.storage.codec import load
from sie.storage.database import Transaction

_END_SIGN_INS = "UPDATE sign_ins SET ended_at = now() WHERE ended_at IS NULL AND expires_at > now()"


def _digest(secret: str) -> bytes:
    # A secret has 256 random bits, so a slow, salted hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).digest()


async def find_by_secrets(
    connection: asyncpg.Connection, presented: Sequence[str], kind: SecretKind
) -> list[User | None]:
    digests = [_digest(it) for it in presented]
    sql = "SELECT digest, u.* FROM unnest($1::bytea[]) digest, authenticate(digest, $2) u"
    rows = await connection.fetch(sql, set(digests), kind)
    found = {row["digest"]: load(User, dict(row)) for row in rows}
    return [found.get(it) for it in digests]


async def tenants(owner: asyncpg.Connection) -> list[Tenant]:
    rows = await owner.fetch("SELECT * FROM tenants ORDER BY created_at")
    return [load(Tenant, dict(row)) for row in rows]


async def add_tenant(tx: Transaction, name: str, handle: str | None) -> None:
    sql = "INSERT INTO tenants (name, handle) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING *"
    if not await tx.write("tenants", sql, name, handle):
        raise ConflictError(f"The tenant {name} already exists.")


async def own_tenant(tx: Transaction) -> Tenant:
    (tenant,) = await tx.all(Tenant, "SELECT * FROM tenants")
    return tenant


async def update_tenant(tx: Transaction, name: str | None, may_skip_gate: bool | None) -> Tenant:
    sql = """UPDATE tenants SET name = coalesce($1, name),
                 routine_may_skip_gate = coalesce($2, routine_may_skip_gate) RETURNING *"""
    return await tx.write_one(Tenant, "tenants", sql, name, may_skip_gate)


async def set_model_percent(tx: Transaction, percent: int) -> None:
    await tx.write("tenants", "UPDATE tenants SET model_percent = $1 RETURNING *", percent)


async def add_user(
    tx: Transaction, email: str, name: str, role: TenantRole, domains: Sequence[str]
) -> User:
    sql = "INSERT INTO users (email, name, role, domains) VALUES ($1, $2, $3, $4) RETURNING *"
    try:
        return await tx.write_one(User, "users", sql, email, name, role, domains)
    except asyncpg.UniqueViolationError:
        raise ConflictError(f"There is already a user with the address {email}.") from None


async def get_user(tx: Transaction, user_id: UUID) -> User | None:
    return await tx.first(User, "SELECT * FROM users WHERE id = $1", user_id)


async def users(tx: Transaction) -> list[User]:
    return await tx.all(User, "SELECT * FROM users ORDER BY lower(name), email")


async def update_user(tx: Transaction, it: User) -> User:
    if not it.active:  # Ended for good, so that reactivating the user revives no old browser.
        sql = f"{_END_SIGN_INS} AND user_id = $1 RETURNING *"
        await tx.write("sign_ins", sql, it.id)
    sql = """UPDATE users SET (name, role, domains, active) = ($2, $3, $4, $5)
             WHERE id = $1 RETURNING *"""
    return await tx.write_one(User, "users", sql, it.id, it.name, it.role, it.domains, it.active)


async def find_by_email(tx: Transaction, email: str) -> User | None:
    return await tx.first(User, "SELECT * FROM users WHERE email = $1", email)


async def issue_token(tx: Transaction, user: User, name: str) -> Credential:
    secret = "sie_" + secrets.token_urlsafe(32)
    sql = "INSERT INTO api_tokens (user_id, name, token_hash) VALUES ($1, $2, $3) RETURNING *"
    token = await tx.write_one(Token, "api_tokens", sql, user.id, name, _digest(secret))
    return Credential(user, token.id, secret)


async def get_token(tx: Transaction, token_id: UUID) -> Token | None:
    return await tx.first(Token, "SELECT * FROM api_tokens WHERE id = $1", token_id)


async def tokens_of(tx: Transaction, user_id: UUID) -> list[Token]:
    sql = "SELECT * FROM api_tokens WHERE user_id = $1 ORDER BY created_at"
    return await tx.all(Token, sql, user_id)


async def revoke_token(tx: Transaction, token_id: UUID) -> Token:
    sql = "UPDATE api_tokens SET revoked_at = coalesce(revoked_at, now()) WHERE id = $1 RETURNING *"
    return await tx.write_one(Token, "api_tokens", sql, token_id)


async def add_sign_in(tx: Transaction, user: User, kind: SecretKind, lifetime: timedelta) -> SignIn:
    secret = secrets.token_urlsafe(32)
    sql = """INSERT INTO sign_ins (user_id, kind, secret_hash, expires_at)
             VALUES ($1, $2, $3, now() + $4) RETURNING *"""
    (row,) = await tx.write("sign_ins", sql, user.id, kind, _digest(secret), lifetime)
    return SignIn(secret, row["expires_at"])


async def end_sign_in(tx: Transaction, secret: str) -> bool:
    """Whether it was still live."""
    sql = f"{_END_SIGN_INS} AND secret_hash = $1 RETURNING *"
    return bool(await tx.write("sign_ins", sql, _digest(secret)))
