from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID

from sie.access import policy
from sie.decisions import store as decisions
from sie.decisions.model import Decision, DecisionFilter
from sie.services import dossier
from sie.services.dossier import Dossier
from sie.services.engine import Service
from sie.storage.pages import Page, PageRequest
from sie.text import inputs


class DecisionService(Service):
    async def get(self, decision_id: UUID) -> Decision:
        async with self.reading() as tx:
            return await dossier.visible_decision(tx, self.user, decision_id)

    async def page(self, wanted: DecisionFilter, request: PageRequest) -> Page[Decision]:
        search = inputs.optional_text("search", wanted.search, inputs.MAX_TITLE_CHARS)
        async with self.reading() as tx:
            scope = policy.decision_scope(self.user)
            return await decisions.page(tx, scope, replace(wanted, search=search), request)

    async def dossiers(self, wanted: Sequence[Decision]) -> list[Dossier]:
        async with self.reading() as tx:
            return await dossier.open_many(tx, self.user, wanted)
