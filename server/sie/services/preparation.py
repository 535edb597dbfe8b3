"""Reading and indexing a file in its own process, where a crash or hang harms nothing else."""

import os
import resource
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path, PurePosixPath
from typing import TypeVar, TypeVarTuple

import anyio
from anyio import to_process, to_thread
from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_attempt, stop_after_delay

from sie.documents import formats, office
from sie.documents.model import DocumentText
from sie.errors import BadInputError, LimitExceededError
from sie.evidence import indexing
from sie.evidence.model import IndexedPassage
from sie.llm.embeddings import Embedder
from sie.observability import telemetry
from sie.storage import days
from sie.text import inputs

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

READING_SECONDS = 120
READING_BYTES = 2 * 2**30
_INDEXING_SECONDS = 1800
_IDLE_SECONDS = 30
_NICENESS = 10


@dataclass(frozen=True, slots=True)
class Reading:
    content: DocumentText
    title: str
    date: date | None


async def read(content: bytes, path: str) -> Reading:
    if content and PurePosixPath(path).suffix.lower() in formats.OFFICE_SUFFIXES:
        # Here too, so that the refusal waits for no worker.
        await to_thread.run_sync(office.check_container, content)
    with telemetry.measured("sie.document.read", {}):
        return await in_worker(READING_SECONDS, _read, content, path)


async def index(content: DocumentText, title: str, embedder: Embedder) -> list[IndexedPassage]:
    with telemetry.measured("sie.document.index", {}):
        return await in_worker(_INDEXING_SECONDS, indexing.index, content, title, embedder)


async def in_worker(seconds: int, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    # A second try covers a worker that was just then leaving for being idle. A hang gets none.
    twice = AsyncRetrying(
        retry=retry_if_exception_type(anyio.BrokenWorkerProcess),
        stop=stop_after_attempt(2) | stop_after_delay(seconds),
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
    with suppress(OSError):  # If memory runs out, Linux ends this process and not the server.
        Path("/proc/self/oom_score_adj").write_text("1000")
    signal.alarm(seconds)
    try:
        return work(*arguments)
    finally:
        signal.alarm(_IDLE_SECONDS)


@contextmanager
def memory_capped(extra_bytes: int) -> Iterator[None]:
    """On Linux, which says how much is in use: a worker may hold the embedding model already."""
    before = soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    with suppress(FileNotFoundError):
        data_pages = int(Path("/proc/self/statm").read_text().split()[5])
        cap = data_pages * resource.getpagesize() + extra_bytes
        if soft == resource.RLIM_INFINITY or cap < soft:
            resource.setrlimit(resource.RLIMIT_DATA, (cap, hard))
    try:
        yield
    except MemoryError:
        raise LimitExceededError("The file takes too much memory to read. Split it up.") from None
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)


def _read(content: bytes, path: str) -> Reading:
    from sie.documents.extraction import extract  # Heavy, and needed only in a worker.

    with memory_capped(READING_BYTES):
        found = extract(content, path)
    title = found.title or PurePosixPath(path).stem.replace("_", " ")
    # A mail sent in the year 9999 would never count as evidence.
    day = found.date if found.date and found.date.year in days.YEARS else None
    return Reading(
        DocumentText(found.text, found.page_starts), title[: inputs.MAX_TITLE_CHARS], day
    )
