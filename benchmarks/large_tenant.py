"""A tenant of 100,000 passages, 10,000 decisions and 1,000,000 audit entries, among small ones.

Its documents are copies of the real corpora, with noise on their vectors. Its answers are made
up. Every row goes on the log as the server would have written it, so that the log verifies.
"""

import asyncio
import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import cycle
from uuid import UUID, uuid4

import numpy as np

from sie.audit import store as audit
from sie.audit.content import FORMAT_VERSION, as_json
from sie.decisions import store as decisions
from sie.decisions.model import Brief
from sie.identity.model import User
from sie.proof.entries import content_hash
from sie.questions import store as questions
from sie.services import tenants
from sie.services.drafting import DraftingService
from sie.services.engine import Engine
from sie.storage import schema
from sie.storage.codec import dump
from sie.storage.database import Database

PASSAGES, DECISIONS, ENTRIES, SMALL_TENANTS = 100_000, 10_000, 1_000_000, 200
NOISE = 0.025  # For each dimension. A copy's cosine with its original is then about 0.9.

_COPY_DOCUMENTS = """
INSERT INTO documents (id, path, title, document_type, date, severity, file_hash, created_by)
SELECT md5(id::text || $1)::uuid, $1 || '/' || path, title, document_type, date, severity,
    file_hash, $3
FROM documents WHERE tenant_id = ANY($2) RETURNING *
"""
_COPY_TEXTS = """
INSERT INTO document_versions (document_id, version, text, text_hash, page_starts, loaded_by)
SELECT md5(document_id::text || $1)::uuid, version, text, text_hash, page_starts, $3
FROM document_versions WHERE tenant_id = ANY($2)
RETURNING tenant_id, document_id, version, text_hash, page_starts, loaded_by, loaded_at
"""
_COPY_PASSAGES = """
INSERT INTO passages (document_id, position, start, page, salience, embedding, terms, section, text,
    findings, finding_embeddings)
SELECT md5(document_id::text || $1)::uuid, position, start, page, salience,
    l2_normalize(embedding + noise::halfvec),
    terms, section, text, findings, finding_embeddings
FROM passages JOIN unnest($3::text[]) WITH ORDINALITY n (noise, number)
  ON number = 1 + abs(hashtext(id || $1)) % cardinality($3)
WHERE tenant_id = ANY($2)
"""
_COPY_LINKS = """
INSERT INTO concept_links (term, part, document_id, passage_ids, weights)
SELECT term, part, md5(document_id::text || $1)::uuid, ARRAY(
    SELECT copy.id FROM unnest(passage_ids) WITH ORDINALITY link (id, number)
    JOIN passages p USING (id)
    JOIN passages copy ON copy.document_id = md5(p.document_id::text || $1)::uuid
     AND copy.position = p.position ORDER BY number), weights
FROM concept_links WHERE tenant_id = ANY($2)
"""
_COPY_INDEXES = """
INSERT INTO document_indexes (document_id, indexer, passage_count)
SELECT md5(document_id::text || $1)::uuid, indexer, passage_count
FROM document_indexes WHERE tenant_id = ANY($2)
"""
_COUNT_CONCEPTS = """
INSERT INTO concepts (term, passage_count)
SELECT term, sum(cardinality(passage_ids)) FROM concept_links WHERE tenant_id = $1 GROUP BY term
"""
_IS_UNSIGNED = "SELECT EXISTS (SELECT FROM sealer_queue) OR EXISTS (SELECT FROM signer_queue)"
_ANSWER_COLUMNS = (
    *("id", "tenant_id", "question_id", "user_id", "decision_id", "response_text"),
    *("needs_more_data", "answered_at"),
)
_ENTRY_COLUMNS = (
    *("id", "tenant_id", "socratic_session_id", "action", "actor_id", "occurred_at"),
    *("human_judgment_id", "content", "salt", "content_hash"),
)


async def build(engine: Engine, sources: Sequence[UUID], briefs: Sequence[Brief]) -> str:
    """Returns its Admin's token."""
    for number in range(SMALL_TENANTS):
        await tenants.create(engine.database, f"Small {number} (fictional)", "a@example.com")
    made = await tenants.create(engine.database, "Large (fictional)", "admin@example.com")
    async with Database.connect(engine.settings.database_url) as as_owner:
        await _copy_documents(as_owner, made.user, sources)
        await _analyse(engine)
        asked = await _open_decisions(engine, made.user, briefs)
        await _analyse(engine)
        await _answer(as_owner, made.user, asked)
    await _analyse(engine)
    async with schema.as_owner(engine.settings.database_url) as owner:
        # The server seals and signs it all, and is spared the jobs that would follow.
        while await owner.fetchval(_IS_UNSIGNED):
            await owner.execute("DELETE FROM pgqueuer")
            await asyncio.sleep(0.2)
        await owner.execute("DELETE FROM pgqueuer")
        await owner.execute("VACUUM ANALYZE")
    return made.secret


