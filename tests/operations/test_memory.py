"""benchmarks/refusals.py times the same requests."""

import asyncio
import json
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from sie.errors import BadInputError, LimitExceededError
from sie.services import preparation
from tests.support.oversized import MEGABYTE, REFUSALS, cap_memory
from tests.support.process import Installation, graphql
from tests.support.samples import MEMO
from tests.support.server import eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Caps memory as Linux does")


def test_under_a_memory_cap_the_oversized_are_refused_and_others_are_served(tmp_path):
    with Installation(tmp_path).serving() as server, ThreadPoolExecutor(1) as aside:
        token = json.loads((tmp_path / "local.json").read_text())["token"]
        cap_memory(server.process.pid)
        with server.client(token) as sender, server.client(token) as bystander:
            for name, (send, refusal) in REFUSALS.items():
                outcome = aside.submit(send, sender)
                while graphql(bystander, "{ me { id } }") and not outcome.done():
                    pass
                assert outcome.result() == refusal, name
            loaded = sender.post("/documents", files={"file": ("memo.md", MEMO.encode())})
        assert loaded.json()["documents"][0]["status"] == "added"
        assert '"level": "error"' not in server.output


@pytest.mark.skipif(os.cpu_count() == 1, reason="One core has one reader")
async def test_files_load_beside_a_reader_that_hangs_until_it_crashes(server, admin, tmp_path):
    mark = tmp_path / "pid"
    hang = f"""import os, pathlib, signal
if os.path.exists({str(mark)!r}): os._exit(1)
pathlib.Path({str(mark)!r}).write_text(str(os.getpid()))
signal.pause()"""
    hung = asyncio.create_task(server.call(preparation.in_worker(120, exec, hang)))
    pid = await eventually(lambda: mark.exists() and mark.read_text())
    assert (await admin.upload("memo.md", MEMO))["status"] == "added"
    assert not hung.done()
    os.kill(int(pid), signal.SIGKILL)
    with pytest.raises(BadInputError, match="crashed its reader"):
        await hung


def test_a_reader_that_takes_too_much_memory_is_refused_and_its_cap_is_lifted():
    with (
        pytest.raises(LimitExceededError, match="memory"),
        preparation.memory_capped(500 * MEGABYTE),
    ):
        bytes(1000 * MEGABYTE)
    assert len(bytes(1000 * MEGABYTE)) == 1000 * MEGABYTE
