from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from uuid import UUID


class TenantRole(StrEnum):
    ADMIN = "admin"
    EXECUTIVE = "executive"
    PLANNER = "planner"
    VIEWER = "viewer"
    AUDITOR = "auditor"


class SecretKind(StrEnum):
    TOKEN = "token"
    LINK = "link"
    SESSION = "session"


@dataclass(frozen=True, slots=True)
class Tenant:
    id: UUID
    name: str
    handle: str | None
    routine_may_skip_gate: bool = False
    model_percent: int = 100


@dataclass(frozen=True, slots=True)
class User:
    id: UUID
    tenant_id: UUID
    email: str
    name: str
    role: TenantRole
    domains: tuple[str, ...]
    active: bool


@dataclass(frozen=True, slots=True)
class Token:
    id: UUID
    user_id: UUID
    name: str
    created_at: datetime
    revoked_at: datetime | None


@dataclass(frozen=True, slots=True)
class Credential:
    """The only moment at which a token's secret is known."""

    user: User
    token_id: UUID
    secret: str


@dataclass(frozen=True, slots=True)
class SignIn:
    """A link or a session, at the only moment at which its secret is known."""

    secret: str
    expires_at: datetime