async def _analyse(engine: Engine) -> None:
    async with schema.as_owner(engine.settings.database_url) as owner:
        await owner.execute("ANALYZE")


async def _copy_documents(as_owner: Database, admin: User, sources: Sequence[UUID]) -> None:
    noise = np.random.default_rng(0).normal(0, NOISE, (997, 384)).round(4)
    spelled = [str(vector.tolist()) for vector in noise]
    async with as_owner.writing(admin.tenant_id) as tx:
        run = tx.connection
        count = await run.fetchval(
            "SELECT count(*) FROM passages WHERE tenant_id = ANY($1)", sources
        )
        index = await run.fetchval("SELECT pg_get_indexdef('idx_passages_384'::regclass)")
        await run.execute("DROP INDEX idx_passages_384; SET LOCAL maintenance_work_mem = '1GB'")
        for copy in map(str, range(-(-PASSAGES // count))):
            await tx.write("documents", _COPY_DOCUMENTS, copy, sources, admin.id)
            await tx.write("document_versions", _COPY_TEXTS, copy, sources, admin.id)
            await audit.record(tx, "document.added", admin.id)
            await run.execute(_COPY_PASSAGES, copy, sources, spelled)
            await run.execute(_COPY_LINKS, copy, sources)
            await run.execute(_COPY_INDEXES, copy, sources)
        await run.execute(_COUNT_CONCEPTS, admin.tenant_id)
        await run.execute(index)


async def _open_decisions(
    engine: Engine, admin: User, briefs: Sequence[Brief]
) -> list[tuple[UUID, UUID]]:
    drafting, asked = DraftingService(engine, admin), []
    drafted = [(it, await drafting.draft(it, None, with_model=False)) for it in briefs]
    for _, (brief, it) in zip(range(DECISIONS), cycle(drafted)):
        async with engine.database.writing(admin.tenant_id) as tx:
            await decisions.add(tx, decision_id := uuid4(), brief, None, admin.id)
            await audit.record(tx, "decision.opened", admin.id, decision_id)
            await questions.add_set(tx, decision_id, "", replace(it.questions, diagnostics=()))
            asked += [(decision_id, row["id"]) for row in tx.written["socratic_questions"][:5]]
            await audit.record(tx, "questions.generated", admin.id, decision_id)
    return asked


async def _answer(as_owner: Database, admin: User, asked: list[tuple[UUID, UUID]]) -> None:
    """Each question is answered again and again, until the log is full."""
    wanted, start = ENTRIES - 2 * DECISIONS, datetime.now(UTC)
    for first in range(0, wanted, 5_000):
        answers, entries = [], []
        for number in range(first, min(first + 5_000, wanted)):
            decision_id, question_id = asked[number % len(asked)]
            at, entry_id, salt = (
                start + timedelta(microseconds=number),
                uuid4(),
                secrets.token_bytes(16),
            )
            text = f"About {number % 50} weeks, if the supplier keeps to its word."
            answer = (uuid4(), admin.tenant_id, question_id, admin.id, decision_id, text, False, at)
            head = (entry_id, admin.tenant_id, decision_id, "judgment.captured", admin.id, at)
            names = ("id", "tenant_id", "decision_id", "action", "actor_id", "occurred_at")
            content = as_json(dict(zip(names, head, strict=True))) | {
                "version": FORMAT_VERSION,
                "written": {
                    "human_judgments": [as_json(dict(zip(_ANSWER_COLUMNS, answer, strict=True)))]
                },
                "removed": {},
            }
            answers.append(answer)
            entries.append(
                (*head, answer[0], dump(content).decode(), salt, content_hash(salt, content))
            )
        async with as_owner.writing(admin.tenant_id) as tx:
            copy = tx.connection.copy_records_to_table
            await copy("human_judgments", records=answers, columns=_ANSWER_COLUMNS)
            await copy("audit_trail", records=entries, columns=_ENTRY_COLUMNS)
