"""`sie doctor`: try each thing that the server depends on, and say what to fix."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import ExitStack

from sie.audit.vault import Vault
from sie.cli.backends import with_database, with_redis
from sie.cli.operating import all_tenants
from sie.decisions.model import Brief
from sie.errors import SieError, UnavailableError
from sie.llm.chat import Chat, Reply
from sie.llm.cognee import Cognee
from sie.llm.contradictions import Referee
from sie.llm.embeddings import Embedder
from sie.llm.faults import Fault
from sie.questions import prompting
from sie.services import mirroring
from sie.services.custody import Custody
from sie.services.engine import Engine
from sie.settings import Settings
from sie.storage import schema
from sie.storage.cache import Cache
from sie.storage.database import Database

_PATIENCE_SECONDS = 120
_TRIAL = Brief("Should the bakery buy a second oven?", "Orders are 15% above what one can bake.")


def examine() -> bool:
    """Whether all is well."""
    settings, faults = Settings(), {}
    with ExitStack() as stack:
        for name, start in (("Database", with_database), ("Redis", with_redis)):
            try:
                settings = stack.enter_context(start(settings))
            except SieError as fault:
                faults[name] = fault
        results = [_report(name, faults.get(name), it, settings) for name, it in _CHECKS.items()]
    return all(results)


def _report(
    name: str,
    fault: SieError | None,
    check: Callable[[Settings], Awaitable[str]],
    settings: Settings,
) -> bool:
    async def run() -> str:
        if fault:
            raise fault
        return await check(settings)

    try:
        print(f"ok    {name}: {asyncio.run(run())}", flush=True)
    except SieError as error:
        print(f"FAIL  {name}: {error}", flush=True)
        return False
    return True


async def _database(settings: Settings) -> str:
    assert settings.database_url
    async with schema.as_owner(settings.database_url) as owner:
        vector = await owner.fetchval(
            "SELECT extversion FROM pg_extension WHERE extname = 'vector'"
        )
        is_durable = await owner.fetchval(
            "SELECT 'off' NOT IN (current_setting('fsync'), current_setting('synchronous_commit'))"
        )
        version = owner.get_server_version().major
    if tuple(map(int, vector.split(".")[:2])) < (0, 8):
        raise UnavailableError(f"pgvector is {vector}. Upgrade it to 0.8 or newer.")
    if not is_durable:
        raise UnavailableError("A crash could lose answers. Turn on fsync and synchronous_commit.")
    return f"PostgreSQL {version} with pgvector {vector}, migrated."


async def _redis(settings: Settings) -> str:
    assert settings.redis_url
    async with Cache.connect(settings.redis_url) as cache:
        if not await cache.is_reachable():
            raise UnavailableError("No answer, so nothing is cached. Check SIE_REDIS_URL.")
    return "It answers."


async def _signing_key(settings: Settings) -> str:
    if settings.app_database_url is None:
        return "Not checked, with no database."
    vault = Vault.of(settings)
    async with Database.connect(settings.app_database_url) as database:
        if await Custody(database, vault).keyring() is None:
            return f"It is not in {vault.folder}, so another replica must sign the log."
    if halted := [it for it in vault.tenants() if vault.halt(it)]:
        raise UnavailableError(f"Tenant {halted[0]} is not being signed. Run `sie audit verify`.")
    return f"It is in {vault.folder}."


async def _embeddings(settings: Settings) -> str:
    embedder = Embedder.of(settings)
    return f"{embedder.model} gives {len(embedder.one('Trial'))} dimensions."


async def _contradictions(settings: Settings) -> str:
    if (referee := Referee.of(settings)) is None:
        return "It is off, so rules alone raise tripwires."
    referee.log_odds([("The oven is sold.", "We still have the oven.")])
    return f"{referee.model} answers."


async def _trial(settings: Settings) -> Reply:
    # With no cache, so that a pause on the provider neither hides it nor comes of this trial.
    async with Chat.connect(settings, Cache(None)) as chat:
        assert chat
        deadline = time.monotonic() + _PATIENCE_SECONDS
        return await chat.ask(prompting.briefing(_TRIAL, []).prompt, deadline)


async def _model(settings: Settings) -> str:
    if settings.llm_model is None:
        return "None is set, so questions come from the documents alone."
    reply = await _trial(settings)
    if (reply.run.fault or "").startswith((Fault.REJECTED, Fault.SERVER_ERROR)):
        plainer = await _trial(settings.model_copy(update={"llm_json_schema": False}))
        if settings.llm_json_schema and plainer.run.output_tokens:
            raise UnavailableError(
                "The server takes no JSON schema. Set SIE_LLM_JSON_SCHEMA=false."
            )
    seconds = reply.run.latency_ms / 1000
    if reply.run.fault and not reply.items:
        raise UnavailableError(reply.run.fault)
    if seconds > settings.llm_seconds:
        raise UnavailableError(
            f"It took {seconds:.1f} s, and a request waits {settings.llm_seconds:g} s. "
            "Use a faster model, or raise SIE_LLM_SECONDS."
        )
    unused = (
        "" if settings.enable_dynamic_questions else " ENABLE_DYNAMIC_SOCRATIC_QUESTIONS is off."
    )
    return f"{settings.llm_model} wrote {len(reply.items)} questions in {seconds:.1f} s.{unused}"


async def _cognee(settings: Settings) -> str:
    async with Cognee.connect(settings, Cache(None)) as cognee:
        if cognee is None:
            return "None is set, so the built-in search works alone."
        await cognee.check()
    if not (settings.app_database_url and settings.redis_url):
        return "It answers."
    async with Engine.start(settings.model_copy(update={"llm_model": None})) as engine:
        backlogs = [await mirroring.backlog(engine, it.id) for it in await all_tenants(settings)]
    behind = sum(len(stale) + len(missing) for stale, missing in backlogs)
    return f"It answers, and is {behind} documents behind." if behind else "It is in step."


_CHECKS = {
    "Database": _database,
    "Redis": _redis,
    "Signing key": _signing_key,
    "Embeddings": _embeddings,
    "Contradictions": _contradictions,
    "Model": _model,
    "Cognee": _cognee,
}
