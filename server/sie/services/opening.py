"""Reading a decision and its dossier from the database, for one reader."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from operator import attrgetter
from typing import Protocol, TypeVar
from uuid import UUID

from sie.access import policy
from sie.decisions import store as decisions
from sie.decisions.model import Decision
from sie.documents import store as documents
from sie.errors import NotFoundError
from sie.identity.model import User
from sie.judgments import store as judgments
from sie.questions import store as questions
from sie.questions.model import Question
from sie.services.dossier import Dossier, no_such_question
from sie.storage.database import Database, Transaction


def _no_such_decision() -> NotFoundError:
    return NotFoundError("There is no such decision.")


async def visible_decision(tx: Transaction, reader: User, decision_id: UUID) -> Decision:
    if decision := await decisions.get(tx, policy.decision_scope(reader), decision_id):
        return decision
    raise _no_such_decision()


async def open_one(tx: Transaction, reader: User, decision_id: UUID) -> Dossier:
    (dossier,) = await open_many(tx, reader, [await visible_decision(tx, reader, decision_id)])
    return dossier


async def open_to_write(tx: Transaction, writer: User, decision_id: UUID) -> Dossier:
    """Nothing in it can change until the transaction ends."""
    await tx.lock(decision_id)
    return await open_one(tx, writer, decision_id)


async def open_question_to_write(
    tx: Transaction, writer: User, question_id: UUID
) -> tuple[Dossier, Question]:
    policy.require_writer(writer)
    decision_id = await questions.decision_of(tx, question_id)
    with suppress(NotFoundError):
        if decision_id:
            case = await open_to_write(tx, writer, decision_id)
            return case, case.question(question_id)
    raise no_such_question()


async def open_many(
    tx: Transaction, reader: User, wanted: Sequence[Decision], *, with_snippets: bool = True
) -> list[Dossier]:
    return await _open(tx, [(reader, it) for it in wanted], with_snippets=with_snippets)


async def read(database: Database, reader: User, decision_id: UUID) -> Dossier:
    """In a transaction that it shares with colleagues' reads of the same moment."""
    scope = policy.decision_scope(reader)

    async def read_all(wanted: Sequence[tuple[User, UUID]]) -> list[Dossier | Exception]:
        async with database.reading(reader.tenant_id) as tx:
            visible = await decisions.get_many(tx, scope, [id_ for _, id_ in wanted])
            by_id = {it.id: it for it in visible}
            pairs = [(user, by_id[id_]) for user, id_ in wanted if id_ in by_id]
            opened = iter(await _open(tx, pairs, with_snippets=True))
        return [next(opened) if id_ in by_id else _no_such_decision() for _, id_ in wanted]

    key = (read, reader.tenant_id, scope)
    return await database.convoys.join(key, read_all, (reader, decision_id))


async def _open(
    tx: Transaction, wanted: Sequence[tuple[User, Decision]], *, with_snippets: bool
) -> list[Dossier]:
    """In a fixed number of statements, however many there are."""
    ids = [decision.id for _, decision in wanted]
    asked = by_decision(await questions.of_decisions(tx, ids, with_snippets=with_snippets))
    answered = by_decision(await judgments.of_decisions(tx, ids))
    rated = by_decision(await judgments.ratings_by(tx, {reader.id for reader, _ in wanted}, ids))
    return [
        Dossier(
            reader,
            decision,
            asked[decision.id],
            answered[decision.id],
            {it.question_id: it for it in rated[decision.id] if it.user_id == reader.id},
        )
        for reader, decision in wanted
    ]


class _OfDecision(Protocol):
    @property
    def decision_id(self) -> UUID: ...


T = TypeVar("T", bound=_OfDecision)


def by_decision(rows: Iterable[T]) -> Mapping[UUID, list[T]]:
    """A run of one decision's rows takes one lookup, since a UUID is slow to hash."""
    grouped = defaultdict[UUID, list[T]](list)
    for decision_id, run in groupby(rows, attrgetter("decision_id")):
        grouped[decision_id] += run
    return grouped


class _Sourced(Protocol):
    @property
    def document_ids(self) -> Sequence[UUID]: ...


async def source_filter(
    tx: Transaction, reader: User, items: Iterable[_Sourced]
) -> Callable[[_Sourced], bool]:
    """Whether the reader may see each item, going by its documents as they are filed now."""
    domains = await documents.domains_of(tx, {id_ for item in items for id_ in item.document_ids})
    return lambda item: policy.may_read(reader, (domains[id_] for id_ in item.document_ids))
