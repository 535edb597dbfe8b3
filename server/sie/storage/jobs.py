"""Work done after a commit. A job holds only IDs, and is rolled back with its transaction."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from datetime import UTC, datetime, timedelta
from uuid import UUID

import asyncpg
import structlog
from pgqueuer import Job, Queries, QueueManager
from pgqueuer.errors import RetryRequested
from tenacity import RetryCallState, retry, retry_if_exception_type, wait_exponential

from sie.observability import telemetry
from sie.storage.database import Transaction, close
from sie.storage.lanes import Lanes, StalledError
from sie.storage.traffic import Traffic

Handler = Callable[[UUID, UUID], Awaitable[None]]
"""Takes the tenant and the subject. It may run more than once."""
_Runner = Callable[[Job], Coroutine[None, None, None]]

CONNECTION_NAME = "sie jobs"
MAX_ATTEMPTS = 12
GRACE_SECONDS = 5
_ABANDONED_AFTER = timedelta(seconds=12)  # Then a killed worker's jobs go to another.
_MAX_DELAY = timedelta(hours=6)

_WAITING = """
SELECT payload FROM pgqueuer
WHERE entrypoint = $1 AND status = 'queued' AND execute_after <= now() + $2 AND payload = ANY($3)
"""

log = structlog.get_logger()


async def enqueue(
    transaction: Transaction, job: str, *subject_ids: UUID, delay: timedelta | None = None
) -> None:
    if count := len(subject_ids):
        payloads: list[bytes | None] = [_payload(transaction, it) for it in subject_ids]
        queries = Queries.from_asyncpg_connection(transaction.connection)
        await queries.enqueue([job] * count, payloads, [0] * count, [delay] * count)


async def enqueue_once(
    transaction: Transaction, job: str, *subject_ids: UUID, delay: timedelta
) -> None:
    """For work on rows that are committed already, which a job that has yet to start will see."""
    if subject_ids:
        subjects = {_payload(transaction, it): it for it in subject_ids}
        rows = await transaction.connection.fetch(_WAITING, job, delay, list(subjects))
        waiting = {row["payload"] for row in rows}
        fresh = (it for payload, it in subjects.items() if payload not in waiting)
        await enqueue(transaction, job, *fresh, delay=delay)


def _payload(transaction: Transaction, subject_id: UUID) -> bytes:
    return transaction.tenant_id.bytes + subject_id.bytes


def _log_restart(attempt: RetryCallState) -> None:
    assert attempt.outcome
    log.warning("job_queue_restarting", fault=type(attempt.outcome.exception()).__name__)


@retry(
    retry=retry_if_exception_type(Exception),
    wait=wait_exponential(max=5),
    before_sleep=_log_restart,
)
async def work(url: str, handlers: Mapping[str, Handler], traffic: Traffic) -> None:
    """Run jobs until cancelled, through any loss of the database."""
    connection = await asyncpg.connect(url, server_settings={"application_name": CONNECTION_NAME})
    try:
        manager = QueueManager(Queries.from_asyncpg_connection(connection))
        under_way: set[asyncio.Task[None]] = set()
        for name, handler in handlers.items():
            manager.entrypoint(name)(_interruptible(_with_backoff(handler, traffic), under_way))
        running = asyncio.create_task(
            manager.run(
                dequeue_timeout=timedelta(seconds=5),
                batch_size=8,
                max_concurrent_tasks=64,
                heartbeat_timeout=_ABANDONED_AFTER,
            )
        )
        try:
            await asyncio.shield(running)
        finally:
            manager.shutdown.set()
            await asyncio.wait([running], timeout=GRACE_SECONDS)
            for job in under_way:
                job.cancel()
            await running
    finally:
        await close(connection)


def _interruptible(run: _Runner, under_way: set[asyncio.Task[None]]) -> _Runner:
    """The queue would drop a cancelled job for good. This hands it back, for the next worker."""

    async def run_or_hand_back(job: Job) -> None:
        task = asyncio.create_task(run(job))
        under_way.add(task)
        try:
            await task
        except asyncio.CancelledError:
            raise RetryRequested(delay=timedelta(0), reason="interrupted") from None
        finally:
            under_way.discard(task)

    return run_or_hand_back


def _delay(attempts: int) -> timedelta:
    """Spread out, or a burst that failed together would come back together."""
    least = min(timedelta(seconds=3 ** min(attempts, MAX_ATTEMPTS)), _MAX_DELAY)
    return least * secrets.SystemRandom().uniform(1, 2)


def _with_backoff(handler: Handler, traffic: Traffic) -> _Runner:
    lanes = Lanes()

    async def run(job: Job) -> None:
        assert job.payload is not None
        tenant_id, subject_id = UUID(bytes=job.payload[:16]), UUID(bytes=job.payload[16:])
        await traffic.lull((datetime.now(UTC) - job.execute_after).total_seconds())
        try:
            async with lanes.turn(tenant_id):
                with telemetry.measured("sie.job", {"sie.job.name": job.entrypoint}):
                    await handler(tenant_id, subject_id)
        except StalledError:
            # It has not been tried, so this is never its last attempt, nor cause for a long wait.
            raise RetryRequested(delay=_delay(min(job.attempts, 3)), reason="stalled") from None
        except Exception as fault:
            # Only the type goes on: the queue's log is shared, and a message may quote a tenant.
            reason = type(fault).__name__
            log.warning("job_failed", job=job.entrypoint, attempt=job.attempts + 1, fault=reason)
            if job.attempts + 1 >= MAX_ATTEMPTS:
                raise RuntimeError(reason) from None
            raise RetryRequested(delay=_delay(job.attempts), reason=reason) from None

    return run
