"""Like calls that arrive together share their round trips to the database, and one commit."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from sie.errors import UnavailableError

T = TypeVar("T")
R = TypeVar("R")
Serve = Callable[[Sequence[T]], Awaitable[Sequence[R | Exception]]]
"""Gives each item its result, or its own refusal. If it raises, it must have changed nothing."""

MAX_SIZE = 100
# A convoy on a connection that hangs holds up the next one no longer than this.
PATIENCE_SECONDS = 2.0


@dataclass
class _Convoy:
    items: list[Any] = field(default_factory=list)
    has_left: bool = False
    results: asyncio.Task[Sequence[Any]] = field(init=False)


class Convoys:
    """A call leaves at once if none like it is under way, and otherwise with the next convoy.

    It never joins one that has left, so it sees all that was committed before it was made.
    """

    def __init__(self) -> None:
        self._last: dict[Hashable, _Convoy] = {}
        self._under_way: set[asyncio.Task[Any]] = set()

    async def join(self, key: Hashable, serve: Serve[T, R], item: T) -> R:
        """All calls with one key must pass an equivalent `serve`."""
        convoy = ahead = self._last.get(key)
        if convoy is None or convoy.has_left or len(convoy.items) == MAX_SIZE:
            convoy = self._last[key] = _Convoy()
            convoy.results = asyncio.create_task(self._travel(key, serve, convoy, ahead))
            self._under_way.add(convoy.results)
            convoy.results.add_done_callback(self._under_way.discard)
        place = len(convoy.items)
        convoy.items.append(item)
        result: R | Exception = (await asyncio.shield(convoy.results))[place]
        if isinstance(result, Exception):
            raise result
        return result

    def cancel(self) -> None:
        """They outlive their callers, and a pool that is closing would wait for them."""
        for task in self._under_way:
            task.cancel()

    async def _travel(
        self, key: Hashable, serve: Serve[T, R], convoy: _Convoy, ahead: _Convoy | None
    ) -> Sequence[R | Exception]:
        try:
            if ahead:
                await asyncio.wait([ahead.results], timeout=PATIENCE_SECONDS)
            convoy.has_left = True
            return await _served(serve, convoy.items)
        finally:
            if self._last.get(key) is convoy:
                del self._last[key]


async def _served(serve: Serve[T, R], items: Sequence[T]) -> Sequence[R | Exception]:
    try:
        return await serve(items)
    except Exception as fault:
        # A connection may be lost after its commit, so that is not tried again.
        if len(items) == 1 or isinstance(fault, UnavailableError):
            return [fault] * len(items)
    # One item may be the cause, and must not fail the others.
    return [result for item in items for result in await _served(serve, [item])]
