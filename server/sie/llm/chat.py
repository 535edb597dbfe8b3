"""Asking a language model within one deadline. A fault is reported, and never raised."""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Self

import structlog
from anyio import to_thread
from pydantic_core import from_json
from tenacity import (
    AsyncRetrying,
    retry_if_exception,
    stop_after_attempt,
    wait_random_exponential,
)

from sie.llm.breaker import Breaker
from sie.llm.faults import Fault, FaultError, PausedError
from sie.llm.model import Item, Prompt, Run
from sie.settings import Settings
from sie.storage.cache import Cache

if TYPE_CHECKING:
    from sie.llm.providers import Provider

MAX_ATTEMPTS = 3
_MAX_ITEMS = 60
_MAX_FIELD_CHARS = 600

log = structlog.get_logger()


@dataclass
class Reply:
    run: Run
    items: list[Item] = field(default_factory=list)


class Chat:
    def __init__(self, name: str, provider: "Provider", breaker: Breaker) -> None:
        self.name, self.breaker, self._provider = name, breaker, provider

    @classmethod
    @asynccontextmanager
    async def connect(cls, settings: Settings, cache: Cache) -> AsyncIterator[Self | None]:
        if settings.llm_model is None:
            yield None
            return
        provider = await to_thread.run_sync(_provider, settings)
        breaker = Breaker(cache, settings.llm_model, settings.llm_base_url, settings.llm_api_key)
        async with provider.http:
            yield cls(settings.llm_model, provider, breaker)

    async def ask(self, prompt: Prompt, deadline: float) -> Reply:
        """The deadline is on `time.monotonic`. A reply that was cut off keeps its whole items."""
        reply, started = (
            Reply(Run(model=self.name, prompt_version=prompt.version)),
            time.monotonic(),
        )
        retrying = AsyncRetrying(
            retry=retry_if_exception(lambda it: isinstance(it, FaultError) and it.fault.may_pass),
            wait=wait_random_exponential(0.2, 1),
            stop=stop_after_attempt(MAX_ATTEMPTS),
            reraise=True,
        )
        try:
            async with asyncio.timeout(deadline - started):
                await retrying(self._attempt, prompt, reply, deadline)
            fault = None
            self.breaker.succeeded()
        except PausedError as paused:
            fault = str(paused)
        except TimeoutError:
            fault = await self._failed(FaultError(Fault.TIMED_OUT))
        except FaultError as error:
            fault = await self._failed(error)
        milliseconds = round(1000 * (time.monotonic() - started))
        reply.run = replace(
            reply.run, latency_ms=milliseconds, fault=fault, proposed=len(reply.items)
        )
        if fault:
            log.warning("model_failed", model=self.name, fault=fault, attempts=reply.run.attempts)
        return reply

    async def _failed(self, error: FaultError) -> str:
        if error.fault.is_of_one_reply:
            self.breaker.succeeded()
        elif not error.delay:
            await self.breaker.failed(str(error))
        return str(error)

    async def _attempt(self, prompt: Prompt, reply: Reply, deadline: float) -> None:
        pause, seconds = await self.breaker.pause(), deadline - time.monotonic()
        # Waiting is worth it only if it leaves the model time to write.
        if pause.seconds_left > seconds / 3:
            raise PausedError(pause)
        await asyncio.sleep(pause.seconds_left)
        if not reply.run.attempts and (trial := self.breaker.admit(seconds)):
            raise PausedError(trial)
        await self._request(prompt, reply)

    async def _request(self, prompt: Prompt, reply: Reply) -> None:
        run = reply.run = replace(reply.run, attempts=reply.run.attempts + 1)
        try:
            response = await self._provider.request(prompt)
        except FaultError as error:
            if error.delay:
                await self.breaker.hold(error.delay, str(error))
            raise
        reply.run = replace(
            run,
            input_tokens=run.input_tokens + response.usage.input_tokens,
            output_tokens=run.output_tokens + response.usage.output_tokens,
        )
        if response.finish_reason == "content_filter":
            raise FaultError(Fault.BLOCKED)
        text = (response.text or "").strip()
        reply.items = items_in(text, prompt)
        if response.finish_reason == "length":
            raise FaultError(Fault.TRUNCATED)
        if not reply.items:
            raise FaultError(Fault.MALFORMED if text else Fault.EMPTY)


def _provider(settings: Settings) -> "Provider":
    from sie.llm.providers import Provider

    return Provider.of(settings)


def items_in(text: str, prompt: Prompt) -> list[Item]:
    """A model that takes no schema may put words or a code fence around its JSON."""
    try:
        parsed = from_json(text[text.index("{") : text.rindex("}") + 1], allow_partial=True)
    except ValueError:
        return []
    listed = parsed.get(prompt.key)
    return [
        {name: _printable(item.get(name)) for name in prompt.fields}
        for item in (listed[:_MAX_ITEMS] if isinstance(listed, list) else ())
        if isinstance(item, Mapping)
    ]


def _printable(value: object) -> str:
    said = " ".join(value.split()) if isinstance(value, str) else ""
    return "".join(filter(str.isprintable, said[:_MAX_FIELD_CHARS]))
