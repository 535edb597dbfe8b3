import asyncio
import json
from uuid import uuid4

import httpx
import pytest
from websockets.exceptions import ConnectionClosed

from sie.embedded import locks
from sie.storage import jobs
from sie.storage.traffic import Traffic
from tests.support.client import GENERATE
from tests.support.process import Installation

SERVICE_RESTART = 1012


async def test_sigterm_lets_a_request_finish_closes_sockets_and_stops_everything(
    tmp_path, subscribe
):
    installation = Installation(tmp_path)
    with installation.serving() as server:
        token = json.loads((tmp_path / "local.json").read_text())["token"]
        body = json.dumps({"query": GENERATE, "variables": {"input": {"title": "Move?"}}}).encode()
        head = (
            f"POST /graphql HTTP/1.1\r\nHost: sie\r\nAuthorization: Bearer {token}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n"
            "Expect: 100-continue\r\n\r\n"
        )
        reader, writer = await asyncio.open_connection("127.0.0.1", httpx.URL(server.url).port)
        writer.write(b"HEAD /healthz HTTP/1.1\r\nHost: sie\r\n\r\n")
        await reader.readuntil(b"\r\n\r\n")
        await asyncio.sleep(6)  # A proxy's idle connection outlasts uvicorn's default of 5 s.
        writer.write(head.encode())
        assert b"100 Continue" in await reader.readuntil(b"\r\n\r\n")

        async with subscribe(server, token, "subscription { notificationAdded { id } }") as news:
            server.process.terminate()
            with pytest.raises(ConnectionClosed) as closed:
                await news.message()
        assert closed.value.rcvd.code == SERVICE_RESTART
        with pytest.raises(httpx.ConnectError), server.client(token) as latecomer:
            latecomer.get("/healthz")

        writer.write(body)
        reply = json.loads((await reader.read()).partition(b"\r\n\r\n")[2])
        writer.close()
        assert len(reply["data"]["generateSocraticQuestions"]) == 5
        assert server.process.wait(60) == 0
        assert '"level": "error"' not in server.output
    assert not any(locks.is_held(tmp_path / it / "running.lock") for it in ("postgres", "redis"))


async def test_a_job_that_outlasts_the_grace_goes_to_the_next_worker(
    server, settings, tenant, monkeypatch
):
    monkeypatch.setattr(jobs, "GRACE_SECONDS", 0)
    name, subject, started = f"endless_{uuid4().hex}", uuid4(), asyncio.Queue()

    async def enqueue():
        async with server.engine.database.writing(tenant.id) as tx:
            await jobs.enqueue(tx, name, subject)

    async def finish(_, subject_id):
        started.put_nowait(subject_id)

    async def never_finish(*ids):
        await finish(*ids)
        await asyncio.Event().wait()

    await server.call(enqueue())
    for handler in (never_finish, finish):
        worker = asyncio.create_task(
            jobs.work(settings.app_database_url, {name: handler}, Traffic())
        )
        assert await asyncio.wait_for(started.get(), 20) == subject
        worker.cancel()
        await asyncio.wait([worker])
