import asyncio

import pytest

from sie.errors import BadInputError, UnavailableError
from sie.storage import convoys
from sie.storage.convoys import Convoys


class Doubler:
    def __init__(self):
        self.served, self.may_finish = [], asyncio.Event()
        self.may_finish.set()

    async def __call__(self, items):
        self.served.append(list(items))
        await self.may_finish.wait()
        for it in items:
            if isinstance(it, Exception):
                raise it
        return [2 * it if it >= 0 else BadInputError("Negative.") for it in items]


async def together(serve, items, key="key"):
    road = Convoys()
    return await asyncio.gather(
        *(road.join(key, serve, it) for it in items), return_exceptions=True
    )


async def test_each_call_gets_its_own_result_or_refusal():
    serve = Doubler()
    first, refusal, last = await together(serve, [1, -1, 3])
    assert (first, type(refusal), last) == (2, BadInputError, 6)
    assert serve.served == [[1, -1, 3]]


async def test_a_convoy_has_a_greatest_size():
    serve, items = Doubler(), range(convoys.MAX_SIZE + 1)
    assert await together(serve, items) == [2 * it for it in items]
    assert list(map(len, serve.served)) == [convoys.MAX_SIZE, 1]


async def test_a_fault_fails_only_the_call_that_caused_it():
    fault = ValueError()
    assert await together(Doubler(), [1, fault, 3]) == [2, fault, 6]


async def test_what_may_have_been_committed_is_not_tried_again():
    serve, lost = Doubler(), UnavailableError("Lost.")
    assert await together(serve, [1, lost]) == [lost, lost]
    assert len(serve.served) == 1


async def test_a_late_call_takes_the_next_convoy_and_passes_a_stuck_one(monkeypatch):
    monkeypatch.setattr(convoys, "PATIENCE_SECONDS", 0.05)
    road, stuck, free = Convoys(), Doubler(), Doubler()
    stuck.may_finish.clear()
    first = asyncio.create_task(road.join("key", stuck, 1))
    await asyncio.sleep(0.01)
    assert await asyncio.gather(road.join("key", free, 2), road.join("key", free, 3)) == [4, 6]
    assert (stuck.served, free.served, first.done()) == ([[1]], [[2, 3]], False)
    stuck.may_finish.set()
    assert await first == 2


async def test_keys_do_not_mix_and_a_cancelled_call_stops_no_other():
    road, serve = Convoys(), Doubler()
    calls = [asyncio.create_task(road.join(n % 2, serve, n)) for n in range(4)]
    await asyncio.sleep(0)
    calls[0].cancel()
    assert await asyncio.gather(*calls[1:]) == [2, 4, 6]
    assert serve.served == [[0, 2], [1, 3]]
    with pytest.raises(asyncio.CancelledError):
        await calls[0]
