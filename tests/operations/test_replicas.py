"""Two servers that share nothing but PostgreSQL, through PgBouncer, and Redis."""

import asyncio
from contextlib import ExitStack
from itertools import cycle
from types import SimpleNamespace

import httpx
import pytest

from sie.embedded import servers
from sie.errors import UnavailableError
from sie.storage import pooler, schema
from tests.journeys import test_team_decision as journey
from tests.support.client import CHANGES, Client
from tests.support.pgbouncer import pgbouncer
from tests.support.process import Installation
from tests.support.server import eventually
from tests.support.tenant import Tenant

FOLLOW = "subscription ($after: String) { decisionChanged(after: $after) { id action } }"
NO_JOB_IS_DUE = "SELECT NOT EXISTS (SELECT FROM pgqueuer WHERE entrypoint <> 'check_dates')"
SESSIONS = """SELECT count(*) FROM pg_stat_activity
    WHERE usename LIKE 'sie_server_%' AND application_name <> 'sie jobs'"""


def balanced_over(replicas):
    """Sends each request to the next replica."""
    ports = cycle(httpx.URL(it.url).port for it in replicas)

    async def reroute(request):
        request.url = request.url.copy_with(port=next(ports))

    return httpx.AsyncClient(
        base_url=replicas[0].url, event_hooks={"request": [reroute]}, timeout=120, trust_env=False
    )


async def until_approval(subscription):
    heard = [await subscription.next()]
    while heard[-1]["action"] != "decision.approved":
        heard.append(await subscription.next())
    return heard


async def test_two_replicas_behind_pgbouncer_pass_the_team_journey(tmp_path, subscribe):
    shared = tmp_path / "shared"
    with servers.postgres(shared) as database, servers.redis(shared) as redis, ExitStack() as stack:
        async with pgbouncer(shared) as pooled:
            urls = {
                "SIE_DATABASE_URL": database,
                "SIE_POOLED_DATABASE_URL": pooled,
                "SIE_REDIS_URL": redis,
            }
            homes = [Installation(tmp_path / name, urls) for name in ("one", "two")]
            replicas = [stack.enter_context(it.starting()) for it in homes]
            for replica in replicas:
                replica.wait_until_ready(600)
            token = homes[1].new_tenant("Fictional Ltd")["token"]

            async with balanced_over(replicas) as http:
                admin = Client(http, token)
                start = (await admin.query(CHANGES))["cursor"]
                async with (
                    subscribe(replicas[0], token, FOLLOW, after=start) as one,
                    subscribe(replicas[1], token, FOLLOW, after=start) as two,
                ):
                    tenant = Tenant(SimpleNamespace(http=http), None, admin)
                    await journey.test_a_team_of_eight_takes_a_decision_to_approval(
                        tenant, journey.demo_case
                    )
                    first, second = await asyncio.gather(until_approval(one), until_approval(two))
                feed = (await admin.query(CHANGES, after=start))["changes"]

            assert first == second
            assert [it["id"] for it in first] == [it["id"] for it in feed[: len(first)]]
            async with schema.as_owner(database) as owner:
                assert await owner.fetchval(SESSIONS) <= 3, "Requests went around the pooler."
                await eventually(lambda: owner.fetchval(NO_JOB_IS_DUE))
            assert not any('"level": "error"' in it.output for it in replicas)
            stack.close()


async def test_a_pooler_that_signs_in_as_another_role_is_refused(settings):
    with pytest.raises(UnavailableError, match="must lead to the database"):
        await pooler.check(settings.database_url, settings.app_database_url)


def test_a_pooled_url_borrows_the_login_only_if_it_has_none():
    direct, own = "postgresql://app:p%40ss@db/sie", "postgresql://mine:pw@pooler/sie"
    assert pooler.with_login(own, direct) == own
    assert (
        pooler.with_login("postgresql://pooler/sie?sslmode=require", direct)
        == "postgresql://pooler/sie?sslmode=require&user=app&password=p%40ss"
    )
