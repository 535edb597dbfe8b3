"""How Redis is configured, started and stopped. It is only a cache, and writes no files."""

from pathlib import Path

from sie.embedded import account
from sie.embedded.server import Server


class Redis(Server):
    name = "Redis"
    socket_name = "redis.sock"

    def start(self, lock: int) -> None:
        account.make_server_folder(self.data)
        self.spawn(
            "redis-server",
            *("--port", "0"),
            *("--unixsocket", self.socket_name),
            *("--unixsocketperm", "700"),
            *("--save", ""),
            *("--appendonly", "no"),
            *("--maxmemory", "128mb"),
            *("--maxmemory-policy", "allkeys-lru"),
            *("--loglevel", "warning"),
            *("--crash-log-enabled", "no"),  # A crash report quotes the current command.
            lock=lock,
            cwd=self.data,
        )

    def answers(self, socket: Path) -> bool:
        return socket.exists() and self.run_tool("redis-cli", "-s", self.socket_name, "ping")

    def ask_to_stop(self) -> None:
        self.run_tool("redis-cli", "-s", self.socket_name, "shutdown", "nosave")
