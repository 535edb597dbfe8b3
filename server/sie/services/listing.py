"""The questions of many decisions, without reading their whole inquiries."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from uuid import UUID

from sie.access import policy
from sie.decisions import store as decisions
from sie.identity.model import User
from sie.questions import store as questions
from sie.questions.model import Listed
from sie.services import dossier, opening
from sie.storage.database import Transaction


async def questions_of(tx: Transaction, reader: User, ids: Sequence[UUID]) -> list[list[Listed]]:
    """For each decision, what `Dossier.questions` holds."""
    if not policy.may_read_inquiry(reader):
        return [[] for _ in ids]
    rows = await questions.listed(tx, ids, with_domains=policy.domain_scope(reader) is not None)
    runs = groupby(dossier.readable(reader, rows), attrgetter("decision_id"))
    found = {id_: list(run) for id_, run in runs}
    # A follow-up may be sealed, which only the whole inquiry can tell.
    if followed_up := {it.decision_id for it in rows if not it.required_response}:
        scope = policy.decision_scope(reader)
        visible = await decisions.get_many(tx, scope, list(map(UUID, followed_up)))
        cases = await opening.open_many(tx, reader, visible, with_snippets=False)
        found |= {id_: [] for id_ in followed_up}
        found |= {str(it.decision.id): list(map(Listed.of, it.questions)) for it in cases}
    return [found.get(id_, []) for id_ in map(str, ids)]
