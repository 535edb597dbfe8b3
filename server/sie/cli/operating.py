"""Commands that work on the database itself."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from uuid import UUID

from sie.cli.backends import with_database
from sie.identity import store as identity
from sie.identity.model import Credential, Tenant
from sie.services import tenants
from sie.settings import Settings
from sie.storage import schema
from sie.storage.database import Database


def create_tenant(name: str, admin_email: str, as_json: bool) -> None:
    _issue(lambda database: tenants.create(database, name, admin_email), as_json)


def create_token(tenant_id: UUID, email: str, as_json: bool) -> None:
    _issue(lambda database: tenants.issue_token(database, tenant_id, email), as_json)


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


def _issue(issue: Callable[[Database], Awaitable[Credential]], as_json: bool) -> None:
    async def run(url: str) -> Credential:
        async with Database.connect(url) as database:
            return await issue(database)

    with with_database(Settings()) as settings:
        assert settings.app_database_url
        credential = asyncio.run(run(settings.app_database_url))
    user, secret = credential.user, credential.secret
    if as_json:
        print(
            json.dumps({"tenantId": str(user.tenant_id), "userId": str(user.id), "token": secret})
        )
    else:
        print(f"Tenant  {user.tenant_id}\nUser    {user.id}\nToken   {secret}  (shown once)")
