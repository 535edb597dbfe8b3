"""The job that holds a new document against what approved decisions assumed."""

from collections.abc import Mapping, Sequence
from uuid import UUID

import structlog

from sie.documents import store as documents
from sie.documents.model import Document
from sie.errors import UnavailableError
from sie.evidence import retrieval
from sie.learning import reading, suspicions, tripwires
from sie.learning.claims import Claim
from sie.learning.conflicts import Clash
from sie.learning.reading import Objection, Passage
from sie.learning.suspicions import Suspicion
from sie.learning.tripwires import Watched
from sie.llm.contradictions import Referee
from sie.services import watching
from sie.services.engine import Engine
from sie.services.preparation import in_worker
from sie.storage import jobs
from sie.storage.database import Transaction

JOB = "check_assumptions"
_CLASHES = (Clash.FIGURE, Clash.DATE, Clash.REVERSAL)
_DOWNLOAD_SECONDS = 3600

log = structlog.get_logger()


async def on_new_document(tx: Transaction, document_id: UUID) -> None:
    if await tripwires.any_approved(tx):
        await jobs.enqueue(tx, JOB, document_id)


async def check_document(engine: Engine, tenant_id: UUID, document_id: UUID) -> None:
    async with engine.database.reading(tenant_id) as tx:
        document = await documents.get(tx, document_id)
        assert document
        watched = await tripwires.watched(tx, document)
        if not watched:
            return
        passages = await _passages(tx, document, {it.known_version for it in watched})
        claims = {it: Claim(it.ask, it.answer, it.year, it.title) for it in watched}
        said = await engine.compute(lambda: [it.wider_terms for it in claims.values()])
        rarity = await retrieval.rarity(tx, set().union(*said))

    referee, embedder = Referee.of(engine.settings), engine.embedder
    certain: dict[Watched, Objection] = {}
    suspected: dict[Watched, list[Suspicion]] = {}

    def read() -> None:
        for it, claim in claims.items():
            news = passages[it.known_version]
            ruled = reading.objections(claim, news, rarity, embedder, _CLASHES)
            sure = (each for each in ruled if not (referee and suspicions.is_doubtful(claim, each)))
            if objection := next(sure, None):
                certain[it] = objection
            elif referee:
                suspected[it] = suspicions.about(claim, ruled, news, rarity, embedder)

    await engine.compute(read)
    # These go out first, so that they do not depend on the model being there.
    for assumption, objection in certain.items():
        await watching.alert(engine, tenant_id, assumption, objection, document.domain)
    for assumption, doubts in suspected.items():
        pairs = suspicions.pairs(claims[assumption], doubts)
        log_odds = await _weigh(engine, referee, pairs) if referee and pairs else ()
        if upheld := suspicions.upheld(doubts, log_odds):
            await watching.alert(engine, tenant_id, assumption, upheld, document.domain)


async def _passages(
    tx: Transaction, document: Document, known_versions: set[int]
) -> Mapping[int, list[Passage]]:
    """For each version that an owner knows, whose lines are then no news."""
    snippets, found = await retrieval.of_document(tx, document.id), {}
    for version in known_versions:
        known = await documents.text_of(tx, document.id, version)
        found[version] = [Passage(it, known.text if known else "") for it in snippets]
    return found


async def _weigh(engine: Engine, referee: Referee, pairs: Sequence[tuple[str, str]]) -> list[float]:
    """In a worker process, which frees the model once it is idle, and can be ended at any time."""
    try:
        async with engine.weighing:
            return await in_worker(_DOWNLOAD_SECONDS, referee.log_odds, pairs)
    except UnavailableError as fault:
        log.warning("model_unavailable", advice=str(fault))
        raise
