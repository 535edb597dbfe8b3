from datetime import datetime, timedelta

import pytest

from sie.audit import store as audit
from sie.proof import receipts
from sie.services import custody
from sie.storage.database import Database
from sie.verification.rows import AUDITED
from tests.support.client import COMMENT, EXPORT

SECRET = "We would accept the Zanzibar terms"
HOLD = """mutation ($id: ID!, $held: Boolean!) {
    setLegalHold(decisionId: $id, held: $held, reason: "A claim") { legalHold } }"""


@pytest.fixture
async def aged(make_record, tenant, monkeypatch):
    class EightYearsAgo(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) - timedelta(days=8 * 365)

    with monkeypatch.context() as past:
        past.setattr(audit, "datetime", EightYearsAgo)
        return await make_record(tenant, SECRET)


@pytest.fixture
def purge(settings):
    async def run(record, years=7):
        await record.tenant.settled()
        async with Database.connect(settings.database_url) as as_owner:
            return await custody.purge(as_owner, record.tenant.id, record.decision.id, years)

    return run


async def test_a_purge_removes_the_words_and_leaves_every_proof(aged, purge, owner_sql):
    admin, earlier = aged.tenant.admin, await aged.receipt()
    assert await purge(aged)
    assert not await purge(aged)
    for table in (*AUDITED, "audit_trail", "notifications"):
        sql = f"SELECT count(*) FROM {table} t WHERE t::text LIKE '%Zanzibar%' AND t::text LIKE $1"
        assert await owner_sql.fetchval(sql, f"%{aged.tenant.id}%") == 0, table
    sql = "SELECT vector_embedding IS NOT NULL FROM problem_state_vectors WHERE decision_id = $1"
    assert await owner_sql.fetchval(sql, aged.decision.id)

    await aged.verify()
    assert await aged.problem() is None
    assert receipts.verify(earlier.encode(), aged.keys).purged_count == 0
    assert receipts.verify((await aged.receipt()).encode(), aged.keys).purged_count > 10
    assert "Purged" in await admin.query(EXPORT, id=aged.decision.id)
    assert await admin.state_vector(aged.decision)


async def test_nothing_held_recent_or_within_a_longer_period_is_purged(aged, purge):
    admin, decision = aged.tenant.admin, aged.decision
    assert not await purge(aged, years=9)
    assert await admin.query(HOLD, id=decision.id, held=True) == {"legalHold": "A claim"}
    assert not await purge(aged)
    assert await admin.query(HOLD, id=decision.id, held=False) == {"legalHold": None}
    await aged.tenant.settled()
    (due,) = await aged.tenant.server.call(aged.custody.due(aged.tenant.id, 7))
    assert not due.is_held
    await admin.query(COMMENT, id=decision.id)
    assert not await purge(aged)
