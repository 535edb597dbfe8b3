"""How PostgreSQL is created, configured, started and stopped."""

import os
import shutil
import subprocess
from pathlib import Path

from sie.embedded import account, programs
from sie.embedded.server import Server
from sie.errors import UnavailableError

# Written once to postgresql.conf, where an operator may change them.
_TUNING = ("shared_buffers=256MB", "max_connections=200", "log_checkpoints=off")

# Also given at every start, which overrides that file.
_FIXED = (
    "listen_addresses=",
    "port=5432",  # Only names the socket.
    "unix_socket_directories=.",  # Relative, so the length of the folder's path is no limit.
    "unix_socket_permissions=0700",
    "timezone=UTC",
    # Errors quote values, and their details quote rows and statements. For this setting
    # LOG ranks above ERROR, so starts, stops and fatal errors are still written.
    "log_min_messages=log",
    "log_min_error_statement=panic",
    "log_error_verbosity=terse",
    "log_parameter_max_length=0",
)

_INITDB = (
    "initdb",
    "--username=postgres",
    "--auth-local=trust",
    "--auth-host=reject",
    "--encoding=UTF8",
    "--locale=C",
    "--locale-provider=builtin",
    "--builtin-locale=C.UTF-8",
    "--no-instructions",
    *(f"--set={setting}" for setting in _TUNING + _FIXED),
)


class Postgres(Server):
    name = "PostgreSQL"
    socket_name = ".s.PGSQL.5432"

    def start(self, lock: int) -> None:
        if not self.data.exists():
            self._create(lock)
        self._check_version()
        account.make_server_folder(self.data)
        # The lock was free, so these are stale. PostgreSQL would believe them if, after a
        # reboot, another process had the ID that they name.
        for stale in ("postmaster.pid", f"{self.socket_name}.lock"):
            (self.data / stale).unlink(missing_ok=True)
        location = account.path_from_inside(self.data)
        settings = (f"--{setting}" for setting in _FIXED)
        self.spawn("postgres", "-D", location, *settings, lock=lock, cwd=self.data)

    def answers(self, socket: Path) -> bool:
        # The socket also accepts connections during recovery and shutdown, only to refuse them.
        if not socket.exists():
            return False
        probe = (programs.installed() / "pg_isready", "-q", "-U", "postgres", "-h", socket.parent)
        return subprocess.run(probe, env={}).returncode == 0

    def ask_to_stop(self) -> None:
        if self.data.exists():
            self.run_tool("pg_ctl", "stop", "--pgdata=.", "--mode=fast", "--no-wait")

    def _create(self, lock: int) -> None:
        # Built aside and renamed, so that an interrupted attempt is never taken for a database.
        draft = self.folder / "data.new"
        if draft.exists():
            shutil.rmtree(draft)
        account.make_server_folder(draft)
        location = account.path_from_inside(draft)
        if self.spawn(*_INITDB, "-D", location, lock=lock, cwd=draft).wait() != 0:
            raise self.failure("could not create its data folder")
        single_user = ("postgres", "--single", "-D", location, "--exit_on_error=on", "postgres")
        process = self.spawn(*single_user, lock=lock, cwd=draft, stdin=subprocess.PIPE)
        process.communicate(b"CREATE DATABASE sie\n")
        if process.returncode != 0:
            raise self.failure("could not create the database")
        draft.rename(self.data)
        # A crash that undid the rename would have the next start discard committed data.
        descriptor = os.open(self.folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

    def _check_version(self) -> None:
        found = (self.data / "PG_VERSION").read_text().strip()
        if found != programs.POSTGRES_MAJOR:
            raise UnavailableError(
                f"{self.data} holds a PostgreSQL {found} database, and this release runs "
                f"PostgreSQL {programs.POSTGRES_MAJOR}. Use the release that made it, convert it "
                f"with pg_upgrade, or serve it with PostgreSQL {found} and set SIE_DATABASE_URL."
            )
