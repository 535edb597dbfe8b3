import asyncio
from contextlib import ExitStack

from sie.storage import traffic
from sie.storage.traffic import Traffic


async def test_a_job_waits_for_a_rush_but_not_for_a_few_requests():
    road = Traffic()
    with ExitStack() as requests:
        for count in range(1, traffic.RUSH + 1):
            requests.enter_context(road.request())
            job = asyncio.create_task(road.lull(0))
            await asyncio.sleep(0)
            assert job.done() == (count < traffic.RUSH)
        overdue = asyncio.create_task(road.lull(traffic.LONGEST_WAIT_SECONDS))
        await asyncio.sleep(0)
        assert overdue.done()
    await job


async def test_a_rush_that_never_ends_does_not_starve_it(monkeypatch):
    monkeypatch.setattr(traffic, "RUSH", 1)
    monkeypatch.setattr(traffic, "LONGEST_WAIT_SECONDS", 0.05)
    road = Traffic()
    with road.request():
        job = asyncio.create_task(road.lull(0))
    for _ in range(3000):
        with road.request():
            await asyncio.wait([job], timeout=0.01)
        if job.done():
            break
    assert job.done()
