from dataclasses import dataclass

import pytest

from sie.audit.vault import Vault
from sie.services.custody import Custody
from tests.support.client import COMMENT, STANCE, Decision
from tests.support.samples import MEMO
from tests.support.tenant import Tenant


@dataclass
class Record:
    """A tenant with one approved decision."""

    tenant: Tenant
    decision: Decision
    custody: Custody

    @classmethod
    async def of(cls, tenant, answer="Twelve weeks"):
        admin, engine = tenant.admin, tenant.server.engine
        await admin.upload("memo.md", MEMO)
        decision = await admin.open_decision()
        reviewer = await admin.seat(decision, await tenant.add_user("EXECUTIVE"))
        await admin.query(STANCE, id=decision.id, moment="BEFORE", leaning=answer)
        await admin.query(COMMENT, id=decision.id, text=answer)
        await admin.answer_all(decision, answer)
        await reviewer.answer_all(decision, answer)
        await admin.approve(decision, justification=answer)
        await tenant.settled()
        return cls(tenant, decision, Custody(engine.database, Vault.of(engine.settings)))

    @property
    def keys(self):
        return self.custody.vault.keyring().known

    async def verify(self):
        return await self.tenant.server.call(self.custody.verify(self.tenant.id, self.keys))

    async def problem(self):
        query = "query ($id: ID!) { verifyDecision(decisionId: $id) { problem } }"
        return (await self.tenant.admin.query(query, id=self.decision.id))["problem"]

    async def receipt(self, user=None):
        query = "mutation ($id: ID!) { issueReceipt(decisionId: $id) }"
        return await (user or self.tenant.admin).query(query, id=self.decision.id)


@pytest.fixture
def make_record():
    return Record.of


@pytest.fixture
async def record(tenant):
    return await Record.of(tenant)
