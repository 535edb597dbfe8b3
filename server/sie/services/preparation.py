"""Reading and indexing a file in its own process, where a crash or hang harms nothing else."""

import os
import signal
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from pathlib import PurePosixPath
from typing import TypeVar, TypeVarTuple

import anyio
from anyio import to_process
from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_attempt

from sie.documents.model import DocumentText
from sie.errors import BadInputError
from sie.evidence import indexing
from sie.evidence.model import IndexedPassage
from sie.llm.embeddings import Embedder
from sie.storage import days
from sie.text import inputs

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

READING_SECONDS = 120
_INDEXING_SECONDS = 1800
_IDLE_SECONDS = 30
_NICENESS = 10


@dataclass(frozen=True, slots=True)
class Reading:
    content: DocumentText
    title: str
    date: date | None


async def read(content: bytes, path: str) -> Reading:
    return await in_worker(READING_SECONDS, _read, content, path)


async def index(content: DocumentText, title: str, embedder: Embedder) -> list[IndexedPassage]:
    return await in_worker(_INDEXING_SECONDS, indexing.index, content, title, embedder)


async def in_worker(seconds: int, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    # A second try covers a worker that was just then leaving for being idle.
    twice = AsyncRetrying(
        retry=retry_if_exception_type(anyio.BrokenWorkerProcess),
        stop=stop_after_attempt(2),
        reraise=True,
    )
    try:
        result: T = await twice(to_process.run_sync, _timed, seconds, work, arguments)
    except anyio.BrokenWorkerProcess:
        raise BadInputError(
            f"The file crashed its reader, or took over {seconds} s. Save it afresh, or split it."
        ) from None
    return result


def _timed(seconds: int, work: Callable[..., T], arguments: tuple[object, ...]) -> T:
    """An alarm ends the process even inside native code, and later frees an idle one's memory."""
    os.setpriority(os.PRIO_PROCESS, 0, max(_NICENESS, os.nice(0)))
    signal.alarm(seconds)
    try:
        return work(*arguments)
    finally:
        signal.alarm(_IDLE_SECONDS)


def _read(content: bytes, path: str) -> Reading:
    from sie.documents.extraction import extract  # Heavy, and needed only in a worker.

    found = extract(content, path)
    title = found.title or PurePosixPath(path).stem.replace("_", " ")
    # A mail sent in the year 9999 would never count as evidence.
    day = found.date if found.date and found.date.year in days.YEARS else None
    return Reading(
        DocumentText(found.text, found.page_starts), title[: inputs.MAX_TITLE_CHARS], day
    )
