"""A light HTTP client, and ways to time calls with it."""

import asyncio
import math
import re
import statistics
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from itertools import cycle
from pathlib import Path
from typing import Self

import httpx
import orjson

from sie.storage import schema
from tests.support.server import eventually

Call = Callable[[], Awaitable[bytes]]
HEADING = "| Work | Runs | Median, ms | p95, ms |\n| --- | --- | --- | --- |"
_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


class Api:
    """Plain HTTP/1.1 on raw streams: with 100 connections, httpx costs more than the server."""

    def __init__(self, url: str) -> None:
        self._url = httpx.URL(url)
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []

    def call(self, token: str, query: str, **variables: object) -> Call:
        body = orjson.dumps({"query": query, "variables": variables})
        head = (
            f"POST /graphql HTTP/1.1\r\nHost: {self._url.host}\r\nAuthorization: Bearer {token}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        request = head.encode() + body

        async def send() -> bytes:
            reader, writer = await self._connection()
            writer.write(request)
            length = _LENGTH.search(await reader.readuntil(b"\r\n\r\n"))[1]
            reply = await reader.readexactly(int(length))
            self._idle.append((reader, writer))
            assert reply.startswith(b'{"data"'), reply[:500]
            assert b'"errors":[' not in reply, reply[:500]
            return reply

        return send

    async def connected(self, count: int) -> Self:
        """With that many connections open and idle, as a proxy keeps them."""
        for _ in range(count):
            self._idle.append(await self._open())
            await asyncio.sleep(0.005)  # Or whichever worker is awake would accept them all.
        return self

    async def _connection(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        while self._idle:
            if not (opened := self._idle.pop())[0].at_eof():
                return opened
        return await self._open()

    async def _open(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        return await asyncio.open_connection(self._url.host, self._url.port, limit=2**22)


async def value(call: Call):
    """That of the operation's one field."""
    (found,) = orjson.loads(await call())["data"].values()
    return found


def report(work: str, seconds: Sequence[float]) -> None:
    slow = sorted(seconds)[int(0.95 * (len(seconds) - 1) + 0.5)]
    cells = (f"{1000 * it:,.{1 if it < 0.01 else 0}f}" for it in (statistics.median(seconds), slow))
    print(f"| {work} | {len(seconds)} | {' | '.join(cells)} |", flush=True)


async def timed(call: Call) -> float:
    started = time.perf_counter()
    await call()
    return time.perf_counter() - started


async def in_turn(work: str, calls: Iterable[Call]) -> None:
    report(work, [await timed(call) for call in calls])


async def at_once(work: str, calls: Iterable[Call]) -> None:
    report(work, await asyncio.gather(*map(timed, calls)))


async def per_second(calls: Sequence[Call], seconds: float, connections: int = 16) -> float:
    queue, started = cycle(calls), time.perf_counter()

    async def one_after_another() -> int:
        count = 0
        while time.perf_counter() < started + seconds:
            await next(queue)()
            count += 1
        return count

    counts = await asyncio.gather(*(one_after_another() for _ in range(connections)))
    return sum(counts) / (time.perf_counter() - started)


async def until_done(database_url: str, *jobs: str) -> None:
    """Until no job of these names is queued or running."""
    query = "SELECT NOT EXISTS (SELECT FROM pgqueuer WHERE entrypoint = ANY($1))"
    async with schema.as_owner(database_url) as owner:
        await eventually(lambda: owner.fetchval(query, jobs), patience=math.inf)


def megabytes(pid: int, measure: str = "VmRSS") -> int:
    """Resident memory, or with VmHWM its peak. Linux only; 0 once the process has ended."""
    found = re.search(rf"{measure}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) // 1024 if found else 0
