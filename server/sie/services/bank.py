"""The reasoning bank: past decisions, found by likeness, and filed as evidence for later ones."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from uuid import UUID

from sie.access import policy
from sie.access.model import DecisionScope
from sie.approvals import store as approvals
from sie.audit import store as audit
from sie.decisions import store as decisions
from sie.decisions.model import Decision
from sie.documents import store as documents
from sie.documents.model import PRECEDENT, Document, DocumentText
from sie.errors import BadInputError
from sie.evidence import indexing
from sie.evidence import store as search_index
from sie.identity.model import User
from sie.learning import outcomes, precedents
from sie.learning.outcomes import Outcome
from sie.services import state_vectors, watching
from sie.services.boards import Board
from sie.services.dossier import Dossier
from sie.services.engine import Engine, Service
from sie.state.derivation import said
from sie.storage.database import Transaction
from sie.text import inputs

JOB = "file_decision"
FILED_AFTER = ("decision.approved", "decision.superseded", "outcome.recorded")
MAX_FOUND = 20


class Stage(StrEnum):
    EVIDENCE = "evidence"
    QUESTION = "question"
    ANSWER = "answer"
    CHOICE = "choice"
    OUTCOME = "outcome"


@dataclass(frozen=True, slots=True)
class Step:
    stage: Stage
    text: str
    at: datetime
    by: User | None = None
    question_id: UUID | None = None


class BankService(Service):
    async def similar(self, case: Dossier, first: int) -> list[Decision]:
        """From the state vector as this reader sees it, so that the order gives nothing away."""
        engine, decision = self.engine, case.decision
        vector = await engine.compute(
            state_vectors.embedding, engine.embedder, decision.brief, case.state_vector
        )
        async with self.reading() as tx:
            scope = policy.decision_scope(self.user)
            ids = await precedents.nearest(
                tx, scope, vector, engine.embedder.name, _count(first), but_for=decision.id
            )
            return await self._in_order(tx, ids)

    async def search(self, text: str, succeeded: bool | None, first: int) -> list[Decision]:
        policy.require_inquiry_reader(self.user)
        embedder = self.engine.embedder
        vector = await self.engine.compute(embedder.one, inputs.required_text("about", text))
        async with self.reading() as tx:
            ids = await precedents.nearest(
                *(tx, policy.decision_scope(self.user), vector, embedder.name, _count(first)),
                only_approved=True,
                succeeded=succeeded,
            )
            return await self._in_order(tx, ids)

    async def _in_order(self, tx: Transaction, ids: list[UUID]) -> list[Decision]:
        found = await decisions.get_many(tx, policy.decision_scope(self.user), ids)
        return sorted(found, key=lambda decision: ids.index(decision.id))


def _count(first: int) -> int:
    if not 1 <= first <= MAX_FOUND:
        raise BadInputError(f"first must be from 1 to {MAX_FOUND}.")
    return first


def chain(case: Dossier, board: Board | None, outcome: Outcome | None) -> Iterator[Step]:
    for question in case.questions:
        if question.premise:
            yield Step(Stage.EVIDENCE, question.premise, question.created_at, None, question.id)
        yield Step(Stage.QUESTION, question.ask, question.created_at, None, question.id)
        for it in case.judgments_on(question):
            yield Step(Stage.ANSWER, said(it), it.answered_at, it.user, question.id)
    if board and (approval := board.approval) and board.selected:
        text = f"{board.selected.content.title}. {approval.justification}".strip()
        yield Step(Stage.CHOICE, text, approval.approved_at, approval.approved_by)
    if outcome:
        text = (
            f"It {'succeeded' if outcome.succeeded else 'did not succeed'}. {outcome.summary or ''}"
        )
        yield Step(Stage.OUTCOME, text.strip(), outcome.recorded_at, outcome.recorded_by)


async def file(engine: Engine, tenant_id: UUID, decision_id: UUID) -> None:
    async with engine.database.reading(tenant_id) as tx:
        wanted = await _as_document(tx, decision_id)
    if wanted is None:
        return
    document, content = wanted
    passages = await engine.compute(indexing.index, content, document.title, engine.embedder)
    async with engine.database.writing(tenant_id) as tx:
        await tx.lock(tenant_id)
        now = await _as_document(tx, decision_id)
        # If it has changed again, so has a later job been queued.
        if now is None or now[1] != content:
            return
        document = await documents.save(tx, now[0])
        await documents.add_version(tx, document, content, document.created_by)
        await search_index.replace(
            tx, decision_id, passages, indexing.indexer_name(engine.embedder)
        )
        await audit.record(tx, "decision.filed", None)
        if document.version == 1:
            await watching.schedule(tx, decision_id)


async def _as_document(tx: Transaction, decision_id: UUID) -> tuple[Document, DocumentText] | None:
    """None if there is nothing new to file."""
    decision = await decisions.get(tx, DecisionScope(only_approved=True), decision_id)
    if decision is None:
        return None
    (approval,) = await approvals.of_decisions(tx, [decision_id])
    outcome = (await outcomes.of_decisions(tx, [decision_id])).get(decision_id)
    text, earlier = (
        precedents.text(decision, approval, outcome),
        await documents.get(tx, decision_id),
    )
    digest, now = hashlib.sha256(text.encode()).digest(), datetime.now(UTC)
    if earlier and earlier.file_hash == digest:
        return None
    document = Document(
        id=decision_id,
        key=None,
        path=f"decisions/{decision_id}",
        title=precedents.title(decision),
        document_type=PRECEDENT,
        date=(outcome.recorded_at if outcome else approval.approved_at).astimezone().date(),
        severity="high" if outcome and not outcome.succeeded else None,
        domain=precedents.domain(decision_id),
        version=earlier.version + 1 if earlier else 1,
        file_hash=digest,
        created_by=approval.approved_by.id,
        created_at=now,
        updated_at=now,
        withdrawn_at=None,
    )
    return document, DocumentText(text, ())
