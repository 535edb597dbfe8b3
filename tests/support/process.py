"""The installed `sie` command, run as a user runs it. The benchmarks use it too."""

import json
import os
import re
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import httpx

COMMAND = os.environ.get("SIE_COMMAND") or str(Path(sys.executable).with_name("sie"))


@dataclass
class Installation:
    data_dir: Path
    settings: dict[str, str] = field(default_factory=dict)

    def environment(self, **more):
        inherited = {name: it for name, it in os.environ.items() if not name.startswith("SIE_")}
        return inherited | {"SIE_DATA_DIR": str(self.data_dir)} | self.settings | more

    def run(self, *arguments, cwd=None, **settings):
        return subprocess.run(
            [COMMAND, *map(str, arguments)],
            env=self.environment(**settings),
            cwd=cwd or tempfile.gettempdir(),
            capture_output=True,
            text=True,
            check=False,
        )

    def new_tenant(self, name):
        created = self.run("tenant", "create", name, "--admin-email", "admin@example.com", "--json")
        assert created.returncode == 0, created.stderr
        return json.loads(created.stdout)

    @contextmanager
    def serving(self, *arguments, patience=600):
        with self.starting(*arguments) as server:
            server.wait_until_ready(patience)
            yield server

    @contextmanager
    def starting(self, *arguments):
        with tempfile.NamedTemporaryFile("w+") as log:
            process = subprocess.Popen(
                [COMMAND, "serve", "--port", "0", *arguments],
                env=self.environment(),
                cwd=tempfile.gettempdir(),
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
            server = Server(process, Path(log.name))
            try:
                yield server
            finally:
                server.interrupt()


@dataclass
class Server:
    process: subprocess.Popen
    log: Path

    @property
    def output(self):
        return self.log.read_text()

    @property
    def url(self):
        return re.search(r"(http://\S+)/graphql", self.output)[1]

    def has_said(self, words):
        assert self.process.poll() is None, self.output
        return words in self.output

    def wait_until_ready(self, patience):
        deadline = time.monotonic() + patience
        while not self.has_said("Ctrl-C"):
            assert time.monotonic() < deadline, self.output
            time.sleep(0.02)

    def interrupt(self):
        """Ctrl-C, which a terminal sends to the whole process group."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(60)

    def workers(self):
        """Their process IDs, under --workers. Linux only."""
        pid = self.process.pid
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return [int(it) for it in children if b"spawn_main" in _command_line(it)]

    def client(self, token):
        return client_of(self.url, token)


def client_of(url, token):
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.Client(base_url=url, headers=headers, timeout=120, trust_env=False)


def _command_line(pid):
    try:
        return Path(f"/proc/{pid}/cmdline").read_bytes()
    except (FileNotFoundError, ProcessLookupError):
        return b""


def free_port():
    """Below those that the system hands out, which another socket may be given at any moment."""
    while True:
        port = 20_000 + secrets.randbelow(10_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def graphql(client, query, **variables):
    body = client.post("/graphql", json={"query": query, "variables": variables}).json()
    assert "errors" not in body, body["errors"]
    return body["data"]
