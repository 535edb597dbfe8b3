"""Commands that work on the database itself."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from typing import TypeVar
from uuid import UUID

from sie.cli.backends import with_database
from sie.cli.profile import Profile
from sie.identity import store as identity
from sie.identity.model import Credential, Tenant
from sie.services import sign_in, tenants
from sie.settings import Settings
from sie.storage import schema
from sie.storage.database import Database

T = TypeVar("T")


def create_tenant(name: str, admin_email: str, as_json: bool) -> None:
    _issue(lambda database: tenants.create(database, name, admin_email), as_json)


def create_token(tenant_id: UUID, email: str, as_json: bool) -> None:
    _issue(lambda database: tenants.issue_token(database, tenant_id, email), as_json)


def create_link(tenant_id: UUID, email: str, as_json: bool) -> None:
    settings = Settings()
    link = _on_database(lambda it: sign_in.operator_link(it, settings, tenant_id, email))
    base_url = settings.public_url or Profile.read(settings.data_dir).link_base
    url, expires_at = sign_in.link_url(base_url, link), link.expires_at.isoformat()
    print(json.dumps({"url": url, "expiresAt": expires_at}) if as_json else url)


def list_tenants() -> None:
    with with_database(Settings()) as settings:
        for tenant in asyncio.run(all_tenants(settings)):
            print(tenant.id, tenant.name)


def print_database_url() -> None:
    with with_database(Settings()) as settings:
        print(settings.database_url)


async def all_tenants(settings: Settings) -> list[Tenant]:
    assert settings.database_url
    async with schema.as_owner(settings.database_url) as owner:
        return await identity.tenants(owner)


def _on_database(work: Callable[[Database], Awaitable[T]]) -> T:
    async def run(url: str) -> T:
        async with Database.connect(url) as database:
            return await work(database)

    with with_database(Settings()) as settings:
        assert settings.app_database_url
        return asyncio.run(run(settings.app_database_url))


def _issue(issue: Callable[[Database], Awaitable[Credential]], as_json: bool) -> None:
    credential = _on_database(issue)
    user, secret = credential.user, credential.secret
    if as_json:
        print(
            json.dumps({"tenantId": str(user.tenant_id), "userId": str(user.id), "token": secret})
        )
    else:
        print(f"Tenant  {user.tenant_id}\nUser    {user.id}\nToken   {secret}  (shown once)")
