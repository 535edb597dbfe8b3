"""The questions of many decisions, without reading their whole inquiries."""

from collections.abc import Sequence
from uuid import UUID

from sie.access import policy
from sie.decisions import store as decisions
from sie.identity.model import User
from sie.questions import store as questions
from sie.questions.model import Listed, Question
from sie.services import dossier, opening
from sie.storage.database import Transaction


async def questions_of(
    tx: Transaction, reader: User, ids: Sequence[UUID]
) -> list[Sequence[Listed | Question]]:
    """For each decision, what `Dossier.questions` holds."""
    if not policy.may_read_inquiry(reader):
        return [() for _ in ids]
    rows = await questions.listed(tx, ids, with_domains=policy.domain_scope(reader) is not None)
    readable = opening.by_decision(dossier.readable(reader, rows))
    found: dict[UUID, Sequence[Listed | Question]] = {id_: readable[id_] for id_ in ids}
    # A follow-up may be sealed, which only the whole inquiry can tell.
    if followed_up := list({it.decision_id for it in rows if not it.required}):
        visible = await decisions.get_many(tx, policy.decision_scope(reader), followed_up)
        cases = await opening.open_many(tx, reader, visible, with_snippets=False)
        found |= dict.fromkeys(followed_up, ()) | {it.decision.id: it.questions for it in cases}
    return [found[id_] for id_ in ids]
