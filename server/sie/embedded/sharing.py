"""One server for many processes: the first in starts it and the last out stops it.

Three locks in the server's folder decide everything, so no process ID is ever believed:

    turn.lock     held by the one process that is entering or leaving
    users.lock    shared by every process that is inside
    running.lock  inherited by the server, and so held until its last process has gone
"""

import fcntl
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import structlog

from sie.embedded import account, locks, sockets
from sie.embedded.server import Server
from sie.errors import UnavailableError

_PATIENCE_SECONDS = 300  # Crash recovery and the closing checkpoint can both take minutes.
_WATCH_SECONDS = 0.25
_PAUSE_AFTER_FAILURE_SECONDS = 5

log = structlog.get_logger()


@contextmanager
def shared(server: Server, *, revive: bool = False) -> Iterator[Path]:
    """Yields the path of the running server's socket. With `revive`, restarts it if it dies."""
    with ExitStack() as stack:
        try:
            account.make_own_folder(server.folder)
            socket = stack.enter_context(sockets.short_path(server.data / server.socket_name))
            user = stack.enter_context(locks.opened(server.folder / "users.lock"))
            with locks.exclusive(server.folder / "turn.lock"):
                fcntl.flock(user, fcntl.LOCK_SH)
                stack.callback(_leave, server, user)
                _ensure_running(server, socket)
        except OSError as error:
            raise UnavailableError(
                f"Could not start {server.name} in {server.folder}: {error}. Check that path and "
                "its permissions, or set SIE_DATA_DIR to a folder that you can write."
            ) from error
        if revive:
            leaving = threading.Event()
            watcher = threading.Thread(target=_watch, args=(server, socket, leaving), daemon=True)
            watcher.start()
            stack.callback(watcher.join)
            stack.callback(leaving.set)
        yield socket


def _watch(server: Server, socket: Path, leaving: threading.Event) -> None:
    while not leaving.wait(_WATCH_SECONDS):
        try:
            if not locks.is_held(server.folder / "running.lock"):
                log.warning("embedded_server_restarting", server=server.name)
                with locks.exclusive(server.folder / "turn.lock"):
                    _ensure_running(server, socket)
        except (UnavailableError, OSError):
            log.error("embedded_server_failed", server=server.name, see=str(server.log))
            leaving.wait(_PAUSE_AFTER_FAILURE_SECONDS)


def _ensure_running(server: Server, socket: Path) -> None:
    running = server.folder / "running.lock"
    started = False
    for _ in _polls(server, "start"):
        if server.answers(socket):
            return
        # If it is held, a server is on its way up or down, or a killed one's children linger.
        if not locks.is_held(running):
            if started:
                raise server.failure("stopped while starting")
            with locks.exclusive(running) as lock:
                server.start(lock)
            started = True


def _leave(server: Server, user: int) -> None:
    with locks.exclusive(server.folder / "turn.lock"):
        fcntl.flock(user, fcntl.LOCK_UN)
        if locks.is_held(server.folder / "users.lock"):
            return
        for _ in _polls(server, "stop"):
            if not locks.is_held(server.folder / "running.lock"):
                return
            server.ask_to_stop()  # Repeated, since a server that is still starting misses it.


def _polls(server: Server, verb: str) -> Iterator[None]:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        yield
        time.sleep(0.025)
    raise server.failure(f"did not {verb} within {_PATIENCE_SECONDS} seconds")
