"""Keeping a tenant's Cognee dataset in step with its documents."""

from uuid import UUID

from sie.documents import store as documents
from sie.evidence import copies
from sie.evidence.copies import Copy, Version
from sie.llm.cognee import Cognee
from sie.services.engine import Engine
from sie.storage import jobs
from sie.storage.database import Transaction

JOB = "mirror_documents"
_DOCUMENTS_PER_RUN = 20


async def later(engine: Engine, tx: Transaction) -> None:
    if engine.cognee:
        await jobs.enqueue(tx, JOB, tx.tenant_id)


async def backlog(engine: Engine, tenant_id: UUID) -> tuple[list[Copy], list[Version]]:
    """What Cognee holds and should not, and what it lacks."""
    assert engine.cognee
    async with engine.database.reading(tenant_id) as tx:
        return await copies.stale(tx, engine.cognee.url), await copies.missing(
            tx, engine.cognee.url
        )


class Mirror:
    """Each loaded file queues a job. One does the work, and the rest tell it to go on."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._has_more: dict[UUID, bool] = {}

    async def __call__(self, tenant_id: UUID, _: UUID) -> None:
        is_running, cognee = tenant_id in self._has_more, self._engine.cognee
        self._has_more[tenant_id] = True
        if is_running:
            return
        try:
            while cognee and self._has_more[tenant_id]:
                self._has_more[tenant_id] = False
                if await self._step(cognee, tenant_id):
                    self._has_more[tenant_id] = True
        finally:
            del self._has_more[tenant_id]

    async def _step(self, cognee: Cognee, tenant_id: UUID) -> bool:
        database = self._engine.database
        stale, missing = await backlog(self._engine, tenant_id)
        for copy in stale:
            await cognee.remove(copy.dataset_id, copy.data_id)
            async with database.writing(tenant_id) as tx:
                await copies.forget(tx, cognee.url, copy)
        added = [await self._add(cognee, tenant_id, it) for it in missing[:_DOCUMENTS_PER_RUN]]
        if added:
            await cognee.cognify(tenant_id)
            async with database.writing(tenant_id) as tx:
                for copy in added:
                    await copies.note(tx, cognee.url, copy, is_searchable=True)
        return bool(stale or missing)

    async def _add(self, cognee: Cognee, tenant_id: UUID, it: Version) -> Copy:
        async with self._engine.database.reading(tenant_id) as tx:
            content = await documents.text_of(tx, it.document_id, it.version)
        assert content
        ids = await cognee.add(tenant_id, f"{it.document_id} v{it.version}", content.text)
        copy = Copy(it.document_id, it.version, *ids)
        async with self._engine.database.writing(tenant_id) as tx:
            await copies.note(tx, cognee.url, copy, is_searchable=False)
        return copy
