import asyncio
from datetime import timedelta
from uuid import uuid4

import pytest
from redis.asyncio import Redis

from sie.errors import UnavailableError
from sie.questions import pipeline
from sie.storage.cache import Cache
from tests.support.client import Client
from tests.support.samples import MEMO, PFAS
from tests.support.server import serving

MINUTE = timedelta(minutes=1)


@pytest.fixture
async def redis(settings):
    async with Redis.from_url(settings.redis_url) as client:
        yield client


@pytest.fixture
def generated(monkeypatch):
    calls, generate = [], pipeline.generate
    monkeypatch.setattr(pipeline, "generate", lambda *it: calls.append(it) or generate(*it))
    return calls


async def test_a_draft_is_kept_for_a_day_under_its_context_hash(admin, app_sql, redis):
    await admin.open_decision()
    context_hash = await app_sql.fetchval("SELECT context_hash FROM question_sets")
    assert 23 * 3600 < await redis.ttl(f"sie:questions:{context_hash}") <= 24 * 3600


async def test_equal_requests_compute_once_and_any_change_computes_again(
    admin, other_tenant, generated
):
    day = {"asOf": "2026-01-01"}
    await asyncio.gather(*(admin.open_decision(**day) for _ in range(6)))
    await admin.open_decision(**day)
    assert len(generated) == 1
    await other_tenant.admin.open_decision(**day)
    await admin.open_decision(scope="Leeds", **day)
    await admin.upload("memo.md", MEMO)
    await admin.open_decision(**day)
    assert len(generated) == 4


async def test_without_redis_the_server_gives_the_same_questions(settings, demo, tmp_path):
    expected = await demo.admin.open_decision(**PFAS)
    absent = settings.model_copy(update={"redis_url": f"unix://{tmp_path}/none"})
    async with serving(absent) as server:
        ready = await server.http.get("/readyz")
        assert (ready.status_code, ready.json()["redis"]) == (200, "unreachable")
        found = await Client(server.http, demo.admin.token).open_decision(**PFAS)
    assert [it["questionText"] for it in found.questions] == [
        it["questionText"] for it in expected.questions
    ]


@pytest.mark.parametrize("stored", [b"{", b'"another shape"'])
async def test_an_unreadable_entry_is_computed_afresh(settings, redis, stored):
    key = f"sie:test:{uuid4()}"
    await redis.set(key, stored, ex=MINUTE)
    async with Cache.connect(settings.redis_url) as cache:
        assert await cache.remember(key, MINUTE, int, lambda: asyncio.sleep(0, 7)) == 7
    assert await redis.get(key) == b"7"


async def test_a_malformed_url_names_its_setting():
    with pytest.raises(UnavailableError, match="SIE_REDIS_URL"):
        await Cache.connect("not a URL").__aenter__()
