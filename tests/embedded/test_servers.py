"""These run the real servers. Each is synchronous, as the servers' callers are."""

import os
import pwd
import shutil
import signal
import stat
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import asyncpg
import pytest
import uvloop
from redis import Redis

from sie.embedded import locks, programs, servers, sockets
from sie.errors import UnavailableError

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root changes account")

# Stays inside both contexts until its input closes.
USER = """
import signal, sys
from pathlib import Path
from sie.embedded import servers

signal.signal(signal.SIGINT, signal.default_int_handler)
with servers.postgres(Path(sys.argv[1])) as url, servers.redis(Path(sys.argv[1])):
    assert "rattler" not in sys.modules
    print(url, flush=True)
    sys.stdin.read()
"""

StartUser = Callable[[Path], subprocess.Popen[str]]


def psql(url: str, *statements: str, check: bool = True) -> str:
    command = [programs.installed() / "psql", url, "-XAtq", *(f"-c{sql}" for sql in statements)]
    result = subprocess.run(
        command, capture_output=True, encoding="utf-8", check=check, env={"LC_ALL": "C"}
    )
    return result.stdout.strip()


def running(data_dir: Path) -> set[str]:
    return {lock.parent.name for lock in data_dir.glob("*/running.lock") if locks.is_held(lock)}


def postmaster(data_dir: Path) -> int:
    return int((data_dir / "postgres/data/postmaster.pid").read_text().split()[0])


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    """Shared, to spare an initdb for each test. It is long, odd, and inside a 0700 folder."""
    closed = tmp_path_factory.mktemp("closed")
    closed.chmod(0o700)
    folder = closed / ("Zoë's data, 100% " + "long" * 30)
    with servers.postgres(folder):
        pass
    yield folder
    assert stat.S_IMODE(closed.stat().st_mode) == 0o700
    assert not running(folder)


@pytest.fixture
def start_user() -> Iterator[StartUser]:
    with ExitStack() as stack:
        yield lambda folder: stack.enter_context(
            subprocess.Popen(
                [sys.executable, "-c", USER, folder],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                start_new_session=True,
            )
        )


def entered(user: subprocess.Popen[str]) -> str:
    assert user.stdout
    url = user.stdout.readline().strip()
    assert url
    return url


def leave(*users: subprocess.Popen[str]) -> None:
    for user in users:
        assert user.stdin
        user.stdin.close()
    assert [user.wait() for user in users] == [0] * len(users)


def test_a_restart_keeps_the_data_and_the_url(data_dir: Path) -> None:
    with servers.postgres(data_dir) as before:
        psql(before, "CREATE EXTENSION vector", "CREATE TABLE kept AS SELECT '[1,2]'::vector v")
    assert not running(data_dir)
    with servers.postgres(data_dir) as after:
        assert after == before
        assert psql(after, "SELECT v FROM kept") == "[1,2]"


def test_asyncpg_connects_as_another_role(data_dir: Path) -> None:
    async def identity(url: str) -> tuple[str, ...]:
        connection = await asyncpg.connect(url)
        try:
            return tuple(await connection.fetchrow("SELECT current_user, current_database()"))
        finally:
            await connection.close()

    with servers.postgres(data_dir) as url, ThreadPoolExecutor() as thread:
        psql(url, "CREATE ROLE app LOGIN")
        found = thread.submit(uvloop.run, identity(url.replace("postgres@", "app:ignored@")))
        assert found.result() == ("app", "sie")


def test_postgres_is_durable_unicode_aware_and_off_the_network(data_dir: Path) -> None:
    expected = {
        "fsync": "on",
        "synchronous_commit": "on",
        "server_encoding": "UTF8",
        "timezone": "UTC",
        "shared_buffers": "256MB",
        "listen_addresses": "",
    }
    with servers.postgres(data_dir) as url:
        assert {name: psql(url, f"SHOW {name}") for name in expected} == expected
        assert psql(url, "SELECT lower('ÉΩ'), 'Ärger' ILIKE 'äRGER'") == "éω|t"


def test_the_log_holds_no_text_from_failed_statements(data_dir: Path) -> None:
    with servers.postgres(data_dir) as url:
        psql(url, "CREATE TABLE once (t text PRIMARY KEY)", "INSERT INTO once VALUES ('merger')")
        psql(url, "INSERT INTO once VALUES ('merger')", "SELECT 'merger'::int", check=False)
    log = (data_dir / "postgres/server.log").read_text()
    assert "database system is shut down" in log
    assert "merger" not in log


def test_redis_is_a_bounded_cache_off_the_network(data_dir: Path) -> None:
    with servers.redis(data_dir) as url, Redis.from_url(url, decode_responses=True) as client:
        client.set("draft", "text")
        settings = client.config_get("*")
    assert (settings["port"], settings["maxmemory-policy"]) == ("0", "allkeys-lru")
    assert int(settings["maxmemory"]) > 0
    with servers.redis(data_dir) as url, Redis.from_url(url) as client:
        assert client.get("draft") is None


def test_only_the_owner_can_reach_the_sockets(data_dir: Path) -> None:
    with servers.postgres(data_dir), servers.redis(data_dir):
        found = [path for path in data_dir.glob("*/data/*") if path.is_socket()]
        assert len(found) == 2
        for socket in found:
            assert not (socket.stat().st_mode | socket.parent.stat().st_mode) & 0o077


