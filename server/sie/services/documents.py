import hashlib
from dataclasses import asdict, replace
from datetime import UTC, date, datetime
from uuid import UUID, uuid4

from sie.access import policy
from sie.audit import store as audit
from sie.documents import store as documents
from sie.documents.formats import check_size
from sie.documents.model import Document, DocumentText, Labels, Outcome, Upload
from sie.errors import BadInputError, ConflictError, NotFoundError
from sie.evidence import store as search_index
from sie.evidence.indexing import indexer_name
from sie.questions import store as questions
from sie.services import mirroring, news, preparation, progress
from sie.services.engine import Engine, Service
from sie.storage.database import Transaction
from sie.storage.pages import Page, PageRequest
from sie.text import inputs

_MAX_PATH_CHARS = 1000
_NO_SUCH_DOCUMENT = "There is no such document."


class DocumentService(Service):
    async def page(
        self, search: str | None, withdrawn: bool, request: PageRequest
    ) -> Page[Document]:
        search = inputs.optional_text("search", search, inputs.MAX_TITLE_CHARS)
        async with self.reading() as tx:
            domains = policy.domain_scope(self.user)
            return await documents.page(tx, domains, search, withdrawn, request)

    async def get(self, document_id: UUID) -> Document:
        async with self.reading() as tx:
            return await self._visible(tx, document_id)

    async def text(self, document: Document, version: int | None) -> DocumentText:
        async with self.reading() as tx:
            wanted = document.version if version is None else version
            if content := await documents.text_of(tx, document.id, wanted):
                return content
        raise NotFoundError(f"The document has versions 1 to {document.version}.")

    async def load(self, upload: Upload) -> tuple[Document, Outcome]:
        """Returns once the document is searchable."""
        upload = self._checked(upload)
        file_hash = hashlib.sha256(upload.content).digest()
        async with self.reading() as tx:
            earlier = await self._earlier(tx, upload, file_hash)
        if earlier and earlier.file_hash == file_hash:
            return await self._load_again(earlier, upload)

        reading = await preparation.read(upload.content, upload.path)
        title = upload.labels.title or (earlier.title if earlier else reading.title)
        passages = await preparation.index(reading.content, title, self.engine.embedder)

        async with self.writing() as tx:
            await tx.lock(tx.tenant_id)
            earlier = await self._earlier(tx, upload, file_hash)
            if earlier and earlier.file_hash == file_hash:
                return earlier, Outcome.UNCHANGED
            version = self._next_version(earlier, upload, reading.date)
            version = replace(version, title=title, file_hash=file_hash)
            document = await self._save(tx, _labelled(version, upload.labels), earlier)
            await documents.add_version(tx, document, reading.content, self.user.id)
            await search_index.replace(
                tx, document.id, passages, indexer_name(self.engine.embedder)
            )
            await mirroring.later(self.engine, tx)
            await news.on_new_document(tx, document.id)
            outcome = Outcome.REPLACED if earlier else Outcome.ADDED
            await audit.record(tx, f"document.{outcome}", self.user.id)
        return document, outcome

    async def relabel(self, document_id: UUID, labels: Labels, cleared: set[str]) -> Document:
        policy.require_own_domain(self.user, labels.domain)
        if needed := cleared & {"title", "document_type"}:
            raise BadInputError(f"{min(needed)} must not be blank.")
        async with self.writing() as tx:
            await tx.lock(tx.tenant_id)
            before = await self._changeable(tx, document_id)
            blank = replace(before, **dict.fromkeys(cleared))  # type: ignore[arg-type]
            document = await self._save(tx, _labelled(blank, labels), before)
            await audit.record(tx, "document.relabelled", self.user.id)
        if document.title != before.title:
            await reindex(self.engine, self.user.tenant_id, document_id)
        return document

    async def withdraw(self, document_id: UUID) -> Document:
        """Its text is kept, since questions already asked may cite it."""
        async with self.writing() as tx:
            await tx.lock(tx.tenant_id)
            document = await self._changeable(tx, document_id)
            document = await documents.save(tx, replace(document, withdrawn_at=datetime.now(UTC)))
            await search_index.clear(tx, document_id)
            await mirroring.later(self.engine, tx)
            await audit.record(tx, "document.withdrawn", self.user.id)
        return document

    async def _save(self, tx: Transaction, document: Document, before: Document | None) -> Document:
        document = await documents.save(tx, document)
        if before and before.domain != document.domain:
            citing = await questions.open_decisions_citing(tx, document.id)
            await progress.require_answerable(tx, self.user, citing)
        return document

    def _checked(self, upload: Upload) -> Upload:
        policy.require_writer(self.user)
        policy.require_own_domain(self.user, upload.labels.domain)
        check_size(len(upload.content))
        if upload.key and upload.replaces:
            raise BadInputError("Name the document to replace by key or by document_id, not both.")
        return replace(
            upload,
            path=inputs.required_text("The file's name", upload.path, _MAX_PATH_CHARS),
            key=inputs.optional_text("key", upload.key, inputs.MAX_TITLE_CHARS) or None,
        )

    async def _earlier(self, tx: Transaction, upload: Upload, file_hash: bytes) -> Document | None:
        """The document that this upload replaces or repeats."""
        if upload.replaces:
            return await self._changeable(tx, upload.replaces)
        if upload.key and (keyed := await documents.find_by_key(tx, upload.key)):
            policy.require_document_keeper(self.user, keyed.created_by, keyed.domain)
            return keyed
        copies = await documents.find_copies(tx, file_hash)
        return next((copy for copy in copies if policy.may_read(self.user, [copy.domain])), None)

    async def _load_again(self, document: Document, upload: Upload) -> tuple[Document, Outcome]:
        """The same file may bring new labels or a key. A copy from elsewhere changes nothing."""
        if (
            upload.replaces
            or upload.path == document.path
            or (upload.key and upload.key == document.key)
        ):
            if upload.key and document.key is None:
                document = await self._adopt_key(document.id, upload.key)
            if _labelled(document, upload.labels) != document:
                return await self.relabel(document.id, upload.labels, set()), Outcome.RELABELLED
        return document, Outcome.UNCHANGED

    async def _adopt_key(self, document_id: UUID, key: str) -> Document:
        async with self.writing() as tx:
            await tx.lock(tx.tenant_id)
            document = await self._changeable(tx, document_id)
            if not await documents.find_by_key(tx, key):
                document = await documents.save(tx, replace(document, key=key))
                await audit.record(tx, "document.relabelled", self.user.id)
        return document

    def _next_version(
        self, earlier: Document | None, upload: Upload, stated: date | None
    ) -> Document:
        now = datetime.now(UTC)
        if earlier:
            # Keeping the old date would pass tonight's figures off as last month's.
            day = stated or now.astimezone().date()
            return replace(earlier, path=upload.path, version=earlier.version + 1, date=day)
        return Document(
            id=uuid4(),
            key=upload.key,
            path=upload.path,
            title="",
            document_type="other",
            date=stated,
            severity=None,
            domain=None,
            version=1,
            file_hash=b"",
            created_by=self.user.id,
            created_at=now,
            updated_at=now,
            withdrawn_at=None,
        )

    async def _visible(self, tx: Transaction, document_id: UUID) -> Document:
        policy.require_inquiry_reader(self.user)
        document = await documents.get(tx, document_id)
        if document is None or not policy.may_read(self.user, [document.domain]):
            raise NotFoundError(_NO_SUCH_DOCUMENT)
        return document

    async def _changeable(self, tx: Transaction, document_id: UUID) -> Document:
        document = await self._visible(tx, document_id)
        policy.require_document_keeper(self.user, document.created_by, document.domain)
        if document.is_precedent:
            raise ConflictError("This tells of an approved decision, and changes only with it.")
        if document.withdrawn_at:
            raise ConflictError("The document was withdrawn. Load the file again to bring it back.")
        return document


def _labelled(document: Document, labels: Labels) -> Document:
    return replace(document, **{name: it for name, it in asdict(labels).items() if it is not None})


async def reindex(engine: Engine, tenant_id: UUID, document_id: UUID) -> None:
    async with engine.database.reading(tenant_id) as tx:
        document = await documents.get(tx, document_id)
        assert document
        content = await documents.text_of(tx, document_id, document.version)
        assert content
    passages = await preparation.index(content, document.title, engine.embedder)
    async with engine.database.writing(tenant_id) as tx:
        await tx.lock(tenant_id)
        now = await documents.get(tx, document_id)
        assert now
        # Whoever changed it meanwhile has indexed it too.
        if (now.version, now.title, now.withdrawn_at) == (document.version, document.title, None):
            await search_index.replace(tx, document_id, passages, indexer_name(engine.embedder))


async def stale_documents(engine: Engine, tenant_id: UUID) -> list[UUID]:
    """Those indexed with another model, or under older rules."""
    async with engine.database.reading(tenant_id) as tx:
        return await search_index.stale_documents(tx, indexer_name(engine.embedder))
