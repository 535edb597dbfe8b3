"""What PostgreSQL and Redis have in common: a folder, a log, a socket and a way to run."""

import os
import subprocess
import threading
from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar

from sie.embedded import account, programs
from sie.errors import UnavailableError


class Server(ABC):
    name: ClassVar[str]
    socket_name: ClassVar[str]

    def __init__(self, folder: Path) -> None:
        self.folder = folder  # Ours: the locks and the log.
        self.data = folder / "data"  # The server's: its files and its socket.
        self.log = folder / "server.log"

    @abstractmethod
    def start(self, lock: int) -> None:
        """Launches the server, without waiting. Every process that it starts inherits `lock`."""

    @abstractmethod
    def answers(self, socket: Path) -> bool: ...

    @abstractmethod
    def ask_to_stop(self) -> None:
        """Does not wait, and may be repeated."""

    def spawn(
        self, *command: str, lock: int, cwd: Path, stdin: int = subprocess.DEVNULL
    ) -> subprocess.Popen[bytes]:
        with open(self.log, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as log:
            process = subprocess.Popen(
                [programs.installed() / command[0], *command[1:]],
                cwd=cwd,
                stdin=stdin,
                stdout=log,
                stderr=log,
                pass_fds=[lock],
                **account.process_options(),
            )
        # Reaps it whenever it ends, which may be at another process's request.
        threading.Thread(target=process.wait, daemon=True).start()
        return process

    def failure(self, what: str) -> UnavailableError:
        lines = self.log.read_text(errors="replace").splitlines() if self.log.exists() else []
        return UnavailableError(
            f"{self.name} {what}. Fix what its log reports and try again. {self.log} ends:\n"
            + "\n".join(lines[-12:])
        )

    def run_tool(self, *command: str) -> bool:
        """Runs a client beside the socket, as the server's account. Returns whether it worked."""
        result = subprocess.run(
            [programs.installed() / command[0], *command[1:]],
            cwd=self.data,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            **account.process_options(),
        )
        return result.returncode == 0