@as_root
def test_root_runs_postgres_unprivileged(data_dir: Path) -> None:
    with servers.postgres(data_dir):
        owner = (data_dir / "postgres/data/postmaster.pid").stat()
    assert owner.st_uid == pwd.getpwnam("nobody").pw_uid
    assert owner.st_gid not in (0, pwd.getpwnam("nobody").pw_gid)


def test_the_last_process_out_stops_the_servers(data_dir: Path, start_user: StartUser) -> None:
    first, second = start_user(data_dir), start_user(data_dir)
    url = entered(first)
    assert entered(second) == url
    leave(first)
    assert psql(url, "SELECT 1") == "1"
    assert running(data_dir) == {"postgres", "redis"}
    leave(second)
    assert not running(data_dir)


def test_racing_first_starts_share_one_server(tmp_path: Path, start_user: StartUser) -> None:
    users = [start_user(tmp_path / "new") for _ in range(3)]
    assert len({entered(user) for user in users}) == 1
    leave(*users)
    assert not running(tmp_path / "new")


def test_servers_left_by_a_killed_process_are_adopted(
    data_dir: Path, start_user: StartUser
) -> None:
    user = start_user(data_dir)
    entered(user)
    orphan = postmaster(data_dir)
    user.kill()
    user.wait()
    with servers.postgres(data_dir), servers.redis(data_dir):
        assert postmaster(data_dir) == orphan
    assert not running(data_dir)


def test_ctrl_c_stops_the_servers_only_through_the_context(
    data_dir: Path, start_user: StartUser
) -> None:
    user = start_user(data_dir)
    url = entered(user)
    with servers.postgres(data_dir):
        os.killpg(user.pid, signal.SIGINT)
        user.wait()
        assert running(data_dir) == {"postgres"}
        assert psql(url, "SELECT 1") == "1"


def test_commits_survive_a_crash_whose_process_id_is_reused(data_dir: Path) -> None:
    with servers.postgres(data_dir) as url:
        psql(url, "CREATE TABLE survivor AS SELECT 7 n")
        crashed = postmaster(data_dir)
        os.kill(crashed, signal.SIGKILL)
    with servers.redis(data_dir) as cache_url, Redis.from_url(cache_url) as cache:
        bystander = cache.info()["process_id"]  # Alive, and of the same account.
        for name in ("postmaster.pid", ".s.PGSQL.5432.lock"):
            stale = data_dir / "postgres/data" / name
            stale.write_text(stale.read_text().replace(str(crashed), str(bystander), 1))
        with servers.postgres(data_dir) as url:
            assert psql(url, "SELECT n FROM survivor") == "7"
        assert cache.ping()


def test_a_killed_redis_starts_again(data_dir: Path) -> None:
    with servers.redis(data_dir) as url, Redis.from_url(url) as client:
        os.kill(client.info()["process_id"], signal.SIGKILL)
        with servers.redis(data_dir), Redis.from_url(url) as again:
            assert again.ping()


def test_a_first_start_killed_midway_is_redone(tmp_path: Path, start_user: StartUser) -> None:
    user = start_user(tmp_path)
    wait_until((tmp_path / "postgres/data.new/PG_VERSION").exists)
    user.kill()
    user.wait()
    with servers.postgres(tmp_path) as url:
        assert psql(url, "SELECT current_database()") == "sie"


def test_a_failed_start_shows_the_log(data_dir: Path) -> None:
    settings = data_dir / "postgres/data/postgresql.auto.conf"
    settings.write_text("work_mem = plenty\n")
    try:
        with pytest.raises(UnavailableError, match="plenty"), servers.postgres(data_dir):
            pass
    finally:
        settings.write_text("")


def test_another_major_version_is_refused(tmp_path: Path) -> None:
    (tmp_path / "postgres/data").mkdir(parents=True)
    (tmp_path / "postgres/data/PG_VERSION").write_text("17\n")
    with pytest.raises(UnavailableError, match="PostgreSQL 17"), servers.postgres(tmp_path):
        pass


def test_an_unusable_data_folder_is_named(tmp_path: Path) -> None:
    (tmp_path / "a-file").touch()
    with pytest.raises(UnavailableError, match="a-file"), servers.redis(tmp_path / "a-file"):
        pass


@as_root
def test_root_leaves_another_users_folder_alone(tmp_path: Path) -> None:
    (tmp_path / "postgres").mkdir()
    shutil.chown(tmp_path / "postgres", 1234)
    with pytest.raises(UnavailableError, match="as that user"), servers.postgres(tmp_path):
        pass
    assert not any((tmp_path / "postgres").iterdir())


@as_root
def test_a_backup_restored_as_root_is_told_how_to_mend(tmp_path: Path) -> None:
    (tmp_path / "postgres/data").mkdir(parents=True)
    (tmp_path / "postgres/data/PG_VERSION").write_text(programs.POSTGRES_MAJOR)
    with pytest.raises(UnavailableError, match="chown -R"), servers.postgres(tmp_path):
        pass


def test_a_links_folder_open_to_others_is_refused(
    data_dir: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    (tmp_path / "links").mkdir()
    (tmp_path / "links").chmod(0o777)
    monkeypatch.setattr(sockets, "_LINKS", tmp_path / "links")
    with pytest.raises(UnavailableError, match="not a private folder"), servers.redis(data_dir):
        pass
