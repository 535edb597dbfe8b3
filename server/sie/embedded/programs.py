"""Where the servers' programs are, installing them on first use."""

import os
import subprocess
import sys
from pathlib import Path

import platformdirs

from sie.embedded import locks
from sie.errors import UnavailableError

POSTGRES_MAJOR = "18"
SPECS = (f"postgresql {POSTGRES_MAJOR}.*", "pgvector >=0.8", "redis-server")


def cache_folder() -> Path:
    # Root's servers run as another account, which cannot read root's home.
    locate = platformdirs.site_cache_path if os.geteuid() == 0 else platformdirs.user_cache_path
    return locate("sie-servers")


def installed() -> Path:
    """Returns the folder that holds `postgres`, `redis-server` and their tools."""
    prefix = cache_folder() / f"postgresql-{POSTGRES_MAJOR}"
    # Packages have their prefix patched in, so an install cannot be renamed into place.
    complete = prefix / ".complete"
    if not complete.exists():
        _make_readable_folder(prefix.parent)
        with locks.exclusive(prefix.parent / "install.lock") as lock:
            if not complete.exists():
                _install(prefix, lock)
                complete.touch()
    return prefix / "bin"


def _make_readable_folder(folder: Path) -> None:
    if not folder.exists():
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o755)


def _install(prefix: Path, lock: int) -> None:
    # A process of its own gives the files a known umask and keeps rattler out of this one.
    # It inherits the lock in case it outlives us.
    result = subprocess.run(
        [sys.executable, "-P", "-m", "sie.embedded.download", prefix, *SPECS],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        umask=0o022,
        pass_fds=[lock],
    )
    if result.returncode != 0:
        raise UnavailableError(
            f"Could not install PostgreSQL and Redis from conda-forge into {prefix}. Check the "
            "network and the free disk space and try again, or set SIE_DATABASE_URL and "
            f"SIE_REDIS_URL to use servers of your own.\n{result.stderr.strip()}"
        )
