"""One thread for the short steps of a search, which hold the interpreter's lock throughout."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

# More would only take that lock from each other, and from the event loop.
_THREAD = ThreadPoolExecutor(1)


async def in_turn(work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """For a few milliseconds of Python. Longer work, or a model's, is for `Engine.compute`."""
    return await asyncio.get_running_loop().run_in_executor(_THREAD, work, *arguments)
