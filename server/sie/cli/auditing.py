"""`sie audit`: commands that work on the database and on the sealer's own disk."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar
from uuid import UUID

from sie.access.model import DecisionScope
from sie.audit import store as audit
from sie.audit.vault import Vault
from sie.cli.backends import with_database
from sie.cli.client import printable
from sie.cli.operating import all_tenants
from sie.cli.verifying import keys_in
from sie.decisions import store as decisions
from sie.errors import ConflictError, NotFoundError
from sie.proof.notes import ProofError
from sie.proof.receipts import ISSUED
from sie.services import custody, receipts, sealer
from sie.services.custody import Custody
from sie.settings import Settings
from sie.storage.database import Database

T = TypeVar("T")


@dataclass(frozen=True)
class Desk:
    settings: Settings
    custody: Custody
    tenants: dict[UUID, str]

    def name(self, tenant_id: UUID) -> str:
        return f"{printable(self.tenants.get(tenant_id, 'A missing tenant'))} ({tenant_id})"


def at_desk(work: Callable[[Desk], Awaitable[T]]) -> T:
    async def run(settings: Settings) -> T:
        assert settings.app_database_url
        tenants = {tenant.id: tenant.name for tenant in await all_tenants(settings)}
        async with Database.connect(settings.app_database_url) as database:
            return await work(Desk(settings, Custody(database, Vault.of(settings)), tenants))

    with with_database(Settings()) as settings:
        try:
            return asyncio.run(run(settings))
        except ProofError as fault:
            raise ConflictError(str(fault)) from None


async def verify(desk: Desk, given_keys: Sequence[str]) -> bool:
    keys = keys_in(given_keys) or await desk.custody.trusted_keys()
    is_whole = True
    for tenant_id in dict.fromkeys([*desk.tenants, *desk.custody.vault.tenants()]):
        try:
            extent = await desk.custody.verify(tenant_id, keys)
        except ProofError as fault:
            print(f"FAIL  {desk.name(tenant_id)}: {printable(str(fault))}", flush=True)
            is_whole = False
        else:
            waiting = f", and {extent.waiting:,} not yet signed" if extent.waiting else ""
            print(f"ok    {desk.name(tenant_id)}: {extent.signed:,} entries{waiting}", flush=True)
    if given_keys and not desk.custody.vault.keyring():
        print("The sealer's checkpoints are not here, so a rollback would go unseen.")
    return is_whole


async def print_keys(desk: Desk, with_retired: bool) -> None:
    keyring = desk.custody.vault.keyring() or await desk.custody.required_keyring()
    print(*(keyring.known if with_retired else [keyring.current]), sep="\n")


async def rotate_key(desk: Desk) -> None:
    print(await desk.custody.rotate_key(list(desk.tenants)))


async def print_receipt(desk: Desk, decision_id: UUID) -> None:
    database = desk.custody.database
    for tenant_id in desk.tenants:
        async with database.writing(tenant_id) as tx:
            if await decisions.get(tx, DecisionScope(), decision_id) is None:
                continue
            issued_id = await audit.record(tx, ISSUED, None, decision_id)
        await sealer.catch_up(desk.custody, tenant_id)
        print(await receipts.once_signed(database, tenant_id, issued_id))
        return
    raise NotFoundError("There is no such decision.")


async def purge(desk: Desk, is_dry_run: bool) -> None:
    assert desk.settings.database_url
    years, count = desk.settings.retention_years, 0
    async with Database.connect(desk.settings.database_url) as as_owner:
        for tenant_id in desk.tenants:
            due = await desk.custody.due(tenant_id, years)
            if due and not is_dry_run:
                # A purge writes what is left into the log, and would so launder an altered row.
                await desk.custody.verify(tenant_id, await desk.custody.trusted_keys())
            for it in due:
                is_gone = not it.is_held and (
                    is_dry_run or await custody.purge(as_owner, tenant_id, it.id, years)
                )
                count += is_gone
                fate = ("due" if is_dry_run else "purged") if is_gone else "held"
                print(f"{fate:7}{it.id}  {it.last_changed_at:%Y-%m-%d}  {printable(it.title)}")
    done = "would be purged. Nothing has changed" if is_dry_run else "purged"
    print(f"{count} of the decisions untouched for {years} years {done}.")
