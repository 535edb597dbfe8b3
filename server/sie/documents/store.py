import hashlib
from collections.abc import Iterable
from uuid import UUID

from sie.access.model import DomainScope
from sie.documents.model import PRECEDENT, Document, DocumentText
from sie.storage.database import Transaction
from sie.storage.pages import Page, PageRequest

_IS_LOADED = f"domain IS DISTINCT FROM '{PRECEDENT}:' || id"

_SAVE = """
INSERT INTO documents (
    id, key, path, title, document_type, date, severity, domain, version, file_hash, created_by,
    withdrawn_at
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
ON CONFLICT (id) DO UPDATE SET
    (key, path, title, document_type, date, severity, domain, version, file_hash, withdrawn_at)
    = ($2, $3, $4, $5, $6, $7, $8, $9, $10, $12), updated_at = now()
RETURNING *
"""

# The audit entry holds the text's hash in place of the text.
_ADD_VERSION = """
INSERT INTO document_versions (document_id, version, text, text_hash, page_starts, loaded_by)
VALUES ($1, $2, $3, $4, $5, $6)
RETURNING tenant_id, document_id, version, text_hash, page_starts, loaded_by, loaded_at
"""

_PAGE = f"""
SELECT * FROM documents
WHERE (created_at, id) < ($1, $2) AND {_IS_LOADED}
  AND ($4::text[] IS NULL OR domain IS NULL OR domain = ANY($4))
  AND ($5 OR withdrawn_at IS NULL)
  AND strpos(lower(title || ' ' || path), lower($6)) > 0
ORDER BY created_at DESC, id DESC
LIMIT $3
"""


async def get(tx: Transaction, document_id: UUID) -> Document | None:
    return await tx.first(Document, "SELECT * FROM documents WHERE id = $1", document_id)


async def find_by_key(tx: Transaction, key: str) -> Document | None:
    sql = "SELECT * FROM documents WHERE key = $1 AND withdrawn_at IS NULL"
    return await tx.first(Document, sql, key)


async def find_copies(tx: Transaction, file_hash: bytes) -> list[Document]:
    sql = (
        "SELECT * FROM documents WHERE file_hash = $1 AND withdrawn_at IS NULL ORDER BY created_at"
    )
    return await tx.all(Document, sql, file_hash)


async def page(
    tx: Transaction, domains: DomainScope, search: str, with_withdrawn: bool, request: PageRequest
) -> Page[Document]:
    rows = await tx.all(Document, _PAGE, *request.arguments, domains, with_withdrawn, search)
    return request.of(rows)


async def text_of(tx: Transaction, document_id: UUID, version: int) -> DocumentText | None:
    sql = "SELECT text, page_starts FROM document_versions WHERE document_id = $1 AND version = $2"
    return await tx.first(DocumentText, sql, document_id, version)


async def save(tx: Transaction, it: Document) -> Document:
    return await tx.write_one(
        Document,
        "documents",
        _SAVE,
        *(it.id, it.key, it.path, it.title, it.document_type, it.date, it.severity, it.domain),
        *(it.version, it.file_hash, it.created_by, it.withdrawn_at),
    )


async def add_version(
    tx: Transaction, document: Document, content: DocumentText, loaded_by: UUID
) -> None:
    text_hash = hashlib.sha256(content.text.encode()).digest()
    await tx.write(
        "document_versions",
        _ADD_VERSION,
        *(document.id, document.version, content.text, text_hash, content.page_starts, loaded_by),
    )


async def domains_of(tx: Transaction, document_ids: Iterable[UUID]) -> dict[UUID, str | None]:
    sql = "SELECT id, domain FROM documents WHERE id = ANY($1)"
    return {row["id"]: row["domain"] for row in await tx.connection.fetch(sql, list(document_ids))}


async def domains(tx: Transaction) -> set[str]:
    sql = f"""SELECT DISTINCT domain FROM documents
              WHERE domain IS NOT NULL AND withdrawn_at IS NULL AND {_IS_LOADED}"""
    return {row["domain"] for row in await tx.connection.fetch(sql)}
