"""SIGKILL at the worst moment. SIE_FAULT_ROUNDS sets how many kills the writers live through."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from itertools import count, cycle, islice

import httpx
import pytest
from redis import Redis, RedisError

from sie.demo.loading import MANIFEST
from sie.documents.manifest import read_manifest
from sie.embedded import servers, sockets
from sie.errors import UnavailableError
from sie.storage import schema
from tests.support.client import CAPTURE, Client, Error, answer_to
from tests.support.process import COMMAND, Installation, free_port
from tests.support.server import eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Finds its workers in /proc")

ROUNDS = int(os.environ.get("SIE_FAULT_ROUNDS", "4"))
WRITERS = 100
PATIENCE = 180

HOLD_THE_SECOND_MIGRATION = """
    CREATE FUNCTION hold() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
        IF EXISTS (TABLE schema_migrations) THEN PERFORM pg_advisory_xact_lock(7); END IF;
    END $$;
    CREATE EVENT TRIGGER hold ON ddl_command_end EXECUTE FUNCTION hold();
    SELECT pg_advisory_lock(7)"""
END_BACKOFFS = """UPDATE pgqueuer SET execute_after = now()
    WHERE execute_after > now() + interval '5 seconds'"""
DROPPED_JOBS = "SELECT traceback FROM pgqueuer_log WHERE status IN ('exception', 'canceled')"
IS_SOMEONE_WAITING = "SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted)"


class Site:
    """A server of two workers on its own embedded PostgreSQL and Redis."""

    def __init__(self, installation, stack):
        self.installation, self._stack, self._port = installation, stack, free_port()
        self._start()
        self.database_url = installation.run("db", "url").stdout.strip()

    def _start(self):
        serving = self.installation.serving("--workers", "2", "--port", str(self._port))
        self.server = self._stack.enter_context(serving)

    def kill_workers(self):
        for pid in self.server.workers():
            os.kill(pid, signal.SIGKILL)

    def kill_postgres(self):
        kill_postgres(self.installation.data_dir)

    def kill_redis(self):
        def pid():
            with suppress(RedisError), Redis(unix_socket_path=str(path)) as redis:
                return redis.info("server")["process_id"]

        with sockets.short_path(self.installation.data_dir / "redis/data/redis.sock") as path:
            killed = until(pid)
            os.kill(killed, signal.SIGKILL)
            until(lambda: pid() not in (None, killed))

    def kill_server(self):
        """Only here does anything outside restart it, as systemd or Docker would."""
        self.server.process.kill()
        until(self._is_port_free)
        self._start()

    def _is_port_free(self):
        with suppress(OSError), socket.create_server(("127.0.0.1", self._port)):
            return True

    @asynccontextmanager
    async def client(self, token):
        async with httpx.AsyncClient(
            base_url=self.server.url, timeout=PATIENCE, trust_env=False, verify=False
        ) as http:
            yield Client(http, token)

    async def rows(self, sql, *arguments):
        async with schema.as_owner(self.database_url) as owner:
            return await owner.fetch(sql, *arguments)


def until(check):
    return asyncio.run(eventually(check, PATIENCE))


def kill_postgres(data_dir):
    pid = (data_dir / "postgres/data/postmaster.pid").read_text().split()[0]
    os.kill(int(pid), signal.SIGKILL)


def assert_verifies(installation):
    verified = installation.run("audit", "verify")
    assert verified.returncode == 0, verified.stdout + verified.stderr


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with ExitStack() as stack:
        yield Site(Installation(tmp_path_factory.mktemp("faults")), stack)


@dataclass
class Writer:
    """Revises one answer for ever, and repeats each request until it is acknowledged."""

    client: Client
    question: dict
    acknowledged: dict[str, str] = field(default_factory=dict)
    setbacks: Counter = field(default_factory=Counter)
    is_stopping: bool = False

    async def run(self):
        for number in count():
            text = f"{number} weeks for {self.question['id']}"
            while not await self._attempt(text):  # noqa: ASYNC110
                await asyncio.sleep(0.25)
            if self.is_stopping:
                return

    async def _attempt(self, text):
        answer = answer_to(self.question, text, idempotencyKey=text)
        try:
            response = await self.client.send(CAPTURE, input=answer)
        except httpx.TransportError:
            self.setbacks["no reply"] += 1
            return False
        if "errors" in (body := response.json()):
            self.setbacks[Error.of(response).code] += 1
            return False
        self.acknowledged[text] = body["data"]["captureHumanJudgment"]["auditTrailId"]
        return True


async def all_advance(writers):
    # Two, since one reply may have been on its way already.
    wanted = [(it, len(it.acknowledged) + 2) for it in writers]
    await eventually(lambda: all(len(it.acknowledged) >= n for it, n in wanted), PATIENCE)


async def test_no_acknowledged_judgment_is_lost_or_doubled(site):
    made = site.installation.new_tenant("Writers Ltd")
    kills = (site.kill_workers, site.kill_postgres, site.kill_server, site.kill_redis)
    async with AsyncExitStack() as stack:
        admin, writers = await stack.enter_async_context(site.client(made["token"])), []
        while len(writers) < WRITERS:
            for question in (await admin.open_decision()).questions:
                client = await stack.enter_async_context(site.client(made["token"]))
                writers.append(Writer(client, question))
        async with asyncio.TaskGroup() as running:
            for writer in writers:
                running.create_task(writer.run())
            await all_advance(writers)
            for kill in islice(cycle(kills), ROUNDS):
                started = time.monotonic()
                await asyncio.to_thread(kill)
                await all_advance(writers)
                print(f"{kill.__name__}: all are writing after {time.monotonic() - started:.1f} s")
            for writer in writers:
                writer.is_stopping = True

    acknowledged = {text: entry for it in writers for text, entry in it.acknowledged.items()}
    setbacks = sum((it.setbacks for it in writers), Counter())
    print(f"{len(acknowledged)} judgments acknowledged. Retries: {dict(setbacks)}")
    stored = await site.rows("SELECT response_text FROM human_judgments")
    assert sorted(text for (text,) in stored) == sorted(acknowledged)
    entries = await site.rows("SELECT id::text FROM audit_trail WHERE action = 'judgment.captured'")
    assert sorted(entry for (entry,) in entries) == sorted(acknowledged.values())
    assert set(setbacks) == {"no reply", "UNAVAILABLE"}, site.server.output

    async def is_idle():
        await site.rows(END_BACKOFFS)
        return not await site.rows("SELECT FROM sealer_queue UNION ALL SELECT FROM pgqueuer")

    await eventually(is_idle, PATIENCE)
    assert await site.rows(DROPPED_JOBS) == []
    assert_verifies(site.installation)


@pytest.mark.parametrize("kill", [Site.kill_workers, Site.kill_postgres])
async def test_a_kill_during_an_ingest_leaves_only_whole_documents(site, kill):
    made = site.installation.new_tenant("Readers Ltd")
    ingest = ("ingest", "--manifest", MANIFEST)
    documents = """SELECT version, EXISTS (SELECT FROM passages WHERE document_id = d.id)
        FROM documents d WHERE tenant_id = $1"""
    environment = site.installation.environment(SIE_TOKEN=made["token"])
    async with schema.as_owner(site.database_url) as owner:
        # Holds each upload after its document is written and before its passages are.
        await owner.execute("BEGIN; LOCK passages IN SHARE MODE")
        first = await asyncio.create_subprocess_exec(
            COMMAND, *ingest, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        await eventually(lambda: owner.fetchval(IS_SOMEONE_WAITING), PATIENCE)
        kill(site)
    assert await first.wait() != 0

    async with site.client(None) as anyone:

        async def is_ready():
            with suppress(httpx.TransportError):
                return (await anyone.http.get("/readyz")).is_success

        await eventually(is_ready, PATIENCE)
    again = site.installation.run(*ingest, SIE_TOKEN=made["token"])
    assert again.returncode == 0, again.stderr
    rows = await site.rows(documents, made["tenantId"])
    assert [tuple(it) for it in rows] == [(1, True)] * len(read_manifest(MANIFEST))
    assert_verifies(site.installation)


@pytest.mark.parametrize("with_postgres", [False, True], ids=["server", "server and postgres"])
async def test_a_kill_during_a_migration_leaves_nothing_half_made(tmp_path, with_postgres):
    installation = Installation(tmp_path)
    with servers.postgres(tmp_path, revive=True) as url:
        async with schema.as_owner(url) as owner:
            await owner.execute(HOLD_THE_SECOND_MIGRATION)
            with installation.starting() as server:
                await eventually(lambda: owner.fetchval(IS_SOMEONE_WAITING), PATIENCE)
                server.process.kill()
                server.process.wait()
            if with_postgres:
                kill_postgres(tmp_path)
                await eventually(owner.is_closed)

        async def tables():
            with suppress(UnavailableError):
                async with schema.as_owner(url) as owner:
                    await owner.execute("DROP FUNCTION hold CASCADE")
                    return await owner.fetchrow("SELECT to_regclass('decisions')")

        assert tuple(await eventually(tables, PATIENCE)) == (None,)
        assert installation.new_tenant("After Ltd")["token"]
        assert_verifies(installation)
