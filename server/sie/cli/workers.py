"""The processes that serve requests: this one, or several that it starts and replaces."""

import multiprocessing
import os
import signal
import socket
import threading
from contextlib import suppress

import uvicorn
from starlette.applications import Starlette
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from sie.api.limits import MAX_BODY_BYTES
from sie.app import create_app
from sie.errors import UnavailableError
from sie.observability import logs
from sie.settings import Settings

_DRAIN_SECONDS = 20
# Proxies commonly reuse an idle connection for 60 s. If we closed first, a call could be lost.
_IDLE_SECONDS = 75
_SILENCE_SECONDS = 30  # After this, a worker is taken for hung and replaced.


class _Supervisor(Multiprocess):
    def keep_subprocess_alive(self) -> None:
        # While we hold a worker's end of its pipe, its death during a check looks like silence.
        for worker in self.processes:
            worker.child_conn.close()
        super().keep_subprocess_alive()


def run(settings: Settings, listener: socket.socket, count: int) -> None:
    # Workers read their settings afresh, and are not given the owner's URL.
    os.environ.pop("SIE_DATABASE_URL", None)
    os.environ["SIE_APP_DATABASE_URL"] = str(settings.app_database_url)
    os.environ["SIE_POOLED_DATABASE_URL"] = settings.pooled_database_url or ""
    os.environ["SIE_REDIS_URL"] = str(settings.redis_url)
    config = uvicorn.Config(
        f"{__name__}:{worker_app.__name__}",
        factory=True,
        workers=count,
        # By name, so that a new worker answers its supervisor before it imports anything heavy.
        http="sie.api.protocol:BoundedProtocol",
        lifespan="on",
        log_config=None,
        log_level="warning",
        access_log=False,
        ws_max_size=MAX_BODY_BYTES,
        timeout_keep_alive=_IDLE_SECONDS,
        timeout_graceful_shutdown=_DRAIN_SECONDS,
        timeout_worker_healthcheck=_SILENCE_SECONDS,
    )
    with suppress(KeyboardInterrupt):
        if count > 1:
            supervisor = _Supervisor(config, sockets=[listener])
            supervisor.run()
            has_failed = any(it.exitcode == STARTUP_FAILURE for it in supervisor.processes)
        else:
            server = uvicorn.Server(config)
            server.run(sockets=[listener])
            has_failed = not server.started
        if has_failed:
            raise UnavailableError("The server did not start. The cause is above.")


def worker_app() -> Starlette:
    settings = Settings()
    logs.configure(settings.log_level)
    if supervisor := multiprocessing.parent_process():
        threading.Thread(target=_stop_after, args=(supervisor,), daemon=True).start()
    return create_app(settings)


def _stop_after(supervisor: multiprocessing.process.BaseProcess) -> None:
    """A killed supervisor's workers would hold the port against its successor."""
    supervisor.join()
    os.kill(os.getpid(), signal.SIGTERM)
