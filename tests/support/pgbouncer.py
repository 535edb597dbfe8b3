"""A real PgBouncer in transaction mode, before an embedded PostgreSQL."""

import asyncio
import os
import shutil
import socket
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from sie.embedded import account
from sie.embedded.postgres import Postgres
from sie.embedded.sockets import short_path
from tests.support.process import free_port
from tests.support.server import eventually

# Few sessions, taken in turn, so that a client which relies on its session fails at once.
_CONFIGURATION = """
[databases]
sie = host={socket_folder} auth_user=postgres

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = {users}
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
"""


@asynccontextmanager
async def pgbouncer(data_dir):
    """Yields its URL, with no login."""
    program, port, data = _program(), free_port(), data_dir / "postgres/data"
    server = Path(account.path_from_inside(data), Postgres.socket_name)
    with tempfile.TemporaryDirectory() as name, short_path(server) as reachable:
        file = _configure(Path(name), port, reachable.parent)
        process = await asyncio.create_subprocess_exec(
            program, "--quiet", file, cwd=data, **account.process_options()
        )
        try:
            await eventually(lambda: _is_listening(port))
            yield f"postgresql://127.0.0.1:{port}/sie"
        finally:
            process.kill()
            await process.wait()


def _program():
    if program := shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin"):
        return program
    give_up = pytest.fail if os.environ.get("SIE_REQUIRE_PGBOUNCER") else pytest.skip
    return give_up("PgBouncer is not installed.")


def _configure(folder, port, socket_folder):
    file, users = folder / "pgbouncer.ini", folder / "users.txt"
    users.write_text('"postgres" ""\n')
    file.write_text(_CONFIGURATION.format(socket_folder=socket_folder, port=port, users=users))
    for path in (folder, file, users):
        path.chmod(0o755)  # Under root, it runs as another user.
    return file


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
