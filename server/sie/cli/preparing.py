"""What the first request needs: the user's own tenant, the demo, and a current index."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
from uuid import UUID

from sie.audit.vault import Vault
from sie.cli.operating import all_tenants
from sie.cli.profile import Profile
from sie.demo import loading as demo
from sie.errors import BadInputError, ConflictError
from sie.learning import precedents
from sie.services import bank, documents, mirroring, sign_in, tenants
from sie.services.custody import Custody
from sie.services.engine import Engine
from sie.settings import Settings
from sie.storage import jobs


@dataclass(frozen=True)
class Prepared:
    profile: Profile
    own_link: str | None
    demo_link: str | None


async def prepare(settings: Settings, profile: Profile, with_demo: bool) -> Prepared:
    async with Engine.start(settings) as engine:
        # Downloads the model once, before the workers that read files would each try to.
        await engine.compute(engine.embedder.one, "Warm up")
        await Custody(engine.database, Vault.of(settings)).keyring()
        with suppress(ConflictError):
            own = await tenants.create(
                engine.database, "My organisation", "admin@localhost", "local"
            )
            profile = replace(profile, token=own.secret)
        profile.write(settings.data_dir)
        await _check_oidc_tenant(settings)
        if with_demo:
            profile = replace(profile, demo_token=await _load_demo(engine, profile.demo_token))
            profile.write(settings.data_dir)
        await _refresh_indexes(engine)
        own_link = await _link(engine, profile, profile.token)
        demo_link = await _link(engine, profile, profile.demo_token if with_demo else None)
    return Prepared(profile, own_link, demo_link)


async def _check_oidc_tenant(settings: Settings) -> None:
    wanted = settings.oidc_tenant_id
    if wanted and not any(it.id == wanted for it in await all_tenants(settings)):
        raise BadInputError("SIE_OIDC_TENANT_ID names no tenant. `sie tenant list` shows them.")


async def _link(engine: Engine, profile: Profile, token: str | None) -> str | None:
    """Only for a user whose token the operator holds already."""
    user = await tenants.authenticate(engine.database, token) if token else None
    if user is None:
        return None
    link = await sign_in.operator_link(engine.database, engine.settings, user.tenant_id, user.email)
    return sign_in.link_url(profile.link_base, link)


async def _load_demo(engine: Engine, token: str | None) -> str:
    user = await tenants.authenticate(engine.database, token or "")
    if user is None or token is None:
        try:
            issued = await tenants.create(
                engine.database, demo.TENANT_NAME, demo.ADMIN_EMAIL, "demo"
            )
        except ConflictError:
            (tenant,) = (it for it in await all_tenants(engine.settings) if it.handle == "demo")
            issued = await tenants.issue_token(engine.database, tenant.id, demo.ADMIN_EMAIL)
        user, token = issued.user, issued.secret
    await demo.load(documents.DocumentService(engine, user))
    return token


async def _refresh_indexes(engine: Engine) -> None:
    """Before serving, since questions drawn from half an index would stay on the record."""
    turns = asyncio.Semaphore(8)

    async def reindex(*ids: UUID) -> None:
        async with turns:
            await documents.reindex(engine, *ids)

    for tenant in await all_tenants(engine.settings):
        async with engine.database.writing(tenant.id) as tx:
            await mirroring.later(engine, tx)
            await jobs.enqueue(tx, bank.JOB, *await precedents.unfiled(tx))
        if stale := await documents.stale_documents(engine, tenant.id):
            print(f"Indexing {len(stale)} documents of {tenant.name} anew.", flush=True)
            await asyncio.gather(*(reindex(tenant.id, document_id) for document_id in stale))
