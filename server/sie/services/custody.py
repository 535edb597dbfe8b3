"""What the operator does with the log: verify it, change its key, purge it, and reopen it."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from typing import BinaryIO
from uuid import UUID

from anyio import to_thread

from sie.audit import log, sealing, signing
from sie.audit import store as audit
from sie.audit.vault import Keyring, Vault
from sie.errors import ConflictError
from sie.proof import entries
from sie.proof.notes import ProofError, PublicKey
from sie.storage.database import Database
from sie.verification import history, retention, rows
from sie.verification.history import Extent


@dataclass(frozen=True)
class Custody:
    database: Database
    vault: Vault

    async def keyring(self) -> Keyring | None:
        async with self.database.without_tenant() as connection:
            return await signing.own_keyring(connection, self.vault)

    async def required_keyring(self) -> Keyring:
        if keyring := await self.keyring():
            return keyring
        raise self._no_key()

    async def trusted_keys(self) -> Sequence[PublicKey]:
        """Never the database's own, which whoever rewrote it could have replaced."""
        if keyring := self.vault.keyring():
            return keyring.known
        if await self.published_keys():
            raise self._no_key()
        return ()

    async def published_keys(self) -> list[PublicKey]:
        async with self.database.without_tenant() as connection:
            return await signing.published_keys(connection)

    async def sign(self, tenant_id: UUID, keyring: Keyring) -> int:
        """How many entries the checkpoint gained."""
        async with self.database.writing(tenant_id) as tx:
            signed = await signing.sign(tx, keyring, self.vault)
        if signed:
            await to_thread.run_sync(self.vault.advance, tenant_id, signed.note, signed.new_leaves)
        return len(signed.new_leaves) if signed else 0

    async def verify(self, tenant_id: UUID, keys: Sequence[PublicKey]) -> Extent:
        """A fault stops the signing of this tenant's log, until it verifies again."""
        is_ours = self.vault.keyring() is not None
        try:
            with self.vault.hints(tenant_id) as hints:
                kept = self.vault.checkpoint(tenant_id)
                extent = await self._check(tenant_id, keys, kept, hints)
        except ProofError as fault:
            if is_ours:
                self.vault.set_halt(tenant_id, str(fault))
            raise
        self.vault.set_halt(tenant_id, None)
        return extent

    async def _check(
        self, tenant_id: UUID, keys: Sequence[PublicKey], kept: str | None, hints: BinaryIO
    ) -> Extent:
        """PostgreSQL compares the tables while we hash the log. A fault in the log comes first."""
        async with self.database.examining(tenant_id) as tx, self.database.alongside(tx) as twin:
            extent, compared = await asyncio.gather(
                history.check(tx, keys, kept, hints),
                rows.check_tenant(twin),
                return_exceptions=True,
            )
        if isinstance(extent, BaseException):
            raise extent
        if compared:
            raise compared
        return extent

    async def rotate_key(self, tenant_ids: Sequence[UUID]) -> PublicKey:
        self.vault.new_key((await self.required_keyring()).known)
        key = (await self.required_keyring()).current
        for tenant_id in tenant_ids:
            async with self.database.writing(tenant_id) as tx:
                await tx.write("audit_keys", "SELECT key FROM audit_keys WHERE key = $1", str(key))
                await audit.record(tx, "audit.key_rotated", None)
        return key

    async def open_epochs(self, tenant_ids: Sequence[UUID]) -> AsyncIterator[tuple[UUID, str]]:
        """Accept the database as a restored one, if it is whole by its own checkpoints."""
        keyring = await self.keyring()
        keys = keyring.known if keyring else tuple(await self.published_keys())
        for tenant_id in tenant_ids:
            await self._check(tenant_id, keys, None, BytesIO())
        if keyring is None:
            if self.vault.keyring():
                raise ConflictError(f"The key in {self.vault.folder} is another database's.")
            keyring = self.vault.new_key(keys)
            async with self.database.without_tenant() as connection:
                await signing.publish_key(connection, keyring.current)
        for tenant_id in tenant_ids:
            yield tenant_id, await self._open_epoch(tenant_id, keyring)
        for tenant_id in set(self.vault.tenants()) - set(tenant_ids):
            self.vault.set_aside(tenant_id)
            yield tenant_id, "is not in the restored database. Its last checkpoint is set aside."

    async def _open_epoch(self, tenant_id: UUID, keyring: Keyring) -> str:
        async with self.database.writing(tenant_id) as tx:
            await sealing.wait_for_turn(tx)
            restored = await signing.latest(tx, keyring.known, None)
            known = [
                it for it in (self.vault.checkpoint(tenant_id), await log.checkpoint(tx)) if it
            ]
            last = max(known, key=signing.age_of, default=None)
            epoch = signing.epoch_of(last) + 1
            await audit.open_epoch(tx, epoch, last, restored.size)
            reopened = replace(restored, origin=signing.origin(tenant_id, epoch))
            note = await signing.publish(tx, reopened, keyring)
        self.vault.start_epoch(tenant_id, note)
        signed = signing.age_of(last)[1] if last else 0
        return f"is in epoch {epoch}, with {restored.size} of the {signed} entries last signed."

    async def due(self, tenant_id: UUID, years: int) -> list[retention.Due]:
        async with self.database.reading(tenant_id) as tx:
            return await retention.due(tx, years)

    def _no_key(self) -> ConflictError:
        return ConflictError(
            f"The log's key is not in {self.vault.folder}. Run this where the server that first "
            "started keeps it, or set SIE_KEY_DIR. If it is lost, see `sie restore --help`."
        )


async def purge(as_owner: Database, tenant_id: UUID, decision_id: UUID, years: int) -> bool:
    """False if it has meanwhile been held or changed."""
    async with as_owner.writing(tenant_id) as tx:
        await tx.lock(decision_id)
        if not any(not it.is_held for it in await retention.due(tx, years, decision_id)):
            return False
        await retention.purge(tx, decision_id)
        await audit.record(tx, entries.PURGE, None, decision_id)
    return True
