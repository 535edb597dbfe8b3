"""`sie serve`: start the backends, prepare the data, then serve until told to stop."""

import asyncio
import gc
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib import import_module

import httpx
import uvicorn
from tenacity import retry, wait_fixed
from uvicorn.supervisors import Multiprocess

from sie.cli.backends import with_database, with_redis
from sie.cli.profile import Profile
from sie.errors import UnavailableError
from sie.settings import Settings


def serve(host: str, port: int, workers: int, demo: bool) -> None:
    # Our matrices are small, and idle BLAS threads would spin on the cores that requests need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    given = Settings()
    earlier = Profile.read(given.data_dir)
    if earlier.token is None:
        _say("Setting up. A first start downloads PostgreSQL, Redis and a small language model.")
    with (
        _listen(host, port) as listener,
        with_database(given) as half,
        with_redis(half) as settings,
    ):
        address = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        url = f"http://{address}:{listener.getsockname()[1]}"
        here = replace(earlier, url=url, public_url=settings.public_url)
        with _collector_paused():
            from sie.cli import preparing
            from sie.cli.banner import banner

            import_module("fastembed")
            import_module("sie.app")

        prepared = asyncio.run(preparing.prepare(settings, here, demo))
        text = banner(prepared, settings.data_dir, is_first=prepared.profile.token != earlier.token)
        threading.Thread(target=_say_when_ready, args=(url, text), daemon=True).start()
        _run(settings, listener, workers)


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


def _run(settings: Settings, listener: socket.socket, workers: int) -> None:
    # Workers read their settings afresh, and are not given the owner's URL.
    os.environ.pop("SIE_DATABASE_URL", None)
    os.environ["SIE_APP_DATABASE_URL"] = str(settings.app_database_url)
    os.environ["SIE_REDIS_URL"] = str(settings.redis_url)
    from sie.api.limits import MAX_BODY_BYTES

    config = uvicorn.Config(
        "sie.app:create_app",
        factory=True,
        workers=workers,
        lifespan="on",
        log_level="warning",
        access_log=False,
        ws_max_size=MAX_BODY_BYTES,
        timeout_graceful_shutdown=20,
    )
    with suppress(KeyboardInterrupt):
        if workers > 1:
            Multiprocess(config, sockets=[listener]).run()
        else:
            server = uvicorn.Server(config)
            server.run(sockets=[listener])
            if not server.started:
                raise UnavailableError("The server did not start. The cause is above.")


@retry(wait=wait_fixed(0.05))
def _say_when_ready(url: str, banner: str) -> None:
    httpx.get(f"{url}/readyz", timeout=60, trust_env=False).raise_for_status()
    _say(banner)


def _say(text: str) -> None:
    print(text, flush=True)
