"""`sie serve`: start the backends, prepare the data, then serve until told to stop."""

import asyncio
import gc
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module

import httpx
from tenacity import retry, wait_fixed

from sie.cli.backends import with_database, with_redis
from sie.cli.profile import Profile
from sie.errors import UnavailableError
from sie.observability import telemetry
from sie.settings import Settings
from sie.storage import pooler


def serve(host: str, port: int, worker_count: int, demo: bool) -> None:
    # Our matrices are small, and idle BLAS threads would spin on the cores that requests need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    given = Settings()
    if not given.banner:  # Nobody is watching, and a download's bar would break the JSON log.
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    telemetry.wanted_signals()  # Refuses an exporter that we lack, before anything is started.
    earlier = Profile.read(given.data_dir)
    if given.banner and earlier.token is None:
        _say("Setting up. A first start downloads PostgreSQL, Redis and an embedding model.")
    with (
        _listen(host, port) as listener,
        with_database(given, revive=True) as half,
        with_redis(half, revive=True) as settings,
    ):
        if settings.pooled_database_url:
            asyncio.run(pooler.check(settings.pooled_database_url, str(settings.app_database_url)))
        address = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        url = f"http://{address}:{listener.getsockname()[1]}"
        here = replace(earlier, url=url, public_url=settings.public_url)
        with _collector_paused():
            from sie.cli import preparing, workers
            from sie.cli.banner import banner

            import_module("fastembed")
            import_module("sie.app")

        prepared = asyncio.run(preparing.prepare(settings, here, demo))
        text = banner(prepared, settings.data_dir, is_first=prepared.profile.token != earlier.token)
        if settings.banner:
            threading.Thread(target=_say_when_ready, args=(url, text), daemon=True).start()
        workers.run(settings, listener, worker_count)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Modules live for good, so searching them for garbage only slows the start and later GCs."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as fault:
        raise UnavailableError(
            f"Cannot listen on {host}:{port} ({fault.strerror}). Choose another with --port."
        ) from None


@retry(wait=wait_fixed(0.05))
def _say_when_ready(url: str, banner: str) -> None:
    httpx.get(f"{url}/readyz", timeout=60, trust_env=False).raise_for_status()
    _say(banner)


def _say(text: str) -> None:
    print(text, flush=True)
