"""The job that holds a new document against what approved decisions assumed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from uuid import UUID

import structlog

from sie.documents import store as documents
from sie.documents.model import Document
from sie.errors import BadInputError, UnavailableError
from sie.evidence import retrieval
from sie.learning import suspicions, tripwires
from sie.learning.claims import Claim
from sie.learning.reading import Passage
from sie.learning.suspicions import Suspicion, Verdicts
from sie.learning.tripwires import Watched
from sie.llm.contradictions import Pair, Referee
from sie.services import watching
from sie.services.engine import Engine
from sie.services.preparation import in_worker
from sie.storage import jobs
from sie.storage.database import Transaction

JOB = "check_assumptions"
_DOWNLOAD_SECONDS = 3600
_PAIRS_AT_ONCE = 16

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

    referee = Referee.of(engine.settings)

    def read(it: Watched) -> list[Suspicion]:
        news = passages[it.known_version]
        return suspicions.about(claims[it], news, rarity, engine.embedder, rules_only=not referee)

    async def alert(choose: Callable[[Watched, list[Suspicion]], Suspicion | None]) -> None:
        for assumption, doubts in suspected.items():
            if it := choose(assumption, doubts):
                await watching.alert(engine, tenant_id, assumption, it.objection, document.domain)

    suspected = await engine.compute(lambda: {it: found for it in watched if (found := read(it))})
    if referee is None:
        await alert(lambda _, doubts: doubts[0])
        return
    try:
        verdicts = await _verdicts(engine, referee, [*chain(*suspected.values())])
    except UnavailableError as fault:
        log.warning("model_unavailable", advice=str(fault))
        await alert(lambda _, doubts: next((it for it in doubts if it.is_plain), None))
        raise
    await alert(lambda it, doubts: suspicions.upheld(doubts, verdicts, it.is_reaffirmed))


async def _passages(
    tx: Transaction, document: Document, known_versions: set[int]
) -> Mapping[int, list[Passage]]:
    """For each version that an owner knows, whose lines are then no news."""
    snippets, found = await retrieval.of_document(tx, document.id), {}
    for version in known_versions:
        known = await documents.text_of(tx, document.id, version)
        found[version] = [Passage(it, known.text if known else "") for it in snippets]
    return found


async def _verdicts(engine: Engine, referee: Referee, doubts: Sequence[Suspicion]) -> Verdicts:
    verdicts: dict[Pair, float] = {}

    async def weigh(wanted: Iterable[Pair]) -> None:
        """In a worker process, which frees the model once it is idle, and can be ended any time."""
        pairs = sorted(set(wanted) - verdicts.keys())
        for start in range(0, len(pairs), _PAIRS_AT_ONCE):
            some = pairs[start : start + _PAIRS_AT_ONCE]
            try:
                async with engine.weighing:
                    odds = await in_worker(_DOWNLOAD_SECONDS, referee.log_odds, some)
            except BadInputError:
                raise UnavailableError(
                    "The contradiction model's worker died or hung. Check that it has the memory."
                ) from None
            verdicts.update(zip(some, odds, strict=True))

    # Each call reads all the model's weights, so the first takes whatever it can.
    await weigh(pair for it in doubts for pair in (it.first_pair, *it.further_pairs(verdicts)))
    await weigh(pair for it in doubts for pair in it.further_pairs(verdicts))
    return verdicts
